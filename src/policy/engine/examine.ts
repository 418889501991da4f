import type { Facts } from "../facts/facts.ts";
import { judgeAccess } from "../paths/access.ts";
import { LostWork } from "../paths/lost-work.ts";
import { filesWritten } from "../paths/named-files.ts";
import { locate } from "../paths/places.ts";
import { withUndoable } from "../paths/undoable.ts";
import { traitsOf } from "../programs/index.ts";
import { yieldInstall } from "../programs/installs.ts";
import type { Budget } from "../shell/limits.ts";
import { readShell } from "../shell/read.ts";
import type { Input, Invocation, Redirect, ShellStep, Word } from "../shell/steps.ts";
import { isKnown, spell, UNKNOWN, type Value } from "../shell/value.ts";
import { ScriptReader } from "../tasks/script-reader.ts";
import { TooLargeError } from "../tasks/task.ts";
import { judgeAssignment, judgeVariableUse } from "../variables/environment.ts";
import { environmentsHandedOn, judgeTestEnvironment } from "../variables/test-environment.ts";
import type { Subject } from "../verdict.ts";
import { brief } from "../wording.ts";
import { isBlock } from "./built-in-blocks.ts";
import { Call } from "./call.ts";
import type { Concern } from "./concerns.ts";
import { dispatch, programName } from "./dispatch.ts";
import { EarlierSteps } from "./earlier-steps.ts";
import type { Examined, Inner, RemoteCommand } from "./examined.ts";
import { predictOutput } from "./outputs.ts";
import { findOverwrites, replacesTarget, textSentTo } from "./pipelines.ts";
import { remoteConcerns, remoteFacts } from "./remote.ts";

/** Follows a command into everything that it starts. */
export class Examiner {
  readonly subjects: Subject[] = [];
  #earlier = new EarlierSteps();
  #scripts: ScriptReader;
  #lostWork: LostWork;
  #blocksByFolder = new Map<string, Concern[]>();
  /** Such as `RAILS_ENV=development`, from the invocations that started the current one. */
  #environments = "";
  #facts: Facts;
  #commandBudget: Budget;

  constructor(facts: Facts, budget: Budget) {
    this.#facts = facts;
    this.#commandBudget = budget;
    this.#scripts = new ScriptReader(facts, budget.meter);
    this.#lostWork = new LostWork(facts);
  }

