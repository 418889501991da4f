import { basename } from "node:path";
import { addCoverage, type Judged, MAX_GRANTABLE_PARTS, withholdGrants } from "../capabilities/coverage.ts";
import { removesOnlyBuildOutput } from "../capabilities/deletion.ts";
import { approveInstalls } from "../capabilities/install.ts";
import { type Facts, OUTSIDE_A_SESSION } from "../facts/facts.ts";
import { folded } from "../paths/apple.ts";
import { traitsOf } from "../programs/index.ts";
import { Budget, LimitError, TOO_DEEP, WorkMeter } from "../shell/limits.ts";
import { UNKNOWN } from "../shell/value.ts";
import type { Finding, Judgement, Verdict } from "../verdict.ts";
import { brief, isListed } from "../wording.ts";
import { type Scene, spellsOutHarm } from "./allowance.ts";
import { pastLimit } from "./built-in-blocks.ts";
import { type Concern, isGrave, RULES } from "./concerns.ts";
import { Examiner } from "./examine.ts";
import { allEffects, type Examined, runsCode, startedBy, withInnerParts } from "./examined.ts";
import { metered, UNSEARCHED_FOLDERS } from "./metered-facts.ts";
import { exactPattern } from "./patterns.ts";
import { summarise } from "./reasons.ts";
import { riskOf } from "./risk.ts";
import { allowingPatterns, allowsSetting, isApproved, type Policy, userConcerns, weigh } from "./weigh.ts";

const ONLY_READS: Judgement = { decision: "allow", rule: "read-only", risk: "low", reason: "It only reads." };
/** Asks that are the same whatever else the invocation is given, so a grant for them may end in a wildcard. */
const ROUTINE = ["project-check", "project-work", "changes-state", "migrate"];
const MAX_PATTERN_LENGTH = 300;

export function judgeCommand(command: string, cwd: string, policy: Policy, machine: Facts): Verdict {
  try {
    const meter = new WorkMeter();
    const facts = metered(machine, meter);
    const examiner = new Examiner(facts, new Budget(command, meter));
    const findings = new Map<string, Finding>();
    const judged: Judged[] = [];
    const stream = examiner.script(command, cwd);
    // Whether a pattern lifts a push depends on the other parts. Without patterns, they need not all be held at once.
    const held = policy.allow.length + policy.allowInProject.length > 0 ? [...stream] : undefined;
    const scene: Scene = {
      facts,
      parts: () => held?.flatMap(withInnerParts) ?? [],
      // A pattern spells out the same harm whoever's work is there.
      examine: (text, dir) => [
        ...new Examiner({ ...facts, work: OUTSIDE_A_SESSION }, new Budget(text, meter)).script(text, dir),
      ],
    };
    for (const part of held ?? stream) {
      for (const each of judgePart(part, policy, scene)) {
        const finding = addOnce(findings, each.finding);
        if (judged.length <= MAX_GRANTABLE_PARTS) judged.push({ ...each, finding });
      }
    }
    if (facts.skippedFolders)
      addOnce(
        findings,
        findingOf({ text: brief(command), concerns: [UNSEARCHED_FOLDERS] }, [UNSEARCHED_FOLDERS], policy, ONLY_READS),
      );
    const subjects = new Map(examiner.subjects.map((subject) => [`${subject.kind} ${subject.value}`, subject]));
    const verdict = verdictOf([...findings.values()], [...subjects.values()]);
    const isComplete = judged.length <= MAX_GRANTABLE_PARTS && !facts.skippedFolders;
    const isProved = isComplete && (verdict.decision !== "ask" || addCoverage(judged, policy, scene));
    if (!isProved || facts.skippedFolders) withholdGrants(verdict.findings);
    return approveInstalls(verdict.findings, policy) ? verdictOf(verdict.findings, verdict.subjects) : verdict;
  } catch (error) {
    // The parser recurses, and some nesting is deep enough to exhaust the stack before it is counted.
    const isTooDeep = error instanceof RangeError && error.message.includes("call stack");
    if (!(error instanceof LimitError) && !isTooDeep) throw error;
    return pastLimit(command, isTooDeep ? TOO_DEEP : error.message);
  }
}

