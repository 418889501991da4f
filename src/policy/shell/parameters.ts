import type { ParameterExpansionPart } from "unbash";
import { type Located, markUnreadable, type Scope, sourceOf } from "./scope.ts";
import type { State } from "./state.ts";
import { ANYTHING, isLiteral, NUMBER, type Value } from "./value.ts";
import { holdsGlobQualifier } from "./zsh.ts";

const NUMERIC_PARAMETER = /^([?$#]|RANDOM|SECONDS|LINENO|E?UID|PPID)$/;
/** There may be no background job, and zsh has no PIPESTATUS. */
const NUMERIC_IF_SET = /^(!|PIPESTATUS)$/;
const PLAIN_INDEX = /^([@*]|\s*-?\d+)$/;

export function lookUp(name: string, node: Located, state: State, scope: Scope): Value {
  const known = state.variables.get(name);
  if (known) return known;
  if (NUMERIC_PARAMETER.test(name)) return { value: NUMBER };
  if (NUMERIC_IF_SET.test(name)) return { value: NUMBER, mayBeEmpty: true };
  if (name === "PWD") return workingFolder(state);
  scope.steps.push({ kind: "variable", ...sourceOf(node, scope), name });
  return ANYTHING;
}

export function workingFolder({ dirs: [dir, other] }: State): Value {
  return dir === undefined || other !== undefined ? ANYTHING : { value: dir };
}

/** The value of `${…}`. The words inside it are the caller's to walk. */
export function expandParameter(part: ParameterExpansionPart, state: State, scope: Scope): Value {
  const { parameter, prefix, index, operation } = part;
  const value = lookUp(parameter, part, state, scope);
  if (!isPlain(part)) {
    markUnreadable(part, scope, "is an expansion that can run or assign hidden text");
    return ANYTHING;
  }
  if (prefix === "#") return { value: NUMBER };
  if (index && parameter !== "PIPESTATUS") return ANYTHING;
  if (!operation) return value;
  const keepsValue = operation.type === "Default" && !operation.operator.endsWith("+");
  return keepsValue && isLiteral(value) && value.value !== "" ? value : ANYTHING;
}

function isPlain({ parameter, prefix, index, operation, text }: ParameterExpansionPart): boolean {
  // Inside double quotes, bash drops the quotes in here before it expands the rest, so `"$"(id)` runs.
  if (/\$["\\]|`|\\\n/.test(text) || (text.includes("'") && text.includes("$", 1))) return false;
  if (holdsGlobQualifier(text)) return false;
  if (prefix === "!" || !/^(\w+|[@*#?$!-])$/.test(parameter)) return false;
  if (index && !PLAIN_INDEX.test(index.text)) return false;
  switch (operation?.type) {
    case undefined:
    case "Remove":
    case "Replace":
    case "CaseModification":
      return true;
    case "Default":
      return !operation.operator.endsWith("=");
    case "Slice":
      return PLAIN_INDEX.test(operation.offset.text) && PLAIN_INDEX.test(operation.length?.text ?? "0");
    default:
      return false;
  }
}
