import { createWriteStream, existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { chmod, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { applyEdits, type Edit, visit } from "jsonc-parser";
import { create as createTar } from "tar";
import { type Home, makePrivateFolder, PRIVATE_FILE, writePrivateFile } from "../../base/config/home.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt, codeOf, messageOf, UserError } from "../../base/errors.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { FORMAT_VERSION } from "../../store/migrations.ts";
import { EventStore } from "../../store/record/event-store.ts";
import { localTime } from "../../store/record/periods.ts";
import type { Recorded } from "../../store/record/rows.ts";
import type { Grant } from "../grants/grant.ts";
import { removeExportDrafts } from "./leftovers.ts";
import { describeFile, FILES, type Manifest } from "./manifest.ts";
import { copyEvents } from "./snapshot.ts";

const COLUMNS = [
  ...["time", "id", "outcome", "command", "rule", "risk", "reason", "by", "note", "waitedMs", "pattern", "subjects"],
  ...["machine", "agent", "subagent", "session", "project", "branch", "cwd", "tool", "kind"],
];

interface Exported {
  path: string;
  bytes: number;
}

/** Writes the whole record, the policy and the grants to a new `.tar.gz` in the home's `exports/`. */
export function exportArchive(home: Home, log: EventStore, grants: Grant[]): Promise<Exported> {
  return publish(home, ".tar.gz", async (file, folder, name) => {
    const path = (key: keyof typeof FILES) => join(folder, FILES[key]);
    await copyEvents(log.database.path, path("database"));
    const snapshot = await EventStore.open(path("database"));
    try {
      await writeCsv(path("csv"), snapshot.replay("decision"));
      await writeJsonLines(path("jsonl"), snapshot.replay("decision"));
      await writeJsonLines(path("rateLimits"), snapshot.replay("telegram-call"));
    } finally {
      await snapshot.close();
    }
    const policy = readTextFile(home.config) ?? "{}\n";
    const masked = maskPolicy(policy);
    writePrivateFile(path("policy"), masked);
    writePrivateFile(path("grants"), `${JSON.stringify(grants, null, 2)}\n`);

    const names = (await readdir(folder)).sort();
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      createdAt: new Date().toISOString(),
      policyMasked: masked !== policy,
      files: await Promise.all(names.map((each) => describeFile(folder, each))),
    };
    writePrivateFile(path("manifest"), `${JSON.stringify(manifest, null, 2)}\n`);
    // tar compresses on the main thread, so small reads keep each pause short.
    const options = { file, cwd: folder, prefix: name, gzip: true, portable: true, jobs: 1, maxReadSize: 128 * 1024 };
    await createTar(options, [FILES.manifest, ...names]);
  });
}

/** Writes only the decisions, as a new `.csv` in the home's `exports/`. */
export function exportCsv(home: Home, log: EventStore): Promise<Exported> {
  return publish(home, ".csv", async (file) => {
    const reader = await EventStore.open(log.database.path);
    await writeCsv(file, reader.replay("decision")).finally(() => reader.close());
  });
}

/** Exports are never pruned, since one may be the only copy of its events. */
export function exportedBytes(home: Home): number {
  const names = attempt(() => readdirSync(home.exports)) ?? [];
  return names.reduce((sum, name) => sum + (attempt(() => statSync(join(home.exports, name)).size) ?? 0), 0);
}

/** The file appears under its name only when it is whole. `folder` is for `write`'s working files. */
async function publish(
  home: Home,
  extension: string,
  write: (file: string, folder: string, name: string) => Promise<void>,
): Promise<Exported> {
  const name = `tapgate-${fileStamp()}`;
  let draft: string | undefined;
  try {
    makePrivateFolder(home.exports);
    removeExportDrafts(home, Date.now());
    draft = await mkdtemp(join(home.exports, ".draft-"));
    const file = join(draft, "export");
    await write(file, draft, name);
    await chmod(file, PRIVATE_FILE);
    let path = join(home.exports, name + extension);
    for (let copy = 2; existsSync(path); copy++) path = join(home.exports, `${name}-${copy}${extension}`);
    renameSync(file, path);
    return { path, bytes: (await stat(path)).size };
  } catch (error) {
    if (!codeOf(error)?.startsWith("E")) throw error;
    throw new UserError(`Cannot export: ${messageOf(error)}. Check that ${home.exports} is writable and has room.`);
  } finally {
    if (draft) await rm(draft, { recursive: true, force: true });
  }
}

/** `2026-03-01-140509`, in local time. */
export function fileStamp(): string {
  return localTime(Date.now()).replace(" ", "-").replaceAll(":", "");
}

/** Masks each string and comment by itself, so that the file stays valid. */
function maskPolicy(text: string): string {
  const edits: Edit[] = [];
  visit(text, {
    onLiteralValue(value: unknown, offset, length) {
      const masked = typeof value === "string" ? maskWithoutValues(value) : value;
      if (masked !== value) edits.push({ offset, length, content: JSON.stringify(masked) });
    },
    onComment(offset, length) {
      edits.push({ offset, length, content: maskWithoutValues(text.slice(offset, offset + length)) });
    },
  });
  return applyEdits(text, edits);
}

function writeCsv(path: string, decisions: AsyncIterable<Recorded<"decision">>): Promise<void> {
  async function* rows() {
    for await (const decision of decisions) {
      const subjects = decision.subjects.map(({ kind, value }) => `${kind}:${value}`).join(" ");
      yield { kind: "command", ...decision, time: new Date(decision.at).toISOString(), subjects };
    }
  }
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  const csv = stringify({ columns: COLUMNS, header: true, bom: true, quoted_string: true, cast: { string: asText } });
  return pipeline(rows, csv, privateFile(path));
}

function writeJsonLines(path: string, events: AsyncIterable<object>): Promise<void> {
  async function* lines() {
    for await (const event of events) yield `${JSON.stringify(event)}\n`;
  }
  return pipeline(lines, privateFile(path));
}

/** An apostrophe keeps a cell from being a formula. Some spreadsheets trim blanks first, or fold full-width signs. */
function asText(cell: string): string {
  return /^[\s\p{C}=+\-@＝＋－＠]/u.test(cell) ? `'${cell}` : cell;
}

function privateFile(path: string) {
  return createWriteStream(path, { mode: PRIVATE_FILE, highWaterMark: 256 * 1024 });
}
