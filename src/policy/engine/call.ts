import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Effect, Files } from "../effects.ts";
import type { Facts } from "../facts/facts.ts";
import { type Access, judgeAccess, type Search } from "../paths/access.ts";
import { couldMatch, hasWildcard } from "../paths/globs.ts";
import { ownersFiles } from "../paths/lost-work.ts";
import { asOwnPattern, entriesNamed, filesWritten, reachesAny, someWithin } from "../paths/named-files.ts";
import { outputsAmong } from "../paths/output-flags.ts";
import { isInTemp, locate } from "../paths/places.ts";
import { mentionsGateHome } from "../paths/protected-paths.ts";
import type { Input, Word } from "../shell/steps.ts";
import { isLiteral, isUnknown, spell, UNKNOWN, type Value } from "../shell/value.ts";
import { judgeAssignment } from "../variables/environment.ts";
import type { Subject } from "../verdict.ts";
import { brief } from "../wording.ts";
import { blocked } from "./built-in-blocks.ts";
import type { Concern, Rating, RuleId } from "./concerns.ts";
import type { EarlierSteps } from "./earlier-steps.ts";
import type { CodeRead, Inner, Launch, RemoteCommand } from "./examined.ts";
import type { Flag, Options } from "./options.ts";

/** A program that reads its own output names only a few. */
const MAX_OUTPUTS = 4;
const WEB_ADDRESS = /\bhttps?:\/\/[^\s,]+/g;

/** To `replace` a file is to write it without regard to what it held. */
export type Role = Access | "replace" | "text";

/** What judging one invocation turned up. Only `Call` writes to it. */
class Report {
  concerns: Concern[] = [];
  effects: Effect[] = [];
  inner: Inner[] = [];
  remote?: RemoteCommand;
  subjects: Subject[] = [];
  /** The first words of a grant that may end in a wildcard. */
  stem?: string;
  /** The program and its subcommands, down to the first that its entry does not list. */
  subcommand?: string;
  /** The program or subcommand that no entry knows, with its arguments. */
  unknown?: Call;
  /** The project's files that it runs, and the files that it writes. */
  executes: string[] = [];
  writes: string[] = [];
  /** All that it removes is build output. */
  cleans?: boolean;
  /** It does more than read, check and write the paths that it is given. */
  acts?: boolean;
  /** Its entry has said in effects what it does. */
  described?: boolean;
}

export type Outcome = { readonly [Key in keyof Report]: Readonly<Report[Key]> };
type Fields = Pick<
  Call,
  "name" | "args" | "cwd" | "input" | "facts" | "earlier" | "script" | "codeRead" | "outerFlags"
>;

/** One invocation as a program's entry sees it, with the means to say what it does. */
export class Call {
  /** The program and the subcommands read so far, such as `git stash`. */
  readonly name: string;
  readonly args: Word[];
  readonly cwd: string;
  readonly input?: Input;
  readonly facts: Facts;
  readonly earlier: EarlierSteps;
  /** The text of the project's script that it stands in. */
  readonly script?: string;
  readonly codeRead: CodeRead;
  /** The flags that stand before its subcommand. */
  readonly outerFlags: Flag[];
  #report = new Report();
  #outputs?: Set<string>;

  constructor(fields: Fields) {
    this.name = fields.name;
    this.args = fields.args;
    this.cwd = fields.cwd;
    this.input = fields.input;
    this.facts = fields.facts;
    this.outerFlags = fields.outerFlags;
    this.earlier = fields.earlier;
    this.script = fields.script;
    this.codeRead = fields.codeRead;
  }

  with(changed: Partial<Pick<Call, "name" | "args" | "cwd" | "input" | "outerFlags">>): Call {
    const call = new Call({ ...this, ...changed });
    call.#report = this.#report;
    return call;
  }

  /** The same call for a subcommand that follows these options. */
  after({ flags }: Options): Call {
    return this.with({ outerFlags: [...this.outerFlags, ...flags] });
  }

  /** The same words under another program's name, with an outcome of their own. */
  apart(name: string): Call {
    return new Call({ ...this, name });
  }

  get outcome(): Outcome {
    return this.#report;
  }

  /** The same call in the folder that a word names. */
  in(folder: Word): Call {
    this.touch(folder, "list");
    const [place] = (isLiteral(folder) && locate(folder, this.cwd, this.facts)) || [];
    return this.with({ cwd: place?.path ?? UNKNOWN });
  }

  get realCwd(): string {
    return this.cwd === UNKNOWN ? UNKNOWN : this.facts.realPath(this.cwd);
  }

  add(...concerns: Concern[]): void {
    this.#report.concerns.push(...concerns);
  }

  /** `does` completes a sentence that starts with the program's name. */
  raise(rule: RuleId, does: string, runsThrough?: string): void {
    this.#report.acts ||= rule !== "project-check";
    this.add({ rule, reason: `${brief(this.name)} ${does}.`, ...(runsThrough && { runsThrough }) });
  }

