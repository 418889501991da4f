import { parse } from "shell-quote";

/** A pattern's word, or `ANY` for a lone, unquoted `*`. */
type Token = string | typeof ANY;
const ANY = Symbol("any words");

/** True where the pattern accounts for every word, as `allow` and grants need. */
export function matchesWhole(pattern: string, words: string[]): boolean {
  return matchesSequence(tokensOf(pattern), words, ANY, (token, word) => token === word);
}

/**
 * True where the pattern names the program and its other words follow in order, as `ask` and `deny` need.
 * These two err towards matching: `--flag` also matches `--flag=value`, and `*` works inside a word.
 */
export function matchesInOrder(pattern: string, words: string[]): boolean {
  const tokens = tokensOf(pattern);
  const spaced = tokens.flatMap((token): Token[] => [token, ANY]);
  const sameWord = (token: Token, word: string) =>
    typeof token === "string" &&
    (token === word ||
      (token.startsWith("-") && word.startsWith(`${token}=`)) ||
      (/^-[A-Za-z]$/.test(token) && /^-[A-Za-z]+$/.test(word) && word.includes(token.charAt(1))) ||
      (token !== "*" && token.includes("*") && matchesSequence(token, word, "*", (a, b) => a === b)));
  return tokens.length > 0 && matchesSequence(spaced, words, ANY, sameWord);
}

/** The pattern that matches these words and no others. */
export function exactPattern(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./^~-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}

/** Wildcard matching that only ever goes back to the last wildcard, so no pattern makes it slow. */
export function matchesSequence<Part, Item>(
  pattern: ArrayLike<Part>,
  items: ArrayLike<Item>,
  wildcard: Part,
  same: (part: Part, item: Item) => boolean,
): boolean {
  let [at, matched, lastWildcard, resumeFrom] = [0, 0, -1, 0];
  while (matched < items.length) {
    if (pattern[at] === wildcard) [lastWildcard, resumeFrom] = [at++, matched];
    else if (at < pattern.length && same(pattern[at] as Part, items[matched] as Item))
      [at, matched] = [at + 1, matched + 1];
    else if (lastWildcard < 0) return false;
    else [at, matched] = [lastWildcard + 1, ++resumeFrom];
  }
  while (pattern[at] === wildcard) at++;
  return at === pattern.length;
}

function tokensOf(pattern: string): Token[] {
  if (!/['"\\]/.test(pattern)) return (pattern.match(/\S+/g) ?? []).map((word) => (word === "*" ? ANY : word));
  try {
    return parse(pattern, (name) => `$${name}`).map((entry) => {
      if (typeof entry === "string") return entry;
      if ("comment" in entry) return `#${entry.comment}`;
      if (entry.op !== "glob") return entry.op;
      return entry.pattern === "*" ? ANY : entry.pattern;
    });
  } catch {
    // An unclosed `${`: the pattern is then one word.
    return [pattern];
  }
}
