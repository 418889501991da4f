import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { extract, type ReadEntry } from "tar";
import { readJsonFile } from "../../base/config/json-file.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import { FORMAT_VERSION } from "../../store/migrations.ts";
import { describeFile, FILES, type Manifest, manifestSchema } from "./manifest.ts";

/** Unpacks an export into an empty folder, and checks every file against the manifest. */
export async function unpack(archive: string, folder: string): Promise<Manifest> {
  const refusal = (cause: string) => new UserError(`Cannot restore ${archive}: ${cause}. Nothing was changed.`);
  let stranger: string | undefined;

  function isExpected({ path, type }: ReadEntry): boolean {
    if (type === "Directory") return false;
    const plain = type === "File" && !path.startsWith("/") && !path.split("/").includes("..");
    if (plain && Object.values(FILES).includes(basename(path))) return true;
    stranger ??= path;
    return false;
  }

  await extract({
    file: archive,
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (_, entry) => "path" in entry && isExpected(entry),
    // Only the last part of a name is used, so the archive has no say in where a file lands.
    onReadEntry: (entry) => {
      entry.path = basename(entry.path);
    },
  }).catch((error: unknown) => {
    const unwritten = error instanceof Error && "syscall" in error && error.syscall === "write";
    const cause = unwritten ? "the disk has no room to unpack it" : "it cannot be read as a .tar.gz";
    throw refusal(`${cause} (${messageOf(error)})`);
  });

  const manifest = readJsonFile(join(folder, FILES.manifest), manifestSchema);
  if (!manifest) throw refusal(`it has no ${FILES.manifest}, so it is not a tapgate export`);
  if (manifest.formatVersion > FORMAT_VERSION) throw refusal("a newer tapgate made it; upgrade tapgate first");
  if (stranger !== undefined) throw refusal(`it holds "${visibleLine(stranger, 200)}", which no export does`);

  const present = (await readdir(folder)).filter((name) => name !== FILES.manifest);
  for (const name of present) {
    const listed = manifest.files.find(({ path }) => path === name);
    const { sha256, bytes } = await describeFile(folder, name);
    if (listed?.sha256 !== sha256 || listed.bytes !== bytes) throw refusal(`${name} does not match its checksum`);
  }
  const missing = Object.values(FILES).find((name) => !existsSync(join(folder, name)));
  if (missing) throw refusal(`${missing} is missing from it`);
  return manifest;
}
