import { lstat, opendir, readdir } from "node:fs/promises";
import { basename, dirname, isAbsolute } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import { writtenCommands } from "../../policy/shell/spans.ts";
import type { Previewer } from "./previewer.ts";

/** One star in the last name of a path, as in `logs/*.txt`. */
const SIMPLE_GLOB = /^[\w./-]*\*[\w.-]*$/;

export const previewRemoval: Previewer = async ({ words, text, cwd, signal }) => {
  const args = (words ?? (await expandedWords(text, cwd))).slice(1);
  const endOfFlags = args.includes("--") ? args.indexOf("--") : args.length;
  const isFlag = (arg: string, index: number) => index <= endOfFlags && /^-./.test(arg);
  const recursive = args.filter(isFlag).some((flag) => /^-[a-zA-Z]*[rR]|^--r/.test(flag));
  const targets = new Set(args.filter((arg, index) => arg && !isFlag(arg, index)).map((arg) => from(cwd, arg)));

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

/** Throws where a word is neither fixed nor a simple glob: a count of only some targets would mislead. */
async function expandedWords(source: string, cwd: string): Promise<string[]> {
  const expanded: string[][] = [];
  for (const { text, value } of writtenCommands(source)[0]?.words ?? []) {
    if (value === undefined && !SIMPLE_GLOB.test(text)) throw new Error(`${text} is known only when it runs`);
    expanded.push(value === undefined ? await matches(text, cwd) : [value]);
  }
  return expanded.flat();
}

async function matches(glob: string, cwd: string): Promise<string[]> {
  const [head = "", tail = ""] = basename(glob).split("*");
  const folder = from(cwd, dirname(glob));
  const fits = (name: string) => name.startsWith(head) && name.slice(head.length).endsWith(tail);
  const names = (await readdir(folder).catch(missing)) ?? [];
  return names
    .filter((name) => fits(name) && (head !== "" || !name.startsWith(".")))
    .map((name) => `${folder}/${name}`);
}

/** Unlike `resolve`, keeps a last slash and `..`, which lead through links. */
function from(cwd: string, path: string): string {
  return isAbsolute(path) ? path : `${cwd}/${path}`;
}

function missing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
}
