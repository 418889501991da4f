import { join } from "node:path";
import * as z from "zod/mini";
import { writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";

/** What install wrote to one settings file. Kept in the home, where the agent cannot change it. */
export interface Install {
  /** The agent, as `--host` names it. */
  host: string;
  /** The entries that decide, by event. */
  entries: Record<string, unknown>;
}

const pathIn = (homeDir: string) => join(homeDir, "installs.json");

/** By the path of the settings file. */
export function readInstalls(homeDir: string): Record<string, Install> {
  const install = z.object({ host: z.string(), entries: z.record(z.string(), z.unknown()) });
  return readJsonFile(pathIn(homeDir), z.record(z.string(), install)) ?? {};
}

/** Undefined forgets the file. */
export function noteInstall(homeDir: string, file: string, install: Install | undefined): void {
  const installs = readInstalls(homeDir);
  if (install || file in installs) writePrivateFile(pathIn(homeDir), JSON.stringify({ ...installs, [file]: install }));
}
