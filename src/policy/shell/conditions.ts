import { forEachChild, type SyntaxNode, type TestCommand } from "unbash";
import { EVALUATES_TEXT, variablesChangedBy } from "./arithmetic.ts";
import { assign } from "./builtins.ts";
import { expandText, walkInside } from "./expand.ts";
import { markUnreadable, type Scope, sourceOf } from "./scope.ts";
import type { State } from "./state.ts";
import type { Word } from "./steps.ts";
import { isNumeric, NUMBER } from "./value.ts";

/** `[[ … ]]` becomes an invocation of `[[` on the files that it tests. */
export function walkTest(test: TestCommand, state: State, scope: Scope): void {
  const files: Word[] = [];
  const pending: SyntaxNode[] = [test.expression];
  for (const node of pending) {
    const operator = "operator" in node ? node.operator : "";
    forEachChild(node, (child) => {
      if (child.type !== "Word") return void pending.push(child);
      const value = expandText(child, state, scope);
      const evaluated = /^-(eq|ne|lt|le|gt|ge|t)$/.test(operator) ? !isNumeric(value) : /^-[vR]$/.test(operator);
      if (evaluated) markUnreadable(test, scope, EVALUATES_TEXT);
      if (/^-[a-hkprsuwxGLNOS]$/.test(operator)) files.push({ ...sourceOf(child, scope), ...value });
    });
  }
  const words: [Word, ...Word[]] = [{ text: "[[", value: "[[" }, ...files];
  scope.steps.push({ kind: "invocation", ...sourceOf(test, scope), words, dirs: state.dirs });
}

/** `(( … ))`, or the head of `for (( … ))`. `parts` are the nodes of the expression. */
export function walkArithmetic(
  expression: string,
  command: SyntaxNode,
  parts: (SyntaxNode | undefined)[],
  state: State,
  scope: Scope,
): State {
  const changed = variablesChangedBy(expression, state);
  if (!changed) {
    for (const part of parts) if (part) walkInside(part, state, scope);
    markUnreadable(command, scope, EVALUATES_TEXT);
  }
  const source = sourceOf(command, scope);
  return (changed ?? []).reduce(
    (current, name) => assign(name, { value: NUMBER }, source, false, current, scope),
    state,
  );
}
