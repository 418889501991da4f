import type { Effect } from "../effects.ts";
import type { Input, Invocation, Word } from "../shell/steps.ts";
import type { Value } from "../shell/value.ts";
import type { Concern, RuleId } from "./concerns.ts";

/** One part of a command and all that speaks against it, before any profile or pattern is applied. */
export interface Examined {
  text: string;
  concerns: Concern[];
  effects?: Effect[];
  /** Its effects name all that it changes, unless one of its concerns says that something is not known. */
  described?: boolean;
  cwd?: string;
  writes?: string[];
  /** All that it removes is build output. */
  cleans?: boolean;
  /** The chain of invocations that must have worked for it to run. */
  onlyAfter?: Invocation;
  /** On a variable that is set for one invocation: all that is set for it, and its words, where they are known. */
  setFor?: { settings: string[]; spellings: string[][]; inProject: boolean };
  /** Present on an invocation. */
  call?: {
    /** As far as they are known. The first spelling has the program's plain name. */
    spellings: [string[], ...string[][]];
    known: boolean;
    inProject: boolean;
    args: Word[];
    input?: Input;
    stem?: string;
    subcommand?: string;
    inner: { via: Launch; parts: Examined[] }[];
  };
}

/**
 * How one invocation starts another.
 * A `wrapper` or shell adds nothing, so patterns speak of what is inside it.
 * A pattern may also name a `runner` with its tool, or a project's `script` for all of its body.
 */
export type Launch = "wrapper" | "runner" | "script";

export type Inner = { via: Launch; cwd: string; input?: Input } & (
  | { words: Word[] }
  | { script: string; parameters: Value[]; trust?: Trust }
);

/** Which code is read as the agent's own: inline code and changed files, only those files, or none. */
export type CodeRead = "all" | "files" | "none";

/** How far a script's name vouches for its body. */
export interface Trust {
  /** What tapgate does not know or cannot read passes, and only a hazard that it sees asks. */
  lenient: boolean;
  /** It may write files and run the project's programs on its way, but not edit the source. */
  isCheck: boolean;
  codeRead: CodeRead;
  /** What the name says, which holds unless all of the body is known to be harmless. */
  unlessHarmless: Concern[];
}

/** Shell text that runs on another machine or in a container. */
export interface RemoteCommand {
  /** Starts a sentence: `On db1`, `In web`. */
  where: string;
  script: Value;
  input?: Input;
}

/** Whatever else is known of a part, with one of these it may change any file. */
const UNFOLLOWED: RuleId[] = [
  "unknown-program",
  "unknown-option",
  "unknown-word",
  "opaque",
  "runs-code",
  "unproven-code",
  "unread-code",
  "unread-script",
];
/** These change no file of the owner's by themselves. */
const LEAVE_FILES: RuleId[] = ["project-check", "secret", "private-file", "loses-work", "undoable", "remote-read"];

export function raises({ concerns }: Examined, ...rules: RuleId[]): boolean {
  return concerns.some(({ rule }) => rules.includes(rule));
}

/** The parts that an invocation starts in one of these ways. */
export function startedBy({ call }: Examined, ...ways: Launch[]): Examined[] {
  return call?.inner.flatMap(({ via, parts }) => (ways.includes(via) ? parts : [])) ?? [];
}

/** A part with everything that it starts. */
export function withInnerParts(part: Examined): Examined[] {
  return [part, ...startedBy(part, "wrapper", "runner", "script").flatMap(withInnerParts)];
}

/** The effects of a part, and of the tool or script that it runs. What it merely wraps is a part of its own. */
export function allEffects(part: Examined): Effect[] {
  const parts = [part, ...startedBy(part, "runner", "script").flatMap(withInnerParts)];
  const effects = parts.flatMap(({ effects = [] }) => effects);
  return parts.some(mayChangeMore) ? [...effects, { kind: "unknown" }] : effects;
}

/** It runs the project's code, or other code that tapgate cannot read through. */
export function runsCode(part: Examined): boolean {
  const runsCheck = withInnerParts(part).some((each) => raises(each, "project-check"));
  return runsCheck || allEffects(part).some(({ kind }) => kind === "unknown" || kind === "script");
}

function mayChangeMore({ concerns, described }: Examined): boolean {
  return concerns.some(({ rule }) => UNFOLLOWED.includes(rule) || !(described || LEAVE_FILES.includes(rule)));
}
