import { basename, dirname, join, resolve } from "node:path";
import type { Files } from "../effects.ts";
import type { Facts } from "../facts/facts.ts";
import { isKnown, isUnknown, NUMBER, UNKNOWN, type Value } from "../shell/value.ts";
import { couldMatch, expandGlob, hasWildcard } from "./globs.ts";

const MAX_NAMED = 20_000;

export const UNKNOWN_FILES: Files = { paths: [], within: [], unknown: true };

/** The folder entries that words name. A link stands for itself, as it does for `rm` and `mv`. */
export function entriesNamed(words: Value[], cwd: string, facts: Facts): Files {
  const each = words.map((word) => entriesOfWord(word, cwd, facts));
  const picking = each.filter(({ within }) => within.length > 0);
  const isByName = picking.length > 0 && picking.every(({ names }) => names);
  return {
    ...(isByName && { names: picking.flatMap(({ names = [] }) => names) }),
    paths: [...new Set(each.flatMap(({ paths }) => paths))],
    within: [...new Set(each.flatMap(({ within }) => within))],
    unknown: each.some(({ unknown }) => unknown),
  };
}

/** The files that writing to words changes. Some programs write through a link and others replace it, so both count. */
export function filesWritten(words: Value[], cwd: string, facts: Facts): Files {
  const files = entriesNamed(words, cwd, facts);
  const paths = new Set(files.paths.flatMap((path) => [path, facts.realPath(path)]));
  return { ...files, paths: [...paths].filter((path) => !/^\/(dev\/(?!shm\/)|proc\/)/.test(path)) };
}

/** For a program that expands wildcards by its own rules: such a word reaches anything in the folder before it. */
export function asOwnPattern(word: Value): Value {
  const at = word.value.search(/[*?[{(\\]/);
  if (at < 0 || isUnknown(word) || word.value.includes("..", at)) return at < 0 ? word : { value: UNKNOWN };
  return { value: `${word.value.slice(0, word.value.lastIndexOf("/", at) + 1)}**`, glob: true, hidden: true };
}

export function someWithin(...folders: string[]): Files {
  return folders.includes(UNKNOWN) ? UNKNOWN_FILES : { paths: [], within: folders, unknown: false };
}

/** The word is spelled out, and leads through no link to something beneath the project's root. */
export function isPlainPath(word: Value, dir: string, facts: Facts): boolean {
  const { value, glob, hidden } = word;
  const climbsBack = value.replace(/^(\.\.?\/)*/, "").includes("..");
  if (!isKnown(word) || dir === UNKNOWN || value.includes("**") || value.startsWith("~") || climbsBack) return false;
  const spelled = resolve(dir, value);
  const matches = glob ? expandGlob(spelled, hidden === true, facts) : [];
  const isPlain = (path: string) => facts.realPath(path) === path && (facts.projectOf(path) ?? path) !== path;
  return (matches?.length === 0 ? [spelled] : matches)?.every(isPlain) ?? false;
}

export function reachesAny({ paths, within, unknown }: Files): boolean {
  return unknown || paths.length + within.length > 0;
}

function entriesOfWord(word: Value, cwd: string, facts: Facts): Files {
  const text = word.value.replace(/^~(?=\/|$)/, () => facts.userHome);
  const path = text.startsWith("/") ? text : `${cwd}/${text}`;
  // Several stand-ins, one a line, are not one path.
  if (path.includes(UNKNOWN) || (word.standIn && text.includes("\n"))) return UNKNOWN_FILES;
  if (text === "") return { paths: [], within: [], unknown: false };
  if (!(word.glob && hasWildcard(text)) && !path.includes(NUMBER))
    return { paths: [entryAt(path, facts)], within: [], unknown: false };

  const segments = path.split("/");
  const firstWild = segments.findIndex(hasWildcard);
  if (segments.includes("..", firstWild)) return UNKNOWN_FILES;
  const folder = facts.realPath(segments.slice(0, firstWild).join("/") || "/");
  const hidden = word.hidden === true;
  const [name = "", ...deeper] = segments.slice(firstWild);
  // A bare `**` is the whole folder, and listing it would tell no more.
  if (name === "**" && deeper.length === 0) return someWithin(folder);
  const paths =
    deeper.length === 0
      ? facts.list(folder).flatMap((entry) => (couldMatch(name, entry.name, hidden) ? join(folder, entry.name) : []))
      : expandGlob(path, hidden, facts)?.map((match) => entryAt(path.endsWith("/") ? `${match}/` : match, facts));
  const picked = { ...someWithin(folder), names: [basename(path)] };
  if (!paths || paths.length > MAX_NAMED) return picked;
  // Only the nearer part of a tree is searched.
  if (path.includes("**")) return { ...picked, paths };
  // The shell hands on a pattern that matches nothing.
  const isHandedOn = paths.length === 0 && word.glob && !word.standIn;
  return { paths: isHandedOn ? [entryAt(path, facts)] : paths, within: [], unknown: false };
}

/** A last slash or dot leads through a link. */
function entryAt(path: string, facts: Facts): string {
  if (/\/\.{0,2}$/.test(path)) return facts.realPath(path);
  return `${facts.realPath(dirname(path)).replace(/\/$/, "")}/${basename(path)}`;
}
