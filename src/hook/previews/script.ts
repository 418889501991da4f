import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import type { Previewer } from "./previewer.ts";

const MAX_MANIFEST_BYTES = 1024 * 1024;
const MAX_BODY_LENGTH = 300;
const MAX_SCRIPTS = 6;

const QUIET_FLAG = /^(?:-s|--silent|--if-present)$/;
/** Scripts that every package manager runs without `run`. */
const SHORTHANDS = ["start", "stop", "test"];
/** yarn and pnpm take any other word for a script, unless it is a command of their own. */
const OWN_COMMAND =
  /^(?:add|audit|ci|config|create|deploy|dlx|exec|i|init|install|link|pack|publish|remove|up\w*|version)$/;
const RUNS_SCRIPT = /\b(?:npm|pnpm|yarn|bun) run ([\w:.-]+) *(?=$|[;&|)]|-- )/g;

export const previewScript: Previewer = async ({ words = [], cwd, mask }) => {
  const name = scriptName(words);
  if (name === undefined) return [];
  const scripts = await nearestScripts(cwd);

  // The set grows as it is walked, by the scripts that these run in turn.
  const names = new Set<string>();
  const include = (main: string) => {
    if (!scripts.has(main)) return;
    for (const each of [`pre${main}`, main, `post${main}`]) if (scripts.has(each)) names.add(each);
  };
  include(name);
  for (const each of names) for (const [, inner = ""] of scripts.get(each)?.matchAll(RUNS_SCRIPT) ?? []) include(inner);

  const lines = [...names].slice(0, MAX_SCRIPTS).map((each) => {
    const body = scripts.get(each) ?? "";
    return `Script ${each} runs: ${shortened(mask.forCard(body)(body))}`;
  });
  return names.size > MAX_SCRIPTS ? [...lines, `…and ${names.size - MAX_SCRIPTS} more scripts`] : lines;
};

/** Undefined where a flag could pick another package, as `--prefix` and `-w` do. */
function scriptName([program = "", ...args]: string[]): string | undefined {
  const own = args
    .slice(0, args.includes("--") ? args.indexOf("--") : undefined)
    .filter((arg) => !QUIET_FLAG.test(arg));
  const [verb = "", name] = own;
  if (own.some((arg) => arg.startsWith("-"))) return undefined;
  if (verb === "run" || verb === "run-script") return name;
  if (/(?:yarn|pnpm)$/.test(program)) return OWN_COMMAND.test(verb) ? undefined : verb;
  return program.endsWith("npm") && SHORTHANDS.includes(verb) ? verb : undefined;
}

async function nearestScripts(folder: string): Promise<Map<string, string>> {
  const path = join(folder, "package.json");
  const found = await stat(path).catch(() => undefined);
  if (!found) return folder === dirname(folder) ? new Map() : nearestScripts(dirname(folder));
  if (!found.isFile() || found.size > MAX_MANIFEST_BYTES) return new Map();
  const manifest = z.object({ scripts: z.record(z.string(), z.string()) });
  return new Map(Object.entries(manifest.parse(JSON.parse(new TextDecoder().decode(await readFile(path)))).scripts));
}

function shortened(body: string): string {
  const left = body.length - MAX_BODY_LENGTH;
  return left > 0 ? `${body.slice(0, MAX_BODY_LENGTH)}… (${left} more characters)` : body;
}
