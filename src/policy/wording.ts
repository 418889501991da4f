import { spell, type Value } from "./shell/value.ts";

const MAX_QUOTED_LENGTH = 80;
const PATH_END_LENGTH = 48;

/** Part of a command, cut to fit in a one-line reason. */
export function brief(part: string | Value): string {
  const text = spell(typeof part === "string" ? { value: part } : part);
  if (text.length > MAX_QUOTED_LENGTH && isPath(text)) return shortenPath(text);
  const start = text.slice(0, MAX_QUOTED_LENGTH).trim().split("\n", 1)[0] ?? "";
  return start.length < text.trim().length ? `${start.replace(/[\uD800-\uDBFF]$/, "")}…` : start;
}

/** As many of these as fit in a reason, and the number of the rest. */
export function briefList(parts: (string | Value)[]): string {
  // `{}` and the empty word stand for what find or xargs puts in their place, perhaps several times.
  const given = parts.filter((part) => part !== "{}" && part !== "");
  const all = given.length < parts.length ? [...given, "whatever is found"] : given;
  const named: string[] = [];
  for (const part of all) {
    if (named.length > 0 && [...named, brief(part)].join(" ").length > MAX_QUOTED_LENGTH) break;
    named.push(brief(part));
  }
  return named.join(" ") + (named.length < all.length ? ` and ${all.length - named.length} more` : "");
}

/** One path, and not a list of them or an address. */
function isPath(text: string): boolean {
  if (!text.includes("/") || /[\n=]|:\/\//.test(text)) return false;
  return /^[/~]/.test(text) ? !/\s[/~]/.test(text) : !/\s/.test(text);
}

/** Its start says where it lies, and its end what it is. */
function shortenPath(path: string): string {
  const start = /^\/?[^/]{1,16}\//.exec(path)?.[0] ?? "";
  const end = path.slice(-PATH_END_LENGTH);
  const name = path.slice(path.lastIndexOf("/"));
  if (name.length > end.length && name.length < MAX_QUOTED_LENGTH) return `${start}…${name}`;
  return `${start}…${/\/./.test(end) ? end.slice(end.indexOf("/")) : end.replace(/^[\uDC00-\uDFFF]/, "")}`;
}

/** Tables keep their lists as text with spaces or line breaks between, which costs nothing until one is looked at. */
export function isListed(word: string, list = ""): boolean {
  return word !== "" && !word.includes(" ") && ` ${list.replaceAll("\n", " ")} `.includes(` ${word} `);
}

/** The words of a name, in lower case: `db:dropAll` is `db`, `drop` and `all`. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.match(/[a-z0-9]+/g) ?? [];
}
