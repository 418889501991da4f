import { matchesSequence } from "../engine/patterns.ts";
import type { Facts, FolderEntry } from "../facts/facts.ts";
import { NUMBER } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { folded } from "./apple.ts";

const MAX_NAME_LENGTH = 255;
const MAX_MATCHES = 2000;
const MAX_MATCHES_IN_TREE = 10_000;
/** A search of a tree looks at this many folders, nearest first. */
const MAX_FOLDERS = 150;
/** Other people's code and test data, whose sample keys are nobody's secret. */
const UNSEARCHED =
  ".git node_modules vendor .venv venv site-packages deps _build target dist build .next __pycache__ fixtures testdata test tests __tests__ spec";

export type FoundFile = FolderEntry & { path: string };

export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text) || text.includes(NUMBER);
}

/** Errs towards yes: case is ignored, and brackets match any text, since they may have been quoted. */
export function couldMatch(segment: string, name: string, hidden = false): boolean {
  if (name.startsWith(".") && !hidden && !segment.startsWith(".")) return false;
  if (segment.includes(NUMBER) && !/\d/.test(name)) return false;
  const [open, close] = [segment.indexOf("["), segment.lastIndexOf("]")];
  const plain = open >= 0 && close > open ? `${segment.slice(0, open)}*${segment.slice(close + 1)}` : segment;
  const pattern = folded(plain.replaceAll(NUMBER, "*"));
  const target = folded(name);
  // One character can take up several places, and folding changes how many.
  const loose = /[\u0080-\uffff]/.test(name) ? pattern.replaceAll("?", "*") : pattern;
  return matchesSequence(loose, target, "*", (wanted, found) => wanted === "?" || wanted === found);
}

/** The file names that a glob such as `src/*.{ts,js}` selects. */
export function namesIn(glob: string): string[] {
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  const [, before, list, after] = /^([^{}]*)\{([^{}]{0,200})\}([^{}]*)$/.exec(name) ?? [];
  return list === undefined ? [name] : list.split(",").map((each) => `${before}${each}${after}`);
}

/** The files that an absolute pattern matches now. Undefined where they are too many to look at. */
export function expandGlob(pattern: string, hidden: boolean, facts: Facts): string[] | undefined {
  const segments = pattern.split("/").filter(Boolean);
  if (segments.some(({ length }) => length > MAX_NAME_LENGTH)) return undefined;
  let paths = [""];
  for (const [at, segment] of segments.entries()) {
    if (segment === "**") {
      const name = segments.at(-1) ?? "";
      const found = paths.slice(0, MAX_FOLDERS).flatMap((dir) => filesBeneath(dir || "/", facts, true));
      const matches = found.filter((file) => couldMatch(name, file.name, hidden));
      return matches.length > MAX_MATCHES_IN_TREE ? undefined : matches.map(({ path }) => path);
    }
    if (!hasWildcard(segment)) paths = paths.map((path) => `${path}/${segment}`);
    else {
      const isLast = at === segments.length - 1;
      const matches = ({ name, kind }: FolderEntry) => (isLast || kind !== "file") && couldMatch(segment, name, hidden);
      paths = paths.flatMap((dir) =>
        facts.list(dir || "/").flatMap((entry) => (matches(entry) ? `${dir}/${entry.name}` : [])),
      );
    }
    if (paths.length > MAX_MATCHES) return undefined;
  }
  return paths.filter((path) => facts.exists(path));
}

/** The files and links in the nearer part of a tree. Links are not followed. */
export function filesBeneath(root: string, facts: Pick<Facts, "list">, hidden: boolean): FoundFile[] {
  const files = [];
  const folders = [root];
  for (const dir of folders) {
    for (const entry of facts.list(dir)) {
      if (!hidden && entry.name.startsWith(".")) continue;
      const path = `${dir === "/" ? "" : dir}/${entry.name}`;
      if (entry.kind !== "folder") files.push({ ...entry, path });
      else if (folders.length < MAX_FOLDERS && !isListed(entry.name, UNSEARCHED)) folders.push(path);
    }
  }
  return files;
}