  /** Says what it does. An entry that yields an effect yields all that it has. */
  yields(effect: Effect): void {
    this.#report.described = true;
    this.#report.effects.push(effect);
  }

  entries(words: Value[]): Files {
    return entriesNamed(words, this.cwd, this.facts);
  }

  /** It edits these files in place. Given a folder, a pattern, a package's name or nothing, it picks the files itself. */
  rewrites(words: Value[]): void {
    for (const word of words) this.judgePath(word, "write");
    const named = words.map((word) => (word.glob ? word : asOwnPattern(word)));
    const files = filesWritten(named, this.cwd, this.facts);
    const folders = files.paths.filter((path) => this.facts.kindOf(path) === "folder");
    const paths = files.paths.filter((path) => this.facts.kindOf(path) !== "folder");
    const isNamed = words.length > 0 && paths.every((path) => this.facts.exists(path));
    const { within, unknown } = isNamed ? someWithin() : someWithin(this.facts.projectOf(this.realCwd) ?? this.realCwd);
    this.yields({
      kind: "edit",
      paths,
      within: [...files.within, ...folders, ...within],
      unknown: files.unknown || unknown,
    });
  }

  /** It writes over this file, which has been judged already. */
  overwrites(word: Value): void {
    const isEarly = this.#report.effects.length < MAX_OUTPUTS;
    const isGivenTwice = isEarly && !word.standIn && this.args.filter(({ value }) => value === word.value).length > 1;
    const files = filesWritten([word], this.cwd, this.facts);
    if (reachesAny(files))
      this.#report.effects.push({ kind: "overwrite", ...files, ...(isGivenTwice && { alsoRead: word.value }) });
  }

  executes(...paths: string[]): void {
    this.#report.executes.push(...paths);
  }

  starts(inner: Inner): void {
    this.#report.inner.push(inner);
  }

  setStem(stem: string | undefined): void {
    this.#report.stem = stem;
  }

  markUnknown(): void {
    this.#report.unknown = this;
  }

  setSubcommand({ value }: Word): void {
    this.#report.subcommand = `${this.name} ${value}`;
  }

  /** `cause` is the flag or operand that earns this rating. */
  has(rating: Rating, cause = ""): void {
    const by = cause === "" ? "" : `${brief(cause)} `;
    if (rating === "read") return;
    if (rating === "check") this.raiseRoutine("project-check", `${by}runs the project's code or tools`);
    else if (rating === "work") this.raiseRoutine("project-work", `${by}can make changes in the project`);
    else this.raise(rating.rule, by + rating.does, rating.rule === "runs-code" ? /^-\S+/.exec(cause)?.[0] : undefined);
  }

  /** What a profile may approve, provided that it happens in the project. */
  raiseRoutine(rule: "project-check" | "project-work", does: string): void {
    this.raise(rule, does);
    if (this.cwd === UNKNOWN) this.raise("unknown-word", "runs in a folder that is not known until then");
    else if (!this.facts.projectOf(this.realCwd) && !this.isFreshBuild(this.realCwd))
      this.raise("outside-project", `runs in ${brief(this.cwd)}, outside the project`);
  }

  /** What it removes, where a script only cleans up. */
  cleans(what: string): void {
    this.#report.cleans = true;
    this.raise("project-work", `cleans away ${what}`);
  }

  unclear(word: Word): void {
    if (isUnknown(word)) this.raise("unknown-word", `is given ${brief(word.text)}, which could be any option or path`);
    else this.raise("unknown-option", `is given ${brief(word.text)}, which tapgate does not know`);
  }

  touch(word: Value, role: Role, search?: Search): void {
    if (role === "text") {
      // Even as mere text, a glob shows the names that it matches.
      if (word.glob && word.value.includes("/")) this.#listMatches(word);
    } else if (role === "replace") {
      this.judgePath(word, "write");
      this.overwrites(word);
    } else if (role === "mention" || role === "use") this.#touchEachPath(word, role);
    else {
      this.judgePath(word, role, search);
      const files = role.startsWith("write") && filesWritten([word], this.cwd, this.facts);
      if (files && reachesAny(files)) this.#report.effects.push({ kind: "edit", ...files });
    }
  }

  /** Like `touch`, where the entry yields the effect itself or there is nothing to lose. */
  judgePath(word: Value, access: Access, search?: Search): void {
    if (word.value === "-" && access !== "write") return;
    for (const concern of judgeAccess(word, access, this.cwd, this.facts, search)) this.add(concern);
    // Many programs take their arguments from `@file`, and print what they cannot use.
    if (access === "read" && /^@[^@]/.test(word.value)) this.judgePath({ ...word, value: word.value.slice(1) }, access);
    if (access.startsWith("write")) this.#report.writes.push(this.pathOf(word));
  }

