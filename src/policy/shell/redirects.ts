import type { HereDoc, Redirection } from "unbash";
import { expandQuoted, expandText, expandWord } from "./expand.ts";
import { markUnreadable, type Scope, sourceOf } from "./scope.ts";
import type { State } from "./state.ts";
import type { Input } from "./steps.ts";
import { ANYTHING, isLiteral, UNKNOWN, type Value } from "./value.ts";
import { holdsZshExpansion, isSpecialRedirect, MEANS_MORE_IN_ZSH } from "./zsh.ts";

/** Adds a step for each file that the redirects open. Returns what the command then has on standard input. */
export function walkRedirects(redirects: readonly Redirection[], state: State, scope: Scope): Input | undefined {
  let input = scope.input;
  let inputs = 0;
  for (const redirect of redirects) {
    const { descriptor } = redirect;
    if (descriptor?.type === "FileDescriptorVariable") markUnreadable(redirect, scope, "assigns a variable");
    if (isSpecialRedirect(scope.source.slice(redirect.pos, redirect.end + 1)))
      markUnreadable(redirect, scope, MEANS_MORE_IN_ZSH);
    const onStdin = descriptor
      ? descriptor.type === "FileDescriptor" && descriptor.value === 0
      : redirect.operator[0] === "<";
    const supplied = walkRedirect(redirect, onStdin, state, scope);
    if (!onStdin) continue;
    // zsh feeds a command all of its inputs, a pipe included, where bash feeds it the last.
    input =
      ++inputs > 1 || scope.input?.from === "pipe"
        ? { value: `${UNKNOWN}\n${supplied.value}`, from: supplied.from }
        : supplied;
  }
  return input;
}

function walkRedirect(redirect: Redirection, onStdin: boolean, state: State, scope: Scope): Input {
  const file: Input = { ...ANYTHING, from: "file" };
  if (redirect.type === "HereDoc") return { ...heredocText(redirect, state, scope), from: "heredoc" };
  if (!redirect.target) {
    markUnreadable(redirect, scope, "has no target");
    return file;
  }
  if (redirect.type === "HereString") return { ...expandText(redirect.target, state, scope), from: "heredoc" };

  const { operator } = redirect;
  for (const target of expandWord(redirect.target, state, scope)) {
    // A file that is open for reading on any descriptor can be opened again for writing, through /dev/fd.
    if (operator.endsWith("&") && isLiteral(target) && /^(\d+-?|-)$/.test(target.value)) {
      if (/^0+-?$/.test(target.value)) markUnreadable(redirect, scope, "turns standard input into an output");
      continue;
    }
    const step = { kind: "redirect", ...sourceOf(redirect, scope), dirs: state.dirs, operator, target } as const;
    if (operator[0] === "<") scope.steps.push({ ...step, access: "read" });
    if (operator !== "<" || !onStdin) scope.steps.push({ ...step, access: "write" });
  }
  return file;
}

function heredocText({ body, delimiter, operator }: HereDoc, state: State, scope: Scope): Value {
  if (!body.parts && !delimiter?.quoted && holdsZshExpansion(body.text)) markUnreadable(body, scope, MEANS_MORE_IN_ZSH);
  const unescaped = (text: string) => text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = body.parts
    ? expandQuoted(body.parts, state, scope)
    : { value: delimiter?.quoted ? body.text : unescaped(body.text) };
  return operator === "<<-" ? { ...text, value: text.value.replace(/^\t+/gm, "") } : text;
}
