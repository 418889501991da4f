import { dirname, relative } from "node:path";
import { parseEnv } from "node:util";
import type { StructuredPatchHunk } from "diff";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { isSecretFile } from "../policy/classify-file.ts";
import { isWithin } from "../policy/paths/places.ts";
import { secretValues, type Variable } from "../policy/secrets/known-values.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import type { Change, FileChange } from "./changes.ts";
import { contentReader } from "./contents.ts";
import type { FileDiff } from "./diff-text.ts";
import type { Entry } from "./entries.ts";
import { countsOf, hunksOf, maskedLines } from "./hunks.ts";
import { isInGitFolder } from "./scan.ts";

const LARGEST_FILE = 1024 * 1024;
const LONGEST_DIFF = 2 * 1024 * 1024;
/** What a page adds to each line. */
const LINE_MARKUP = 30;
const COMPARE_MS = 1000;

const UNSAVED: Record<string, string> = { "too-large": "too large to show", repository: "another repository" };

interface Options {
  project: string;
  /** The mask for a folder's files. */
  maskIn(folder: string): Mask;
  /** Files that are not reached in this time are only named. */
  timeMs: number;
  countsOnly?: boolean;
}

/** How the files among some changes differ. All text in the result is masked. */
export function diffFiles(home: Home, changes: Change[], { project, maskIn, timeMs, countsOnly }: Options): FileDiff[] {
  const deadline = Date.now() + timeMs;
  const files = filesAmong(changes);
  const read = contentReader(
    home,
    files.flatMap(({ before, after }) => [before, after]),
  );
  const secret = countsOnly ? [] : files.filter(({ name }) => isSecretFile(home, name, project));
  // A secret file that was moved or copied is as secret under its new name.
  const secretIds = new Set(secret.flatMap(idsOf));
  // Its values may have been taken out of it, or it may have been edited as well as moved.
  const valuesIn = secretValues(
    secret.flatMap(({ before, after }) => [before, after].map(bytesOf).flatMap(variablesIn)),
  );
  const hide = maskIn(project).with(valuesIn).text;
  const shown = (path: string) => hide(isWithin(path, project) ? relative(project, path) : path);
  const moves = movesAmong(files);
  const movedAway = new Set(moves.values());
  let room = LONGEST_DIFF;

  const masks = new Map<string, Mask>();
  function maskFor(folder: string): Mask {
    const mask = masks.get(folder) ?? maskIn(folder).with(valuesIn);
    masks.set(folder, mask);
    return mask;
  }

  function bytesOf(entry: Entry): Buffer | undefined {
    if (entry?.kind === "file") return attempt(() => read(entry));
    return Buffer.from(entry?.kind === "link" ? `link to ${entry.target}\n` : "");
  }

  function compare(file: FileChange): Partial<FileDiff> {
    const { name, before, after } = file;
    const source = moves.get(file);
    if (source) return { note: `moved from ${shown(source.name)}` };
    const unsaved = [before, after].find((entry) => entry?.kind === "unsaved");
    if (unsaved) return { note: UNSAVED[unsaved.why] ?? "not saved, so not compared" };
    if (Date.now() > deadline) return { note: "not compared in time", isUncounted: true };

    const [old, now] = [bytesOf(before), bytesOf(after)];
    if (!old || !now) return { note: "no longer kept", isUncounted: true };
    if (old.includes(0) || now.includes(0)) return { note: "binary" };
    if (Math.max(old.length, now.length) > LARGEST_FILE) return { note: "too large to show", isUncounted: true };
    const texts = [old.toString(), now.toString()] as const;
    const exact = hunksOf(...texts, Math.min(COMPARE_MS, timeMs / 2));
    const isWhole = !exact && before && after;
    if (isWhole && countsOnly) return { note: "not compared in time", isUncounted: true };
    const hunks = exact ?? [replacement(...texts)];
    const lines = hunks.flatMap((hunk) => hunk.lines);
    const counted = { ...countsOf(lines), note: isWhole ? "shown as rewritten" : modeChange(file) };
    if (countsOnly) return counted;

    if (secret.includes(file) || idsOf(file).some((id) => secretIds.has(id)))
      return { ...counted, note: "secret, left out" };
    const size = lines.reduce((sum, line) => sum + line.length + LINE_MARKUP, 0);
    if (size > room) return { ...counted, note: "left out of so long a diff" };
    room -= size;
    const masked = maskedLines(hunks, ...texts, maskFor(dirname(name)));
    return { ...counted, diff: masked.map((line) => line.replace(/\r$/, "")).join("\n") };
  }

  return files
    .filter((file) => !movedAway.has(file))
    .map((file) => {
      const state = moves.has(file) || (file.before && file.after) ? "changed" : file.after ? "new" : "deleted";
      return { path: shown(file.name), state, added: 0, removed: 0, ...compare(file) };
    });
}

/** In the order of their names. A folder shows only by what is in it. */
function filesAmong(changes: Change[]): FileChange[] {
  const plain = (entry: Entry) => (entry?.kind === "folder" ? null : entry);
  return changes
    .filter((change) => change.kind === "file")
    .map((change) => ({ ...change, before: plain(change.before), after: plain(change.after) }))
    .filter(({ name, before, after }) => (before || after) && !isInGitFolder(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A secret file may hold settings, or nothing but a key. */
function variablesIn(bytes: Buffer | undefined): Variable[] {
  const text = new TextDecoder().decode(bytes?.subarray(0, LARGEST_FILE));
  const words = text.split(/[\s"',]+/).map((word): Variable => ["", word]);
  return [
    ...Object.entries(attempt(() => parseEnv(`${text}\n`)) ?? {}),
    ...words.filter(([, word]) => !word?.includes("=")),
  ];
}

function idsOf({ before, after }: FileChange): string[] {
  return [before, after].flatMap((entry) => (entry?.kind === "file" ? entry.id : []));
}

/** For each new file that has the very content of a deleted one, that one. */
function movesAmong(files: FileChange[]): Map<FileChange, FileChange> {
  const deleted = new Map(files.filter(({ after }) => !after).map((file) => [idsOf(file)[0], file]));
  const moves = new Map<FileChange, FileChange>();
  for (const file of files.filter(({ before }) => !before)) {
    const [id] = idsOf(file);
    const source = id && deleted.get(id);
    if (source && deleted.delete(id)) moves.set(file, source);
  }
  return moves;
}

function modeChange({ before, after }: FileChange): string | undefined {
  if (before?.kind !== "file" || after?.kind !== "file" || before.mode === after.mode) return undefined;
  return `mode ${before.mode.toString(8)} → ${after.mode.toString(8)}`;
}

/** All the old lines go and all the new ones come, which is true of any two texts. */
function replacement(before: string, after: string): StructuredPatchHunk {
  const signed = (sign: string, text: string) =>
    (text ? text.replace(/\n$/, "").split("\n") : []).map((line) => sign + line);
  const [removed, added] = [signed("-", before), signed("+", after)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}
