import type { State } from "./state.ts";
import { isNumeric } from "./value.ts";

export const EVALUATES_TEXT = "does arithmetic on text that could hide a command";

const OPERAND = /\$\{(\w+)\}|\$[?#$]|\$?(\w+)(\s*=(?!=))?/g;
const OPERATORS = /^[\s+\-*/%()<>=!&|?:,;^~]*$/;
/** A substitution, a name that is joined from parts as in `a$n`, or one of zsh's modifiers. */
const BUILDS_A_NAME = /\$\(|\w\$|\$[\w?#$]+:[A-Za-z&]/;
const ASSIGNS = /\+\+|--|<<=|>>=|(?<![<>=!])=(?!=)/;

/**
 * Bash evaluates the value of each variable in arithmetic as more arithmetic, where a subscript can run a command.
 * Returns the variables that an expression may change, or undefined unless all that it reads are numbers.
 */
export function variablesChangedBy(expression: string, state: State): string[] | undefined {
  const names = new Set<string>();
  let numeric = !BUILDS_A_NAME.test(expression);
  const operators = expression.replace(
    OPERAND,
    (operand, braced?: string, bare?: string, assigned?: string, at = 0) => {
      const name = braced ?? bare;
      if (name === undefined || /^\d+$/.test(operand)) return "";
      // Only an assignment that opens the expression is sure to come before every use.
      const initialised =
        assigned !== undefined && !operand.startsWith("$") && /^\s*\w+\s*=\s*\d+\s*(;|$)/.test(expression);
      const first = names.size === 0 && expression.slice(0, at).trim() === "";
      numeric &&= names.has(name) || (initialised && first) || isNumeric(state.variables.get(name));
      names.add(name);
      return "";
    },
  );
  if (!numeric || !OPERATORS.test(operators)) return undefined;
  return ASSIGNS.test(expression) ? [...names] : [];
}
