// The ways in which code gives a variable a value that can be seen.
import type { Code } from "./code.ts";
import { is, itemsOf, type Token, upTo } from "./tokens.ts";

const MAX_STEPS = 50;
const LOOPS = "forEach each map each_with_index";

/** The start of the value, where this is the variable of a plain assignment. */
export function assignedTo(variable: Token): Token | undefined {
  const { prev, next, parent } = variable;
  const sign = is(prev, "const let") && is(next, ":") ? upTo(next, "= ; ,").at(-1)?.next : next;
  const isAlone = !prev || is(prev, "; :") || isDeclared(variable);
  return is(sign, "=") && !is(parent, "( [") && isAlone ? sign?.next : undefined;
}

/** It stands in a statement such as `const a = 1, b = 2`. */
export function isDeclared(variable: Token): boolean {
  let first = variable;
  for (let steps = 0; steps < MAX_STEPS && first.prev && !is(first, "; const let var"); steps++) first = first.prev;
  // In Python and Ruby these are plain names.
  return is(first, "const let var") && first.next?.kind === "name" && is(variable.prev, ", const let var");
}

/** The start of each value, where this is the first variable of a loop over a literal list or dictionary. */
export function loopedOver(variable: Token, code: Code): Token[] | undefined {
  const loop = loopOf(variable);
  if (!loop?.source) return undefined;
  const list = literalOf(loop.source, code);
  const items = itemsOf(list?.inner);
  if (is(list, "{")) return items.every(({ kind }) => kind === "string") && loop.takesKeys ? items : undefined;
  if (!list || loop.takesKeys) return undefined;
  if (!loop.unpacks) return items;
  const rows = items.filter((row) => is(row, "[ (") && (!row.next || is(row.next, ",")) && is(row.inner[1], ","));
  return rows.length === items.length ? rows.flatMap(({ inner }) => inner.slice(0, 1)) : undefined;
}

function loopOf(variable: Token): { source?: Token; unpacks: boolean; takesKeys?: boolean } | undefined {
  const { prev, next, parent } = variable;
  const names = !prev && parent ? parent : variable;
  const unpacks = is(names, "[") || (is(next, ",") && !is(names, "("));
  if (is(names.prev, "for const") && !is(names, "{ (")) {
    const [source, ...rest] = upTo(upTo(names, is(names.prev, "for") ? "in ;" : "of = ;").at(-1)?.next?.next, ": ;");
    const [dot, method, args] = rest;
    if (!is(source?.prev, "in of")) return undefined;
    if (!dot) return { source, unpacks };
    if (rest.length !== 3 || !unpacks || !is(dot, ".")) return undefined;
    if (is(method, "items")) return { source, unpacks, takesKeys: true };
    const isEntries = is(source, "Object") && is(method, "entries") && args?.inner.length === 1;
    return isEntries ? { source: args.inner[0], unpacks, takesKeys: true } : undefined;
  }
  const method = methodGiven(variable);
  const source = is(method, LOOPS) && is(method?.prev, ".") ? method?.prev?.prev : undefined;
  const standsAlone = !source?.prev || is(source.prev, "; =");
  return standsAlone && !(is(prev, "|") && unpacks) ? { source, unpacks: false } : undefined;
}

/** The method that is handed the function or block whose first parameter this is. */
function methodGiven(parameter: Token): Token | undefined {
  const { prev, next, parent } = parameter;
  if (is(prev, "|")) return is(prev?.prev, "do") ? prev?.prev?.prev : prev?.prev ? undefined : parent?.prev;
  if (prev || !is(parent, "(")) return undefined;
  if (is(next, "=>")) return parent?.prev;
  return is(parent?.next, "=>") && !parent?.prev ? parent?.parent?.prev : undefined;
}

/** A literal, or the one that a variable holds which is only ever looped over or counted. */
function literalOf(source: Token, code: Code): Token | undefined {
  if (source.kind === "group") return source;
  if (code.uses(source.text).length > MAX_STEPS) return undefined;
  const isOnlyLooped = ({ prev, next, parent }: Token) =>
    is(next, ".")
      ? is(next?.next, `${LOOPS} items length size join`)
      : is(prev, "in of") || (!prev && !next && is(parent?.prev, "len entries"));
  const [given, other] = code.uses(source.text).filter((use) => !isOnlyLooped(use));
  const value = given && !other ? assignedTo(given) : undefined;
  return value?.kind === "group" && (!value.next || is(value.next, ";")) ? value : undefined;
}
