import { statSync } from "node:fs";
import { relative } from "node:path";
import { attempt } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import { isWithin } from "../../policy/paths/places.ts";
import { fingerprintOf } from "../../undo/copies.ts";
import { realPath } from "../../undo/entries.ts";
import { isEmpty } from "../../undo/from-effects.ts";
import { type LostFile, previewLoss } from "../../undo/loss.ts";
import type { Saving } from "../gate/saving.ts";

const NAMES_SHOWN = 3;

export interface LossPreview {
  /** What would be lost, and whether it can be had back. They are not masked. */
  lines: string[];
  /** Why it cannot be undone, as a sentence. */
  obstacle?: string;
  fingerprint?: string;
}

export function describeLoss({ reach, origin, replaced, problem: failure }: Saving): LossPreview {
  const { destroys, isOpenEnded, mayChangeMore, keepsChanges } = reach;
  const project = realPath(origin.project);
  const shown = (path: string) => (isWithin(path, project) ? relative(project, path) || "." : path);
  const loss = previewLoss(destroys);
  const { commits, stashes, output } = loss;
  const problem = failure ?? loss.problem;
  const isWritten = new Set(destroys.writes?.flatMap((path) => [path, realPath(path)]));
  const files = loss.files.filter(({ path }) => !isWritten.has(path));
  const existing = [...new Set(replaced)].filter((path) => attempt(() => statSync(path).isFile()));
  const onlyDiscards = isEmpty({ ...destroys, discards: [], drops: [], brings: [], writes: [] });
  const verb = onlyDiscards ? "Discards your changes in" : "Deletes uncommitted work in";
  const names = files.map(({ path }) => shown(path));
  const subjects = commits.map(({ subject }) => subject);

  const losses = [
    files.length > 0 && `${verb} ${counted(files.length, "file")}${lineCounts(files)}: ${list(names)}`,
    existing.length > 0 && `Replaces ${list(existing.map(shown))}`,
    commits.length > 0 &&
      `${keepsChanges ? "Rewrites" : "Drops"} ${counted(commits.length, "commit")}: ${list(subjects)}`,
    stashes.length > 0 && `Drops the stashed ${list(stashes.map(({ message }) => `"${message}"`))}`,
    output.length > 0 && `Build output is not saved: ${list(output.map(shown))}`,
  ].filter((line) => line !== false);
  const obstacle = problem && `It cannot be undone. ${problem.detail.replaceAll(`${project}/`, "")}`;
  const fingerprint = loss.fingerprint && !isEmpty(destroys) ? fingerprintOf([loss.fingerprint, !problem]) : undefined;
  const losesWork = losses.length > Math.min(output.length, 1);
  if (obstacle) return { lines: losses, obstacle, fingerprint };
  if (isOpenEnded) return { lines: ["May not be undoable: its files are known only when it runs", ...losses] };
  if (isEmpty(destroys) || (!losesWork && output.length > 0)) return { lines: losses, fingerprint };
  if (mayChangeMore)
    return { lines: [...losses, "May not all be undoable: it can change other files too"], fingerprint };
  return { lines: [...losses, promise(losesWork || loss.files.length > 0, origin.notes)], fingerprint };
}

function promise(losesWork: boolean, notes: string[]): string {
  const undoable = notes.length > 0 ? "Only its changes to the project can be undone" : "Can be undone";
  return losesWork ? undoable : `Loses no uncommitted work. ${undoable}`;
}

/** A count of only some of the files would mislead. */
function lineCounts(files: LostFile[]): string {
  const total = (side: "added" | "removed") => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  const isCounted = files.every(({ lines }) => lines) && total("added") + total("removed") > 0;
  return isCounted ? ` (+${total("added")} −${total("removed")})` : "";
}

function list(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more.toLocaleString("en-US")} more` : "");
}
