import { resolve } from "node:path";
import { patchHeader } from "../../agents/tools.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { FileChange } from "../../wire/request.ts";
import { withCounts } from "./edits.ts";

const FRAME = /^\*\*\* (Begin Patch|End Patch|End of File)\s*$/;

/** The changes in a patch of OpenAI's format, masked. Undefined for one that moves a file, which a diff cannot show. */
export function changesByPatch(patch: string, cwd: string, mask: Mask): FileChange[] | undefined {
  const files: { path: string; action: string; lines: string[] }[] = [];
  for (const line of patch.trim().split(/\r?\n/)) {
    if (FRAME.test(line)) continue;
    const header = patchHeader(line);
    const file = files.at(-1);
    // Agents differ on whether an indented header is one.
    if (header && !line.startsWith("***")) return undefined;
    if (header) files.push({ ...header, path: resolve(cwd, header.path), lines: [] });
    else if (file) file.lines.push(line);
    else return undefined;
  }
  if (files.some(({ action }) => action === "Move to")) return undefined;

  return files.map(({ path, action, lines }) => {
    const existing = action === "Update File" ? undefined : readTextFile(path);
    const removed = existing ? existing.trimEnd().split("\n") : [];
    const diff = [
      ...(action === "Delete File" ? ["@@ deletes the file @@"] : []),
      ...removed.map((line) => `-${line}`),
    ];
    return {
      path,
      created: action === "Add File" && existing === undefined,
      ...withCounts(masked([...diff, ...lines], mask)),
    };
  });
}

/** With its signs on, a file's text would not look to the masker as it does in the file. */
function masked(diffLines: string[], mask: Mask): string[] {
  const signs = diffLines.map((line) => /^[-+ ]?/.exec(line)?.[0] ?? "");
  const bare = diffLines.map((line, at) => line.slice(signs[at]?.length));
  return mask.lines(bare.join("\n")).map((line, at) => signs[at] + line);
}
