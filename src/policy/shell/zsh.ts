// Agents run commands in the owner's own shell, which is zsh on a Mac. The parser knows only bash.
// These find text that is plain to bash and means something else to zsh.
import type { Word, WordPart } from "unbash";

export const MEANS_MORE_IN_ZSH = "means something else in zsh";

/** The escapes of `$'…'` that both shells read alike. A NUL is left out: bash ends the string there, and zsh goes on. */
const SHARED_ESCAPE = /\\([abefnrtv\\'"]|x(?!00)[\da-fA-F]{2}|u(?!0000)[\da-fA-F]{4}|(?!000)[01][0-7]{2})/g;

/** A subscript, a modifier, or a backslash at the end of what was looked at, which may hide either. */
const SUBSCRIPT_OR_MODIFIER = /^(\[|\\$|:(['"\\]|[acefghlpqrstuwxAFPQSW&]))/;

/**
 * Unquoted or double-quoted text with `$=x`, `$~x`, `$^x` or `$+x` in it, which split, glob or test a variable.
 * Or with `$é`, since zsh's names take any letter.
 */
export function holdsZshExpansion(text: string): boolean {
  if (!text.includes("$")) return false;
  const [, ...afterDollars] = withoutEscapes(text).split("$");
  return afterDollars.some((rest) => /^[=~^+]/.test(rest) || startsWithOtherLetter(rest));
}

/** `$x[…]` is a subscript, which is evaluated, `$x:s/a/b/` and its kin are modifiers, and `$#x` is a length. */
export function continuesParameter(name: string, following: string): boolean {
  const rest = following.replaceAll("\\\n", "");
  if (name === "#" && /^[\w@*#?$!{-]/.test(rest)) return true;
  // `$12` is the twelfth argument.
  const afterName = /^\d$/.test(name) ? rest.replace(/^\d{1,4}/, "") : rest;
  return SUBSCRIPT_OR_MODIFIER.test(afterName) || /^\d{5}|^\d+\\/.test(rest) || startsWithOtherLetter(rest);
}

/** The words inside `${…}` are globbed, where parentheses can run a command. */
export function holdsGlobQualifier(expansion: string): boolean {
  return expansion.replace(/(?<!\\)\$\(\(?/g, "").includes("(");
}

/** `=name` is the path of a program, and a `}` that ends a word also ends the group around it. */
export function isSpecialWord(word: Word, parts: readonly WordPart[]): boolean {
  const text = word.text.replaceAll("\\\n", "");
  return /^(''|"")*=+[^=]/.test(text) || (text.endsWith("}") && endsInStrayBrace(parts));
}

export function hasSharedEscapesOnly(quoted: string): boolean {
  return !quoted.replace(SHARED_ESCAPE, "").includes("\\");
}

/** `>!` forces a write to the next word, `<1-9>` is a glob, and a descriptor has one digit. */
export function isSpecialRedirect(text: string): boolean {
  return /^(\d?&?>>?&?!|\d?<\d*-\d*>|\d\d)/.test(text.replaceAll("\\\n", ""));
}

function endsInStrayBrace(parts: readonly WordPart[]): boolean {
  const bare = parts.map((part) => (part.type === "Literal" || part.type === "Glob" ? part.text : " ")).join("");
  let open = 0;
  for (const character of withoutEscapes(bare).slice(0, -1)) {
    if (character === "{") open++;
    if (character === "}" && open > 0) open--;
  }
  return open === 0 && withoutEscapes(bare).endsWith("}");
}

function startsWithOtherLetter(text: string): boolean {
  // Unicode's tables are slow to load, and most text needs none.
  return text.charCodeAt(0) > 127 && /^[\p{L}\p{N}\p{M}]/u.test(text);
}

function withoutEscapes(text: string): string {
  return text.replace(/\\(.)/gs, (_, escaped) => (escaped === "\n" ? "" : " "));
}
