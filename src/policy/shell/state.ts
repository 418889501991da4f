import { ANYTHING, isNumeric, NUMBER, UNKNOWN, type Value } from "./value.ts";

// Past these the analysis says "unknown", which keeps its time linear.
const MAX_DIRS = 8;
const MAX_VARIABLES = 48;
/** The shell rewrites `_` after every command, and zsh the others after `=~`. */
const SET_BY_SHELL = /^(_|m(atch|begin|end)|M(ATCH|BEGIN|END))$/;

/** What is certain about the shell at one point in a command. */
export interface State {
  dirs: string[];
  /** The variables that are sure to have been set. Any other may come from the environment. */
  variables: ReadonlyMap<string, Value>;
  /** The shell does not get here, as after `exit`. */
  unreachable?: boolean;
}

/** The state after a command, by its exit status. */
export interface ExitStates {
  ok: State;
  failed: State;
}

export function regardless(state: State): ExitStates {
  return { ok: state, failed: state };
}

export function afterEither({ ok, failed }: ExitStates): State {
  return merge(ok, failed);
}

/** Without a value, the variable is forgotten. */
export function withVariable(state: State, name: string, value?: Value): State {
  const variables = new Map(state.variables);
  variables.delete(name);
  if (value && !SET_BY_SHELL.test(name) && variables.size < MAX_VARIABLES) variables.set(name, value);
  return { ...state, variables };
}

export function withDirs(state: State, dirs: string[]): State {
  const distinct = [...new Set(dirs)];
  return { ...state, dirs: distinct.length > MAX_DIRS || distinct.includes(UNKNOWN) ? [UNKNOWN] : distinct };
}

/** What holds when the shell could be in either state. Returns `a` itself where `b` adds nothing to it. */
export function merge(a: State, b: State): State {
  if (a === b || b.unreachable) return a;
  if (a.unreachable) return b;
  let merged = a;
  if (a.dirs[0] !== UNKNOWN && b.dirs.some((dir) => !a.dirs.includes(dir)))
    merged = withDirs(a, [...a.dirs, ...b.dirs]);
  if (a.variables === b.variables) return merged;

  const variables = new Map<string, Value>();
  let changed = false;
  for (const [name, mine] of a.variables) {
    const theirs = b.variables.get(name);
    const either = theirs && mergeValues(mine, theirs);
    if (either) variables.set(name, either);
    changed ||= either !== mine;
  }
  return changed ? { ...merged, variables } : merged;
}

function mergeValues(a: Value, b: Value): Value {
  if (a.origin && a.origin !== b.origin) return mergeValues({ ...a, origin: undefined }, b);
  const isSame = a.value === b.value && a.glob === b.glob && a.hidden === b.hidden && a.mayBeEmpty === b.mayBeEmpty;
  if (a.value === UNKNOWN || isSame) return a;
  if (!isNumeric(a) || !isNumeric(b)) return ANYTHING;
  const mayBeEmpty = [a, b].some((each) => each.mayBeEmpty || each.value === "");
  return a.value === NUMBER && (a.mayBeEmpty || !mayBeEmpty) ? a : { value: NUMBER, mayBeEmpty };
}