  get #budget(): Budget {
    return this.#scripts.budget ?? this.#commandBudget;
  }

  /** One part at a time, so that a long command's parts need not all be held at once. */
  *script(text: string, cwd: string, input?: Input, parameters: Value[] = []): Generator<Examined> {
    const facts = this.#facts;
    const steps = readShell(text, {
      cwd,
      input,
      variables: { ...Object.fromEntries(parameters.slice(0, 10).entries()), HOME: { value: facts.userHome } },
      predictOutput: (invocation) => predictOutput(invocation, facts),
      budget: this.#budget,
    });
    const overwrites = findOverwrites(steps, facts);
    let here = cwd;
    for (const step of steps) {
      if (step.kind === "invocation" && (step.dirs.length > 1 || /^(cd|pushd|popd)$/.test(step.words[0].value)))
        here = UNKNOWN;
      const overwrite = overwrites.get(step);
      const concerns = overwrite ? this.#lostWork.overwriting(overwrite) : [];
      if (concerns.length > 0) yield { text: step.text, concerns };
      yield* this.#step(step, here, steps);
    }
  }

  #step(step: ShellStep, cwd: string, steps: ShellStep[]): Examined[] {
    const { text } = step;
    const part = (concerns: Concern[]) => (concerns.length > 0 ? [{ text, concerns }] : []);
    switch (step.kind) {
      case "invocation":
        return step.dirs.map((dir) => ({
          ...this.#invocation(step.words, text, dir, step.input, step.settings),
          onlyAfter: step.onlyAfter,
        }));
      case "redirect":
        return step.dirs.flatMap((dir) => this.#redirect(step, dir, steps));
      case "assignment": {
        const concerns = judgeAssignment(step.name, step.value, step.exported, cwd, this.#facts);
        return part(concerns).map((each) => ({ ...each, setFor: step.setFor && this.#setFor(step.setFor) }));
      }
      case "variable":
        return part(judgeVariableUse(step.name));
      case "unreadable":
        return part([{ rule: "opaque", reason: `${brief(text)} ${step.why}.` }]);
    }
  }

  #setFor({ settings = [], words, dirs }: Invocation): Examined["setFor"] {
    if (![...settings, ...words].every(isKnown) || dirs.includes(UNKNOWN)) return undefined;
    this.#budget.spend(10 * (settings.length + words.length));
    return {
      settings: settings.map(({ value }) => value),
      spellings: spellingsOf(words, settings, this.#facts.userHome),
      inProject: dirs.every((dir) => this.#facts.projectOf(this.#facts.realPath(dir))),
    };
  }

  #redirect(step: Redirect, cwd: string, steps: ShellStep[]): Examined[] {
    const { text, target, access } = step;
    const inScript = this.#scripts.current !== undefined;
    const concerns = judgeAccess(target, access, cwd, this.#facts);
    const writes = access === "write" ? [locate(target, cwd, this.#facts)?.[0]?.path ?? UNKNOWN] : [];
    if (!inScript) for (const path of writes) this.#earlier.wrote(path, textSentTo(step, steps, this.#facts));
    const how = replacesTarget(step)
      ? ({ kind: "overwrite" } as const)
      : ({ kind: "edit", keepsContent: true } as const);
    const effects = access === "write" ? [{ ...how, ...filesWritten([target], cwd, this.#facts) }] : [];
    concerns.push(...this.#lostWork.of(effects, inScript));
    return concerns.length > 0 ? [{ text, concerns, effects, described: true, cwd, writes }] : [];
  }

  #invocation(words: Word[], text: string, cwd: string, input?: Input, settings: Value[] = []): Examined {
    const [program, ...args] = words as [Word, ...Word[]];
    this.#budget.spend(words.length);
    const [facts, earlier, script] = [this.#facts, this.#earlier, this.#scripts.current];
    const { codeRead } = this.#scripts;
    const call = new Call({
      name: programName(program),
      args,
      cwd,
      input,
      facts,
      earlier,
      script,
      codeRead,
      outerFlags: [],
    });
    const { outcome } = call;
    try {
      dispatch(program, call);
    } catch (error) {
      if (!(error instanceof TooLargeError)) throw error;
      call.raise("unread-script", "runs tasks that are too large to read");
    }
    for (const concern of outcome.remote ? this.#remote(outcome.remote) : []) call.add(concern);

    if (outcome.concerns.some(({ rule }) => rule === "install") && !outcome.remote) yieldInstall(call);
    if (call.name !== "cd") call.add(...this.#blocksIn(cwd));
    if (input?.from === "heredoc" && outcome.concerns.some(({ rule }) => !rule.startsWith("project-"))) {
      if (outcome.stem === undefined) call.mentionsIn(input.value);
    }
    const runsWhatIsWritten = outcome.executes.some((path) => earlier.wasWritten(path));
    const rule = script === undefined ? "runs-code" : "unread-script";
    if (runsWhatIsWritten) call.raise(rule, "runs a file that this same command writes");
    const earlierEffects = new Set(this.#lostWork.seen);
    for (const concern of this.#lostWork.of(outcome.effects, script !== undefined)) call.add(concern);
    const environments = this.#environments;
    judgeTestEnvironment(call, `${earlier.exported} ${environments} ${text}`);
    earlier.record(call, outcome.writes, traitsOf(call.name));
    for (const subject of outcome.subjects) this.subjects.push(subject);

    this.#environments = environmentsHandedOn(call, `${environments} ${text}`);
    const inner = outcome.inner.map((each) => ({ via: each.via, parts: this.#budget.nested(() => this.#inner(each)) }));
    this.#environments = environments;
    return {
      text,
      cwd,
      // A program that is started by a path is only named like the one whose entry was used.
      concerns: call.name.includes("/") ? [...outcome.concerns] : withUndoable(outcome, earlierEffects, facts),
      effects: [...outcome.effects],
      described: outcome.described || !outcome.acts,
      writes: [...outcome.writes],
      cleans: outcome.cleans,
      call: {
        spellings: spellingsOf(words, settings, facts.userHome),
        known: words.every(isKnown) && cwd !== UNKNOWN,
        inProject: cwd !== UNKNOWN && this.#facts.projectOf(call.realCwd) !== undefined,
        args,
        input,
        stem: outcome.stem,
        subcommand: outcome.subcommand,
        inner,
      },
    };
  }

  /** Whatever runs inside tapgate's home touches it. */
  #blocksIn(cwd: string): Concern[] {
    const concerns =
      this.#blocksByFolder.get(cwd) ??
      judgeAccess({ value: cwd }, "list", cwd, this.#facts).filter(({ rule }) => isBlock(rule));
    this.#blocksByFolder.set(cwd, concerns);
    return concerns;
  }

  #inner(inner: Inner): Examined[] {
    if ("script" in inner) {
      const examine = () => [...this.script(inner.script, inner.cwd, inner.input, inner.parameters)];
      return inner.trust ? this.#scripts.read(inner.script, inner.cwd, inner.trust, examine) : examine();
    }
    // Each wrapper has all the words after it judged again.
    this.#budget.spend(40 * inner.words.length);
    const text = inner.words.map((word) => word.text).filter((text, at, all) => text !== "" && text !== all[at - 1]);
    return [this.#invocation(inner.words, text.join(" "), inner.cwd, inner.input)];
  }

  #remote(command: RemoteCommand): Concern[] {
    const facts = remoteFacts(this.#facts);
    const parts = new Examiner(facts, this.#budget).script(spell(command.script, "$_"), facts.userHome, command.input);
    return remoteConcerns(
      command,
      this.#budget.nested(() => [...parts]),
    );
  }
}

/**
 * The ways in which a pattern may write an invocation. The first has the program's plain name.
 * Others have its path as given, `~` for the home folder, or the variables that are set for it in front.
 */
function spellingsOf(words: Word[], settings: Value[], userHome: string): [string[], ...string[][]] {
  const [program, ...args] = words.map((word) => spell(word));
  const plain = [spell({ value: words[0] ? programName(words[0]) : "" }), ...args];
  const spellings = program === undefined || program === plain[0] ? [plain] : [plain, [program, ...args]];

  const isInHome = (word: string) => word === userHome || word.startsWith(`${userHome}/`);
  if (plain.some(isInHome))
    spellings.push(plain.map((word) => (isInHome(word) ? `~${word.slice(userHome.length)}` : word)));

  const prefix = settings.map((setting) => spell(setting));
  const withSettings = prefix.length > 0 ? spellings.map((each) => [...prefix, ...each]) : [];
  return [plain, ...spellings.slice(1), ...withSettings];
}
