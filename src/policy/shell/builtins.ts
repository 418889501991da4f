import { resolve } from "node:path";
import { parse } from "unbash";
import type { Scope } from "./scope.ts";
import { type ExitStates, merge, regardless, type State, withDirs, withVariable } from "./state.ts";
import type { Invocation, Source, Word } from "./steps.ts";
import { ANYTHING, isLiteral, spell, UNKNOWN, type Value } from "./value.ts";

const NAME = /^[A-Za-z_]\w*$/;
const MAX_PATH_LENGTH = 4096;

export function assign(name: string, value: Value, source: Source, exported: boolean, state: State, scope: Scope) {
  // Each assignment copies the variables.
  scope.budget.meter.charge(state.variables.size / 2);
  scope.steps.push({ kind: "assignment", ...source, name, value, exported });
  return withVariable(state, name, { ...value, splits: false });
}

/** How an invocation changes the shell itself: its folder, its variables, or where it goes next. */
export function runBuiltin(invocation: Invocation, state: State, scope: Scope): ExitStates {
  const start = invocation.words.findIndex(({ value }) => !/^(builtin|command|time|noglob|-p+|--)$/.test(value));
  const [name, ...args] = invocation.words.slice(start);
  const outcome = effectOf(name?.value, args, invocation, state, scope);
  // Whether a builtin behind `command` or `time` acts on this shell differs between shells.
  return start === 0 ? outcome : regardless(merge(merge(state, outcome.ok), outcome.failed));
}

function effectOf(
  name: string | undefined,
  args: Word[],
  invocation: Invocation,
  state: State,
  scope: Scope,
): ExitStates {
  switch (name) {
    case "cd":
    case "chdir":
    case "pushd":
      return { ok: changeFolder(name, args, state), failed: state };
    case "popd":
      return regardless(withDirs(state, [UNKNOWN]));
    case "exit":
      return regardless(args.length > 1 ? state : { ...state, unreachable: true });
    case "break":
    case "continue":
      scope.jumps?.push(state);
      return regardless(state);
    case "eval":
      return evaluate(args, invocation, state, scope);
    case "export":
      return regardless(args.reduce((current, word) => exportWord(word, current, scope), state));
    case "read":
      return regardless(readInto(args, invocation, state, scope));
    case "unset":
      return regardless(args.reduce((current, { value }) => withVariable(current, value), state));
    case ".":
    case "source":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
    case "let":
    case "getopts":
    case "mapfile":
    case "readarray":
    case "shift":
      return regardless({ ...state, variables: new Map([...state.variables].filter(([key]) => key === "HOME")) });
    default:
      return regardless(state);
  }
}

function changeFolder(name: string, args: Word[], state: State): State {
  const [target = name === "cd" ? state.variables.get("HOME") : undefined, extra] =
    args[0]?.value === "--" ? args.slice(1) : args;
  if (!target || extra || !isLiteral(target) || /^[-+]/.test(target.value)) return withDirs(state, [UNKNOWN]);
  const enter = (dir: string) => {
    if (dir === UNKNOWN && !target.value.startsWith("/")) return UNKNOWN;
    const entered = resolve(dir, target.value);
    return entered.length > MAX_PATH_LENGTH ? UNKNOWN : entered;
  };
  return withDirs(state, state.dirs.map(enter));
}

function evaluate(args: Word[], { text, span, input }: Invocation, state: State, scope: Scope): ExitStates {
  if (!args.every(isLiteral)) scope.steps.push({ kind: "unreadable", text, span, why: "runs text that is not known" });
  const source = (args[0]?.value === "--" ? args.slice(1) : args).map((word) => spell(word, "$_")).join(" ");
  scope.budget.spend(source.length + 40 * args.length);
  const { ok, failed } = scope.walkScript(parse(source), state, { ...scope, source, original: false, input });
  return { ok, failed };
}

function exportWord(word: Word, state: State, scope: Scope): State {
  const { text, span } = word;
  if (/^-[pn]?$/.test(word.value)) return state;
  const [, name, operator] = /^([A-Za-z_]\w*)(\+?=|$)/.exec(word.value) ?? [];
  if (name === undefined || word.splits) {
    scope.steps.push({ kind: "unreadable", text, span, why: "exports a variable that is not known" });
    return state;
  }
  const value = operator === "=" ? { ...word, value: word.value.slice(name.length + 1) } : ANYTHING;
  const exported = assign(name, value, { text, span }, true, state, scope);
  // `export NAME` leaves it with the value that it inherited.
  return operator === "=" ? exported : withVariable(exported, name);
}

function readInto(args: Word[], { text, span, input }: Invocation, state: State, scope: Scope): State {
  const names = args.filter(({ value }, at) => !/^-[rd]+$/.test(value) && !/^-r?d$/.test(args[at - 1]?.value ?? ""));
  if (!names.every((word) => isLiteral(word) && NAME.test(word.value))) {
    scope.steps.push({ kind: "unreadable", text, span, why: "reads into a variable that is not known" });
    return state;
  }
  // Each line of a list of files is one of those files, unless a delimiter cuts it up.
  const wholeLines =
    names.length === 1 && args.every(({ value }) => /^(-[rd]+|)$/.test(value) || value === names[0]?.value);
  const line = input?.standIn && wholeLines && !/^IFS=[^\s]/.test(text) ? input : ANYTHING;
  const targets = names.length > 0 ? names.map(({ value }) => value) : ["REPLY"];
  return targets.reduce((current, name) => assign(name, line, { text, span }, false, current, scope), state);
}