  /** A glob that would pick up a file named like an option. */
  couldMatchOption({ value, glob, standIn }: Value): boolean {
    if (!glob || !hasWildcard(value.charAt(0))) return false;
    const pattern = standIn ? "*" : (value.split("/", 1)[0] ?? "");
    return this.facts.list(this.realCwd).some(({ name }) => name.startsWith("-") && couldMatch(pattern, name));
  }

  /** Where a word leads, or `UNKNOWN`. */
  pathOf(word: Value): string {
    return locate(word, this.cwd, this.facts)?.[0]?.path ?? UNKNOWN;
  }

  isInTemp(word: Value): boolean {
    return isInTemp(this.pathOf(word), this.facts);
  }

  /** An earlier part of the command builds it. Should that fail, what is there now must be no stranger's script. */
  isFreshBuild(path: string): boolean {
    return this.earlier.wasBuilt(path) && (this.facts.isCompiled(path) || ownersFiles([path], this.facts).length === 0);
  }

  /** Code or prose, in which only tapgate's own home can be told for a path. */
  mentionsIn(text: string): void {
    if (mentionsGateHome(text, this.facts))
      this.add(blocked("self-protection", `${brief(this.name)} names tapgate's home folder`));
  }

  /** `NAME=value` in the environment of what it starts. */
  sets(word: Word): void {
    const [name = "", value = ""] = word.value.split(/=(.*)/s);
    this.add(...judgeAssignment(name, { ...word, value }, true, this.cwd, this.facts));
  }

  note(kind: Subject["kind"], word: Value | undefined): void {
    if (word && isLiteral(word) && word.value !== "") this.#report.subjects.push({ kind, value: brief(word) });
  }

  run(words: Word[], via: Launch = "wrapper"): void {
    // A grant must never end in a wildcard where a command follows.
    this.#report.stem = undefined;
    if (words[0]?.value === "eval") {
      this.raise("opaque", "runs eval in a shell that tapgate cannot follow");
      this.runScript({
        value: words
          .slice(1)
          .map(({ value }) => value)
          .join(" "),
      });
    } else if (words.length > 0) this.#report.inner.push({ via, cwd: this.cwd, input: this.input, words });
  }

  /** Shell text that it runs. What is not known of the text asks, and the rest is still judged. */
  runScript(script: Value, via: Launch = "wrapper", parameters: Value[] = []): void {
    this.#report.stem = undefined;
    if (!isLiteral(script)) this.raise("opaque", "runs text that is not known until then");
    if (script.value === UNKNOWN) return;
    this.#report.inner.push({ via, cwd: this.cwd, input: this.input, script: spell(script, "$_"), parameters });
  }

  /** Shell text that it runs on another machine or in a container. */
  runRemotely(where: string, script: Value): void {
    this.#report.stem = undefined;
    if (!isLiteral(script)) this.raise("runs-code", "runs a command that is not known until then");
    if (script.value !== UNKNOWN) this.#report.remote = { where, script, input: this.input };
  }

  /** A stand-in has been expanded already, so text that is joined to it cannot change which names are shown. */
  #listMatches(glob: Value): void {
    for (const value of glob.standIn ? glob.value.split(UNKNOWN) : [glob.value]) this.touch({ ...glob, value }, "list");
  }

  /** An argument of a tool can hold paths anywhere, as in `--report=html:../out` or `-F file=@.env`. */
  #touchEachPath(word: Value, access: Access): void {
    if (access === "use" && word.value === "-") this.raise("opaque", "takes code or settings from its input");
    this.#touchPath(word, access);
    if (!/[=:,@\s]/.test(word.value) || isUnknown(word)) return;
    this.mentionsIn(word.value);
    if (access === "mention" && /\s/.test(word.value)) return;
    const paths = access === "use" ? word.value.replace(WEB_ADDRESS, (url) => this.#reach(url)) : word.value;
    for (const value of new Set(paths.split(/[=:,@\s]+/))) {
      if (/[./~]/.test(value)) this.#touchPath({ value }, access);
    }
  }

  /** Judges an address that a tool is given, and returns what is left of it to judge as a path. */
  #reach(url: string): string {
    if (url.includes("..")) return url;
    if (isLoopbackUrl(url)) this.raiseRoutine("project-work", `reaches ${brief(url)}`);
    else this.raise("outside-project", `is given the address ${brief(url)}`);
    return " ";
  }

  /** A tool's output may go to the temp folder, and what was built there may be used. */
  #touchPath(word: Value, access: Access): void {
    this.#outputs ??= outputsAmong(this.args);
    const isOutput = access === "use" && this.#outputs.has(word.value);
    if (isOutput) this.overwrites(word);
    const concerns = judgeAccess(word, access, this.cwd, this.facts);
    const inTemp = concerns.some(({ rule }) => rule === "outside-project") && this.isInTemp(word);
    if (inTemp && isOutput) this.judgePath(word, "write");
    else if (inTemp && this.isFreshBuild(this.pathOf(word))) this.has("work");
    else for (const concern of concerns) this.add(concern);
  }
}
