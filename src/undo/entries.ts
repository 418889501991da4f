import { lstatSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../base/errors.ts";

export interface FileEntry {
  kind: "file";
  mode: number;
  /** The id that git would give these bytes. */
  id: string;
  /** The git folder that holds the content. Without it, there is a copy in the home. */
  git?: string;
  /** Set where the file was never read, so that its content is what git would check out under this name. */
  checkedOut?: { checkout: string; name: string };
  born?: number;
  stamp?: string;
  /** It was old enough that any later write changes its stamp. */
  settled?: boolean;
}

export interface UnsavedEntry {
  kind: "unsaved";
  why: "too-large" | "unreadable" | "ignored" | "build-output" | "repository" | "special";
  stamp?: string;
}

/** What stands at a path. Null is nothing. */
export type Entry =
  FileEntry | UnsavedEntry | { kind: "link"; target: string } | { kind: "folder"; mode: number } | null;

export function sameEntry(a: Entry, b: Entry): boolean {
  if (!a || !b) return a === b;
  if (a.kind === "file" && b.kind === "file") return a.id === b.id && a.mode === b.mode;
  if (a.kind === "link" && b.kind === "link") return a.target === b.target;
  if (a.kind === "folder" && b.kind === "folder") return a.mode === b.mode;
  return "stamp" in a && "stamp" in b && a.stamp === b.stamp;
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

export function modifiedAt({ stamp = "" }: FileEntry): number {
  return Number(stamp.split(" ")[2]);
}

/** Some file systems keep no time of birth. */
export function bornAt({ birthtimeMs, mtimeMs }: Stats): number {
  return Math.floor(Math.min(birthtimeMs || mtimeMs, mtimeMs));
}

/** The folders above a path, nearest first, as far as but without `top`. */
export function foldersAbove(path: string, top = "/"): string[] {
  const parent = dirname(path);
  return parent.length > top.length ? [parent, ...foldersAbove(parent, top)] : [];
}

/** With its links followed as far as it exists. */
export function realPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? withRealParent(path);
}

export function withRealParent(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** A `lstat` to which nothing lies beyond a link. It remembers folders, so it serves one pass only. */
export function linklessStat(): (path: string) => Stats | undefined {
  const folders = new Map([["/", true]]);
  function stat(path: string): Stats | undefined {
    const parent = dirname(path);
    if (!folders.has(parent)) folders.set(parent, stat(parent)?.isDirectory() === true);
    return folders.get(parent) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  }
  return stat;
}
