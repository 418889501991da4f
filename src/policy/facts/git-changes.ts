import { lstatSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { readRegularFile } from "../../base/regular-file.ts";
import type { Change, ChangeSource } from "./facts.ts";

/** What git prints. Undefined where it fails. */
type RunGit = (args: string[]) => string | undefined;

const MAX_NEW_BYTES = 16 * 1024 * 1024;
/** Whatever the repository's settings and attributes say, this prints the bare text and starts no other program. */
const PLAIN_PATCH = `-p -U0 -M --text --no-textconv --no-ext-diff --no-color --no-prefix --no-relative
  --ignore-submodules=all`.split(/\s+/);
/** The message is indented, so that none of its lines reads as part of a patch. */
const PLAIN_LOG = ["--root", "--cc", "--no-show-signature", "--ignore-missing", "--format=commit %h%n%w(0,1,1)%B"];

export function readChanges(source: ChangeSource, checkout: string, run: RunGit): Change[] | undefined {
  const pathspecs = ["--", ...(source.pathspecs ?? (source.from === "files" ? [":/"] : []))];
  if (source.from !== "files") {
    const args =
      source.from === "index" ? ["diff", "--cached"] : ["log", "--full-history", ...PLAIN_LOG, ...source.revisions];
    const patches = run([...args, ...PLAIN_PATCH, ...pathspecs]);
    return patches === undefined ? undefined : parsePatches(patches);
  }

  const noFilters = flagsAgainstFilters(run);
  const patch = noFilters && run([...noFilters, "diff-files", "-2", ...PLAIN_PATCH, ...pathspecs]);
  const exclusions = source.untracked === "all" ? [] : ["--exclude-standard"];
  const names = source.untracked ? run(["ls-files", "-z", "--others", "--full-name", ...exclusions, ...pathspecs]) : "";
  const added = names === undefined ? undefined : attempt(() => readNewFiles(checkout, names.split("\0")));
  if (patch === undefined || !added) return undefined;
  const [edits] = parsePatches(patch);
  return [{ added: [...(edits?.added ?? []), ...added], removed: edits?.removed ?? "" }];
}

/** To compare a file with the index, git would pipe it through the filter that its attributes name. */
export function flagsAgainstFilters(run: RunGit): string[] | undefined {
  const keys = run(["config", "--list", "--name-only", "-z"])?.split("\0");
  const filters = keys?.filter((key) => /^filter\..*\.(clean|process|required)$/s.test(key));
  // `-c` would end such a key at its equals sign.
  return filters?.some((key) => key.includes("=")) ? undefined : filters?.flatMap((key) => ["-c", `${key}=`]);
}

/** Throws where they are too large or cannot be read. Images and archives are passed over. */
function readNewFiles(checkout: string, names: string[]): Change["added"] {
  let room = MAX_NEW_BYTES;
  return names.flatMap((path) => {
    if (path === "" || !lstatSync(join(checkout, path)).isFile()) return [];
    const bytes = readRegularFile(join(checkout, path), room);
    if (bytes.subarray(0, 8000).includes(0)) return [];
    room -= bytes.length;
    return { path, line: 1, text: bytes.toString() };
  });
}

function parsePatches(output: string): Change[] {
  let change: Change = { added: [], removed: "" };
  const changes = [change];
  let path = "";
  /** The hunk being read. A merge's has one column of signs for each parent. */
  let hunk: { path: string; line: number; text: string } | undefined;
  let columns = 1;
  for (const line of output.split("\n")) {
    const header = /^@(@+) [-\d, ]+\+(\d+)/.exec(line);
    if (header) {
      columns = header[1]?.length ?? 1;
      hunk = { path, line: Number(header[2]), text: "" };
      change.added.push(hunk);
    } else if (line.startsWith("commit ")) {
      columns = 1;
      hunk = { path: "", line: 1, text: "" };
      change = { commit: line.slice("commit ".length), added: [hunk], removed: "" };
      changes.push(change);
    } else if (line.startsWith("diff ")) hunk = undefined;
    else if (!hunk) path = line.startsWith("+++ ") ? line.slice(4).trimEnd() : path;
    else if (line.slice(0, columns).includes("-")) change.removed += `${line}\n`;
    else if (hunk.path === "" || line.startsWith("+".repeat(columns))) hunk.text += `${line.slice(columns)}\n`;
    else if (!line.startsWith("\\")) hunk.text += "\n";
  }
  return changes;
}