function verdictOf(findings: Finding[], subjects: Verdict["subjects"]): Verdict {
  const { decision, rule, risk, reason } = summarise(findings[0] ?? ONLY_READS, findings.slice(1));
  return { decision, rule, risk, reason, findings, subjects };
}

function judgePart(part: Examined, policy: Policy, scene: Scene): Judged[] {
  const { call } = part;
  if (allowsSetting(part, policy)) return [];
  if (!call) return [{ part, finding: findingOf(part, part.concerns, policy, ONLY_READS), asks: part.concerns }];

  const wrappedFindings = startedBy(part, "wrapper").flatMap((each) => judgePart(each, policy, scene));
  const concerns = concernsOf(part, policy, scene).filter(
    ({ rule }) => !isForceWaived(rule, part, policy, scene.facts),
  );
  if (concerns.length === 0 && wrappedFindings.length > 0) return wrappedFindings;
  if (policy.unsandboxed && (runsCode(part) || runsGitHooks(part, scene.facts))) {
    const reason = `${brief(part.text)} would run code outside the agent's sandbox.`;
    concerns.push({ rule: "leaves-sandbox", reason, liftable: false });
  }

  const [words] = call.spellings;
  const { standing, allowance } = afterPatterns(part, concerns, policy, scene);
  const finding = findingOf(
    part,
    standing,
    policy,
    allowance ?? { ...ONLY_READS, reason: `${brief(words[0] ?? "")} only reads.` },
  );
  if (call.known) finding.words = words;

  const asks = standing.filter((concern) => !isApproved(concern, policy));
  if (finding.decision === "ask" && call.known && call.inProject && asks.every(({ liftable }) => liftable)) {
    const pattern = patternFor(words, call, asks);
    if (pattern) finding.grantable = { words, pattern };
  }
  // The first of equals heads the card, and what `nohup` starts says more than `nohup`.
  const own = { part, finding, asks };
  return finding.rule === "project-work" ? [...wrappedFindings, own] : [own, ...wrappedFindings];
}

/** A repository's hooks are the project's code, and often run its tests. */
function runsGitHooks(part: Examined, facts: Facts): boolean {
  return withInnerParts(part).some(({ call, cwd = UNKNOWN, effects = [] }) => {
    const dirs = new Set([cwd, ...effects.flatMap((effect) => ("dir" in effect ? (effect.dir ?? UNKNOWN) : []))]);
    const [program = "", subcommand = ""] = call?.subcommand?.split(" ") ?? [];
    return isListed(subcommand, traitsOf(program).runsGitHooks) && [...dirs].some(facts.git.mayHaveHooks);
  });
}

/** Once the owner has softened that block, `rm -rf` of build output is judged like `rm -r`. */
function isForceWaived(rule: string, part: Examined, policy: Policy, facts: Facts): boolean {
  return rule === "rm-recursive-force" && policy.soften.includes(rule) && removesOnlyBuildOutput(part, facts);
}

type Weighed = Concern & { liftable: boolean; inScript?: boolean };

/** What stands once the owner's `allow` patterns have lifted ordinary use, and the harm that one of them spells out. */
function afterPatterns(part: Examined, concerns: Weighed[], policy: Policy, scene: Scene) {
  const patterns = allowingPatterns(part, policy);
  if (patterns[0] === undefined) return { standing: concerns };
  const telling = patterns.find((pattern) => spellsOutHarm(pattern, part, concerns, scene));
  const reason = `It matches the allow rule "${brief(telling ?? patterns[0])}".`;
  return {
    standing: concerns.filter((concern) => !concern.liftable || (telling === undefined && isGrave(concern))),
    allowance: { decision: "allow", rule: "user-allow", risk: "low", reason } satisfies Judgement,
  };
}

