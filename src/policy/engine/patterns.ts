import { parse } from "shell-quote";

/** A lone, unquoted `*`. */
const ANY = Symbol("any words");
/** One word in any of these shapes, in which `*` stands for any text. Only Claude Code's syntax gives these. */
type Shapes = { shapes: string[] };
type Token = string | Shapes | typeof ANY;

/** True where the pattern accounts for every word, as `allow` and grants need. */
export function matchesWhole(pattern: string, words: string[]): boolean {
  // A wildcard after a folder's name must not lead out of that folder.
  const sameWord = (token: Token, word: string) =>
    token === word || (hasShape(token, word) && !/(^|\/)\.\.(\/|$)/.test(word));
  return matchesSequence(tokensOf(pattern), words, ANY, sameWord);
}

/**
 * True where the pattern names the program and its other words follow in order, as `ask` and `deny` need.
 * These two err towards matching: `--flag` also matches `--flag=value`, and `*` works inside a word.
 */
export function matchesInOrder(pattern: string, words: string[]): boolean {
  const tokens = tokensOf(pattern);
  const spaced = tokens.flatMap((token): Token[] => [token, ANY]);
  const sameWord = (token: Token, word: string) =>
    typeof token === "object"
      ? token.shapes.some((shape) => resembles(shape, word))
      : token !== ANY && resembles(token, word);
  return tokens.length > 0 && (matchesSequence(spaced, words, ANY, sameWord) || matchesAsText(pattern, words));
}

/** Claude Code matches text, so its `Bash(*DROP TABLE*)` also finds that in the middle, or within a quoted word. */
function matchesAsText(pattern: string, words: string[]): boolean {
  const inside = insideClaudeRule(pattern)?.trim();
  if (!inside?.includes("*") || inside.indexOf("*") === inside.length - 1) return false;
  const unquoted = (text: string) => text.replace(/["']/g, "").normalize();
  return fits(unquoted(inside.replace(/:\*$/, "*")), unquoted(words.join(" ")));
}

/** True where the pattern starts with exactly these words, with no wildcard among them. */
export function spellsOut(pattern: string, words: string[]): boolean {
  const tokens = tokensOf(pattern);
  return words.every((word, at) => tokens[at] === word);
}

/** What a pattern itself says of the words that it matches, with undefined for each wildcard. */
export function wordsSpelledBy(pattern: string, words: string[]): (string | undefined)[] | undefined {
  if (!matchesWhole(pattern, words)) return undefined;
  return tokensOf(pattern).flatMap((token) => {
    if (typeof token !== "object") return token === ANY ? undefined : token;
    const [shape = ""] = token.shapes;
    const fixed = shape.replace(/\*.*/s, "");
    return fixed === shape ? shape : [fixed || undefined, undefined];
  });
}

const DASH = /[\u2010-\u2015\u2212]/g;
const LEADING_DASH = /(?<=\s)-?[\u2010-\u2015\u2212]+-?/;
const MAX_READINGS = 32;

/**
 * What a rule may mean: first as it was typed before a web page or an editor reset it, and last as it is written.
 * A dash that starts a word was one hyphen or two, so both count.
 */
export function readingsOf(rule: string): string[] {
  if (/^[ -~]*$/.test(rule)) return [rule];
  const plain = rule
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .trim()
    .replace(/^[“„‘«]([^“”‘’]*)[”“’»]$/, "$1")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‘’‚‛]/g, "'");
  let readings = [plain];
  while (LEADING_DASH.test(readings[0] ?? "")) {
    readings = readings.flatMap((text) => ["--", "-"].map((hyphens) => text.replace(LEADING_DASH, hyphens)));
    readings = readings.slice(0, MAX_READINGS);
  }
  return [...readings.map((text) => text.replace(DASH, "-")), rule];
}

/** The words that every match starts with. The last ends in `*` where only its start is fixed. */
export function fixedWordsOf(pattern: string): string[] {
  const words: string[] = [];
  for (const token of tokensOf(pattern)) {
    if (token === ANY) break;
    const word = typeof token === "string" ? token : (token.shapes[0] ?? "");
    words.push(word.replace(/\*.*/s, "*"));
    if (word.includes("*")) break;
  }
  return words;
}

/** What stands inside `Bash(…)`, where that is how a rule is written. */
export function insideClaudeRule(pattern: string): string | undefined {
  if (pattern.trim() === "Bash") return "*";
  return /^\s*Bash\((.*)\)\s*$/s.exec(pattern)?.[1]?.replace(/\\([()])/g, "$1");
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

function resembles(tokenAsWritten: string, wordAsWritten: string): boolean {
  // An accent can be one character with its letter or a second one, and a Mac takes both for the same name.
  const [token, word] = [tokenAsWritten.normalize(), wordAsWritten.normalize()];
  return (
    token === word ||
    (token.startsWith("-") && word.startsWith(`${token}=`)) ||
    (/^-[A-Za-z]$/.test(token) && /^-[A-Za-z]+$/.test(word) && word.includes(token.charAt(1))) ||
    (token !== "*" && token.includes("*") && fits(token, word))
  );
}

function hasShape(token: Token, word: string): boolean {
  return typeof token === "object" && token.shapes.some((shape) => fits(shape, word));
}

function fits(shape: string, word: string): boolean {
  return matchesSequence(shape, word, "*", (a, b) => a === b);
}

const MAX_REMEMBERED = 5000;
const remembered = new Map<string, Token[]>();

/** Every pattern is tried on every invocation, so each is read once. */
function tokensOf(pattern: string): Token[] {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const tokens = remembered.get(pattern) ?? readPattern(pattern);
  remembered.set(pattern, tokens);
  return tokens;
}

/** Claude Code's `npm test:*` is a prefix, and inside its `Bash(…)` a `*` also works within a word. */
function readPattern(pattern: string): Token[] {
  const inside = insideClaudeRule(pattern);
  const text = (inside ?? pattern).trim();
  const isPrefix = text.endsWith(":*");
  const words = wordsOf(isPrefix ? text.slice(0, -2) : text);
  return words.flatMap((word, at): Token[] => {
    const isLast = at === words.length - 1;
    if (word === ANY) return [ANY];
    // A prefix also covers `test:unit` after `test`, and `scripts/a.sh` after `scripts/`.
    if (isLast && isPrefix) return [{ shapes: word.endsWith("/") ? [`${word}*`] : [word, `${word}:*`] }, ANY];
    if (inside === undefined || word === "*" || !word.includes("*")) return [word];
    return isLast && text.endsWith("*") ? [{ shapes: [word] }, ANY] : [{ shapes: [word] }];
  });
}

function wordsOf(pattern: string): (string | typeof ANY)[] {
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
