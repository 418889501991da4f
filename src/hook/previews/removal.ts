import { lstat, opendir } from "node:fs/promises";
import { codeOf } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import { effectsOfKind } from "../../policy/effects.ts";
import type { Previewer } from "./previewer.ts";

export const previewRemoval: Previewer = async ({ effects, text, signal }) => {
  const removals = effectsOfKind({ effects }, "remove");
  // A count of only some targets would mislead.
  if (removals.some(({ within, unknown }) => unknown || within.length > 0)) return [];
  // Brackets are taken to match any text, which would count too many.
  if (text.includes("[")) return [];
  const recursive = removals.some((removal) => removal.recursive);
  const targets = new Set(removals.flatMap(({ paths }) => paths));

  const folders: string[] = [];
  let files = 0;
  for (const target of targets) {
    if (signal.aborted) break;
    const found = await lstat(target).catch(missing);
    if (found && !found.isDirectory()) files++;
    else if (found && recursive) folders.push(target);
  }
  // The list grows as it is walked. Links count as files, since rm does not follow them.
  for (const folder of folders) {
    if (signal.aborted) break;
    for await (const entry of await opendir(folder, { bufferSize: 512 })) {
      if (signal.aborted) break;
      if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
      else files++;
    }
  }

  if (files + folders.length === 0) return [];
  const inFolders = folders.length > 0 ? ` in ${counted(folders.length, "folder")}` : "";
  return [`rm covers ${signal.aborted ? "at least " : ""}${counted(files, "file")}${inFolders}`];
};

function missing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
}
