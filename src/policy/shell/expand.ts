import { basename } from "node:path";
import { forEachChild, parse, type SyntaxNode, type Word as WordNode, type WordPart } from "unbash";
import { EVALUATES_TEXT, variablesChangedBy } from "./arithmetic.ts";
import { expandParameter, lookUp, workingFolder } from "./parameters.ts";
import { markUnreadable, type Scope, sourceOf } from "./scope.ts";
import type { State } from "./state.ts";
import type { Word } from "./steps.ts";
import { ANYTHING, concatenate, isLiteral, isUnknown, NUMBER, UNKNOWN, type Value } from "./value.ts";
import {
  continuesParameter,
  hasSharedEscapesOnly,
  holdsZshExpansion,
  isSpecialWord,
  MEANS_MORE_IN_ZSH,
} from "./zsh.ts";

const MAX_RANGE = 32;

const MAX_VALUE_LENGTH = 65_536;
const WORD_WORK = 10;
const TWO_READINGS = "can be read in two ways";
const SEVERAL_UNKNOWN: Value = { value: UNKNOWN, splits: true };
/** Enough of what follows a variable to see past a few continued lines. */
const LOOKAHEAD = 9;

/** The arguments that a word becomes. Whatever its substitutions run is added to the steps. */
export function expandWord(node: WordNode, state: State, scope: Scope): Word[] {
  const source = sourceOf(node, scope);
  const fields = fieldsOf(node, state, scope);
  scope.budget.meter.charge(WORD_WORK * fields.length);
  return fields.map((field) => ({ ...source, ...field }));
}

/** The value of a word that the shell neither splits nor globs, as in an assignment. */
export function expandText(node: WordNode, state: State, scope: Scope): Value {
  const parts = (node.parts ?? [literalOf(node)]).map((part, at) => {
    if (part.type === "Glob") return { value: walkInside(part, state, scope) ? UNKNOWN : part.value };
    return at === 0 ? expandFirst(part, node, state, scope) : expandPart(part, state, scope);
  });
  return concatenate(parts);
}

export function expandQuoted(parts: readonly WordPart[], state: State, scope: Scope): Value {
  return concatenate(parts.map((part) => expandPart(part, state, scope)));
}

/** Walks the substitutions beneath a node whose own value is not needed. True if there are any. */
export function walkInside(node: SyntaxNode, state: State, scope: Scope): boolean {
  let found = false;
  forEachChild(node, (child) => {
    const isText = child.type === "Literal" || (child.type === "Word" && !child.parts);
    if (isText && holdsZshExpansion(child.text)) markUnreadable(child, scope, MEANS_MORE_IN_ZSH);
    if (child.type === "Script") scope.walkScript(child, state, scope);
    else if (isExpansion(child)) expandPart(child, state, scope);
    else if (!scope.budget.nested(() => walkInside(child, state, scope))) return;
    found = true;
  });
  return found;
}

function fieldsOf(node: WordNode, state: State, scope: Scope): Value[] {
  scope.budget.spend(4);
  const parts = node.parts ?? [literalOf(node)];
  const braces = parts.find((part) => part.type === "BraceExpansion");
  if (braces) return expandBraces(node, braces, state, scope);

  // Beside a lone `$` or a continued line, bash splits an expansion by rules of its own.
  const isOdd = (part: WordPart) => part.type === "Literal" && /(?<!\\)\$|^(\\\n)+$/.test(part.text);
  if (parts.some(isExpansion) && parts.some(isOdd)) markUnreadable(node, scope, TWO_READINGS);
  // In zsh, `***` goes down through links.
  if (hasStrayBraces(parts) || (node.text.includes("***/") && parts.some(({ type }) => type === "Glob")))
    markUnreadable(node, scope, TWO_READINGS);

  const fields: Value[][] = [[]];
  parts.forEach((part, at) => {
    const piece = at === 0 ? expandFirst(part, node, state, scope) : expandPart(part, state, scope);
    const unquoted = isExpansion(part) && part.type !== "ProcessSubstitution";
    (unquoted && isSplit(part, piece, scope) ? split(piece) : [piece]).forEach((field, index) => {
      if (index > 0) fields.push([]);
      if (field.value !== "" || !unquoted) fields.at(-1)?.push(field);
    });
  });
  return fields.filter((pieces) => pieces.length > 0).map(concatenate);
}

