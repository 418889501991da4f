import type { Assignment, Command } from "unbash";
import { assign, runBuiltin } from "./builtins.ts";
import { expandText, expandWord, walkInside } from "./expand.ts";
import { walkRedirects } from "./redirects.ts";
import { markUnreadable, type Scope, sourceOf, type Walked } from "./scope.ts";
import { merge, regardless, type State, withVariable } from "./state.ts";
import type { Invocation, Word } from "./steps.ts";
import { ANYTHING, concatenate, type Value } from "./value.ts";

/** Assignments, words and redirects: the only kind of command that starts a program. */
export function walkSimpleCommand(command: Command, state: State, scope: Scope): Walked {
  const [program, ...args] = [...(command.name ? [command.name] : []), ...command.args].flatMap((node) =>
    node.type === "Word" ? expandWord(node, state, scope) : [declarationWord(node, state, scope)],
  );

  const settings: Value[] = [];
  const invocation: Invocation | undefined = program && {
    kind: "invocation",
    ...sourceOf(command, scope),
    words: [program, ...args],
    dirs: state.dirs,
    settings,
    onlyAfter: scope.onlyAfter,
  };

  const assignments = command.prefix.filter((node) => node.type === "Assignment");
  let assigned = state;
  for (const node of assignments) {
    // `IFS= read` changes how that one line is split, and nothing else.
    const value = assignedValue(node, assigned, scope);
    if (node.name === "IFS" && program?.value === "read" && node === command.prefix[0]) continue;
    settings.push(concatenate([{ value: `${node.name}=` }, value]));
    const source = { ...sourceOf(node, scope), setFor: invocation };
    assigned = assign(node.name, value, source, program !== undefined, assigned, scope);
  }

  // Shells differ on whether redirects see the assignments, and a failed redirect skips the command.
  const input = walkRedirects(command.redirects, merge(state, assigned), scope);
  const unlessSkipped = (after: State) => (command.redirects.length > 0 ? merge(state, after) : after);
  if (!invocation) return regardless(unlessSkipped(assigned));

  invocation.input = input;
  scope.steps.push(invocation);
  const { ok, failed } = runBuiltin(invocation, assigned, scope);
  // Some shells keep an assignment that stands before a builtin.
  const restored = (after: State) => assignments.reduce((current, { name }) => withVariable(current, name), after);
  const printsAll = command.redirects.every(({ operator, descriptor, end, pos }) =>
    descriptor ? /^2>\s*\/dev\/null$/.test(scope.source.slice(pos, end)) : operator[0] === "<",
  );
  return {
    ok: restored(ok),
    failed: unlessSkipped(restored(failed)),
    invocation,
    printer: printsAll ? invocation : undefined,
  };
}

function assignedValue(node: Assignment, state: State, scope: Scope): Value {
  if (node.index || (node.value.type === "ArrayValue" && node.value.elements.some(({ text }) => text[0] === "["))) {
    markUnreadable(node, scope, "has a subscript, which the shell evaluates");
  } else if (node.value.type === "Word" && node.value.text.startsWith("(")) {
    markUnreadable(node, scope, "is not a plain list");
  } else if (node.value.type === "Word" && !node.append) {
    // A tilde, and in zsh `=`, is also expanded after each colon.
    const value = expandText(node.value, state, scope);
    return /:[~=]/.test(node.value.text) ? ANYTHING : value;
  }
  if (node.value.type === "ArrayValue") {
    // The parser drops what it cannot place in or after the list.
    let [rest, reached] = ["", node.value.pos];
    for (const element of node.value.elements) {
      expandWord(element, state, scope);
      [rest, reached] = [rest + scope.source.slice(reached, element.pos), element.end];
    }
    if (!/^\(\s*\)$/.test(rest + scope.source.slice(reached, node.end)))
      markUnreadable(node, scope, "is not a plain list");
  } else walkInside(node, state, scope);
  return ANYTHING;
}

/** `NAME=value` as an argument of `export` and its kin. */
function declarationWord(node: Assignment, state: State, scope: Scope): Word {
  return { ...sourceOf(node, scope), ...concatenate([{ value: `${node.name}=` }, assignedValue(node, state, scope)]) };
}