/** An invocation's own concerns, with those of the tool or package script that it runs. */
function concernsOf(part: Examined, policy: Policy, scene: Scene): Weighed[] {
  const { concerns, call } = part;
  const spellings = call?.spellings.flatMap(([program = "", ...args]) => [
    [program, ...args],
    [folded(basename(program)), ...args],
  ]);
  const all = [...(spellings ? userConcerns(spellings, policy) : []), ...concerns].map((concern): Weighed => {
    const liftable = call !== undefined && RULES[concern.rule].liftedBy === "invocation";
    return { ...concern, liftable, risk: riskOf(concern, part, scene.facts) };
  });
  for (const { via, parts } of call?.inner ?? []) {
    if (via === "wrapper") continue;
    for (const concern of parts.flatMap((each) => concernsWithin(each, policy, scene))) {
      const inScript = via === "script";
      const liftable = inScript ? RULES[concern.rule].liftedBy !== "nothing" : concern.liftable;
      const place = inScript && !concern.inScript ? "In the script: " : "";
      all.push({ ...concern, liftable, inScript: inScript || concern.inScript, reason: place + concern.reason });
    }
  }
  return all;
}

/** What is left of a part inside a runner or script once the user's patterns have lifted what they name. */
function concernsWithin(part: Examined, policy: Policy, scene: Scene): Weighed[] {
  if (allowsSetting(part, policy)) return [];
  const { standing } = afterPatterns(part, concernsOf(part, policy, scene), policy, scene);
  return [...standing, ...startedBy(part, "wrapper").flatMap((each) => concernsWithin(each, policy, scene))];
}

function findingOf(part: Examined, concerns: Concern[], policy: Policy, otherwise: Judgement): Finding {
  const { text, cwd } = part;
  const effects = allEffects(part);
  const { decision, rule, risk, reason, hazards } = weigh(concerns, policy, otherwise);
  const finding: Finding = { decision, rule, risk, reason, text };
  if (effects.length > 0) finding.effects = effects;
  if (risk === "medium" && concerns.some((concern) => RULES[concern.rule].guarded)) finding.guarded = true;
  if (hazards) finding.hazards = hazards;
  if (cwd !== undefined && cwd !== UNKNOWN) finding.cwd = cwd;
  if (concerns.some((concern) => concern.rule === "opaque")) finding.opaque = true;
  return finding;
}

function patternFor(words: string[], call: NonNullable<Examined["call"]>, asks: Concern[]): string | undefined {
  const stem = call.stem?.split(" ") ?? [];
  const startsWithStem = stem.length > 0 && stem.every((word, at) => word === words[at]);
  const isScript = call.inner.some(({ via }) => via === "script");
  const isRoutine = ({ rule }: Concern) =>
    ROUTINE.includes(rule) || (isScript && !RULES[rule].guarded && rule !== "delete" && rule !== "install");
  if (startsWithStem && asks.every(isRoutine)) return `${exactPattern(stem)} *`;
  // The words say nothing about what arrives on standard input.
  const hasInput = call.input !== undefined && call.input.from !== "file";
  const pattern = exactPattern(words);
  return hasInput || pattern.length > MAX_PATTERN_LENGTH ? undefined : pattern;
}

/** A step is examined once for each folder and loop pass that it could run in. */
function addOnce(findings: Map<string, Finding>, finding: Finding): Finding {
  const key = JSON.stringify([
    finding.text,
    finding.decision,
    finding.reason,
    finding.words,
    finding.grantable?.pattern,
  ]);
  const earlier = findings.get(key);
  if (!earlier) findings.set(key, finding);
  else if (earlier.cwd !== finding.cwd) delete earlier.cwd;
  if (earlier && finding.effects) {
    earlier.effects ??= [];
    for (const effect of finding.effects) earlier.effects.push(effect);
  }
  return earlier ?? finding;
}