/** Bash expands `a{b},c}`, in which the parser sees no braces. */
function hasStrayBraces(parts: readonly WordPart[]): boolean {
  const bare = parts.map((part) => (part.type === "Literal" || part.type === "Glob" ? part.text : "")).join("");
  const comma = bare.includes("{") ? bare.indexOf(",", bare.indexOf("{")) : -1;
  return comma >= 0 && bare.lastIndexOf("}") > comma;
}

function isSplit(part: WordPart, piece: Value, scope: Scope): boolean {
  const shellsDiffer = part.type !== "CommandExpansion" && isLiteral(piece) && /[ \t\n]/.test(piece.value);
  return !(shellsDiffer && scope.reading.takes("unsplit"));
}

function split(piece: Value): Value[] {
  if (isUnknown(piece)) return [{ ...piece, splits: true }];
  return piece.value.split(/[ \t\n]+/).map((value) => ({ ...piece, value, glob: /[*?[]/.test(value) }));
}

/** Bash expands braces before all else and reads the results afresh, so `$A{B,C}` is `$AB $AC`. In zsh it is not. */
function expandBraces(node: WordNode, braces: WordPart, state: State, scope: Scope): Value[] {
  const alternatives = /^\{\d+\.\.\d+\}$/.test(node.text)
    ? (braceAlternatives(braces.text) ?? [])
    : braceAlternatives(braces.text);
  if (alternatives?.length === 0) return [{ value: NUMBER }];
  if (!alternatives || /\\\n|\$\w+[{,}]|\$\(|`/.test(node.text)) {
    if (walkInside(node, state, scope) || node.text.includes("$"))
      markUnreadable(node, scope, "joins expansions in braces");
    return [SEVERAL_UNKNOWN];
  }
  const [before, after] = [scope.source.slice(node.pos, braces.pos), scope.source.slice(braces.end, node.end)];
  return alternatives.flatMap((alternative) => {
    const fields = fieldsOfText(before + alternative + after, state, scope);
    if (!fields) markUnreadable(node, scope, "joins expansions in braces");
    // zsh keeps an empty word.
    return fields?.length === 0 && scope.reading.takes("unsplit") ? [{ value: "" }] : (fields ?? [SEVERAL_UNKNOWN]);
  });
}

/** Undefined where the text is not one word. */
function fieldsOfText(text: string, state: State, scope: Scope): Value[] | undefined {
  if (text === "") return [];
  scope.budget.spend(40 + text.length);
  scope.budget.meter.charge(text.length);
  const source = `: ${text}`;
  const command = parse(source).commands[0]?.command;
  const word = command?.type === "Command" ? command.suffix[0] : undefined;
  if (word?.type !== "Word" || word.text !== text) return undefined;
  return scope.budget.nested(() => fieldsOf(word, state, { ...scope, source, original: false }));
}

function expandFirst(part: WordPart, word: WordNode, state: State, scope: Scope): Value {
  if (isSpecialWord(word, word.parts ?? [part])) markUnreadable(word, scope, MEANS_MORE_IN_ZSH);
  const tilde = part.type === "Literal" && /^~([\w.+-]*)(?=\/|$)/.exec(part.text.replaceAll("\\\n", ""));
  const plain = expandPart(part, state, scope);
  // zsh also takes a name after a tilde that is quoted, or that follows empty quotes.
  if (!tilde) return /^(''|"")*~/.test(word.text.replaceAll("\\\n", "")) ? ANYTHING : plain;

  const [prefix, user] = tilde;
  const home = state.variables.get("HOME") ?? ANYTHING;
  const endsInQuotes = prefix === part.value && part.end < word.end;
  const isHome = !endsInQuotes && (user === "" || user === basename(home.value));
  const folder = user === "+" ? workingFolder(state) : isHome ? home : ANYTHING;
  return { value: folder.value + part.value.slice(prefix.length) };
}

function expandPart(part: WordPart, state: State, scope: Scope): Value {
  scope.budget.meter.charge(isExpansion(part) ? WORD_WORK : 1);
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      if (part.type === "Literal" && holdsZshExpansion(part.text)) markUnreadable(part, scope, MEANS_MORE_IN_ZSH);
      scope.budget.spend(part.value.length);
      return { value: part.value };
    case "AnsiCQuoted":
      return { value: part.value.includes(NUMBER) || !hasSharedEscapesOnly(part.text) ? UNKNOWN : part.value };
    case "DoubleQuoted":
      return expandQuoted(part.parts, state, scope);
    case "LocaleString":
      markUnreadable(part, scope, MEANS_MORE_IN_ZSH);
      return expandQuoted(part.parts, state, scope);
    case "Glob":
      return walkInside(part, state, scope) ? SEVERAL_UNKNOWN : { value: part.value, glob: true };
    case "SimpleExpansion": {
      const name = part.text.replaceAll("\\\n", "").slice(1);
      // Bash can take the second `$` of `$$(` for a substitution, and reads a name on across a continued line.
      const joins = name === "$" ? /^[({[\\]/ : /^\\\n[\w\\]/;
      const following = scope.source.slice(part.end, part.end + LOOKAHEAD);
      if (joins.test(following)) markUnreadable(part, scope, TWO_READINGS);
      if (continuesParameter(name, following))
        markUnreadable({ pos: part.pos, end: part.end + 2 }, scope, `${MEANS_MORE_IN_ZSH}; put the name in braces`);
      if (/^\d\d/.test(name + following)) return ANYTHING;
      return expanded(name === "@" ? SEVERAL_UNKNOWN : lookUp(name, part, state, scope), scope);
    }
    case "ParameterExpansion": {
      scope.budget.nested(() => walkInside(part, state, scope));
      const value = expandParameter(part, state, scope);
      return expanded(part.parameter === "@" || part.index?.text === "@" ? { ...value, splits: true } : value, scope);
    }
    case "CommandExpansion": {
      if (!part.script || part.text.startsWith("${")) markUnreadable(part, scope, "can change the shell it runs in");
      const printer = part.script && scope.walkScript(part.script, state, scope).printer;
      const output = (printer && scope.predictOutput(printer)) ?? ANYTHING;
      return expanded({ ...output, value: withoutFinalNewlines(output.value) }, scope);
    }
    case "ProcessSubstitution": {
      const input = part.operator === ">" ? { ...ANYTHING, from: "pipe" as const } : scope.input;
      if (part.script) scope.walkScript(part.script, state, { ...scope, input });
      else markUnreadable(part, scope, "cannot be parsed");
      return { value: "/dev/fd/63" };
    }
    case "ArithmeticExpansion":
      if (variablesChangedBy(part.text.slice(2, -1), state)?.length !== 0) {
        walkInside(part, state, scope);
        markUnreadable(part, scope, EVALUATES_TEXT);
      }
      return { value: NUMBER };
    case "ExtendedGlob":
      walkInside(part, state, scope);
      markUnreadable(part, scope, "is a glob that can run a command in zsh");
      return SEVERAL_UNKNOWN;
    case "BraceExpansion":
      walkInside(part, state, scope);
      return ANYTHING;
  }
}

/** What an expansion comes to in this reading. Its length needs a bound, since `a=$a$a` doubles with every line. */
function expanded(value: Value, scope: Scope): Value {
  if (value.value.length > MAX_VALUE_LENGTH) return ANYTHING;
  if (value.mayBeEmpty && scope.reading.takes("empty")) return { value: "" };
  scope.budget.spend(value.value.length);
  return value;
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

function literalOf({ text, value, pos, end }: WordNode): WordPart {
  return { type: "Literal", text, value, pos, end };
}

function isExpansion(node: SyntaxNode): node is WordPart {
  return /^(Simple|Parameter|Command|Arithmetic)Expansion$|^ProcessSubstitution$/.test(node.type);
}

/** The texts that `{a,b}` or `{1..3}` stands for. Undefined where it is quoted inside, or is a long range. */
function braceAlternatives(braces: string): string[] | undefined {
  const inside = braces.slice(1, -1);
  if (/['"\\`(]|\$([{,}]|$)/.test(inside)) return undefined;

  const range = /^(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})$/.exec(inside);
  if (range) {
    const [from, to] = [Number(range[1]), Number(range[2])];
    const length = Math.abs(to - from) + 1;
    return length > MAX_RANGE ? undefined : Array.from({ length }, (_, i) => String(from + i * Math.sign(to - from)));
  }

  const alternatives = [""];
  let depth = 0;
  for (const character of inside) {
    if (character === "{") depth++;
    if (character === "}") depth--;
    if (character === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += character;
  }
  return alternatives.length > 1 && depth === 0 ? alternatives : undefined;
}
