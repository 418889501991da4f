import type { Value } from "./value.ts";

/** Offsets into the command, in UTF-16 units, with `end` excluded. */
export interface Span {
  start: number;
  end: number;
}

export interface Source {
  text: string;
  /** Absent where the text does not stand in the command as it is, as inside `eval`. */
  span?: Span;
}

/** One argument. A source word that expands to several gives each of them its text and span. */
export interface Word extends Source, Value {}

/** What arrives on standard input. */
export interface Input extends Value {
  from: "heredoc" | "pipe" | "file";
}

interface Placed extends Source {
  /** Every folder it could run in, since a `cd` may fail. One that is not known is `UNKNOWN`. */
  dirs: string[];
}

export interface Invocation extends Placed {
  kind: "invocation";
  /** The program and its arguments. Wrappers such as `env` and `xargs` are still on. */
  words: [Word, ...Word[]];
  input?: Input;
  /** Each `NAME=value` that stands before the program. */
  settings?: Value[];
  /** It runs only if a `cd` into its folder worked, as in `$(cd dir && pwd)`. */
  followsCd?: boolean;
  /** It runs only if this one worked, as after `&&`. So on down the chain. */
  onlyAfter?: Invocation;
}

export interface Redirect extends Placed {
  kind: "redirect";
  access: "read" | "write";
  operator: string;
  target: Word;
}

export interface Assignment extends Source {
  kind: "assignment";
  name: string;
  value: Value;
  /** Programs are sure to see it. */
  exported: boolean;
  /** The invocation that it stands before. */
  setFor?: Invocation;
}

/** The use of a variable that the command did not set itself. */
interface InheritedVariable extends Source {
  kind: "variable";
  name: string;
}

/** Something whose effect the analysis cannot follow. */
interface Unreadable extends Source {
  kind: "unreadable";
  /** Completes a sentence about `text`. */
  why: string;
}

/** One thing that a command makes the shell do. A step in a loop can appear once for each pass. */
export type ShellStep = Invocation | Redirect | Assignment | InheritedVariable | Unreadable;
