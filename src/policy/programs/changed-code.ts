// Which of a project's code is the agent's: what differs from the last commit.
import { basename, dirname } from "node:path";
import { attempt } from "../../base/errors.ts";
import type { Call } from "../engine/call.ts";
import { Code } from "../languages/code.ts";
import type { Import, Language } from "../languages/language.ts";
import { isBuildOutput } from "../paths/build-output.ts";

/** Committed modules are only searched for their imports, nearest first. */
const MAX_FOLLOWED = { files: 100, length: 200_000 };

/** The changed ones among these modules and all that they import in turn, other than those that were `seen` before. */
export function changedBehind(
  call: Call,
  language: Language,
  paths: string[],
  searched: string[],
  seen: Set<string>,
): string[] {
  const reached = new Set(paths.filter((path) => !seen.has(path)));
  let room = MAX_FOLLOWED.length;
  for (const path of reached) {
    const text = textAt(call, path) ?? "";
    room -= text.length;
    if (room < 0 || seen.size + reached.size > MAX_FOLLOWED.files) break;
    for (const found of attempt(() => new Code(text, language).imports) ?? []) {
      for (const module of modulesOf(call, language, found, dirname(path), searched))
        if (!seen.has(module)) reached.add(module);
    }
  }
  for (const path of reached) seen.add(path);
  return changedAmong(call, [...reached]);
}

/** The files of code that an import loads from the project or the temp folder. */
export function modulesOf(call: Call, language: Language, found: Import, folder: string, searched: string[]): string[] {
  return [...new Set(language.filesOf(found, folder, searched))]
    .map((value) => call.pathOf({ value }))
    .filter((path) => !/\.(json|css|svg)$|\/node_modules\//.test(path) && isFile(call, path));
}

/** Where a script in this folder may find modules by name. */
export function searchedFrom({ facts, realCwd }: Call, folder: string): string[] {
  const project = facts.projectOf(realCwd);
  return [folder, realCwd, ...(project ? [project, `${project}/src`, `${project}/lib`] : [])];
}

export function isFile({ facts, earlier }: Call, path: string): boolean {
  return facts.kindOf(path) === "file" || earlier.wroteFile(path);
}

/** What a file may hold when it runs: what it holds now, and what this command writes to it first. */
export function textAt({ facts, earlier }: Call, path: string): string | undefined {
  const now = facts.exists(path) ? facts.readText(path) : "";
  const written = earlier.textWrittenTo(path);
  if (now === undefined || written === undefined) return undefined;
  return now && written ? `${now}\n${written}` : now + written;
}

/** Those that are neither as the last commit has them nor built from the project. */
export function changedAmong({ facts, earlier }: Call, paths: string[]): string[] {
  const isNew = (path: string) => earlier.wasWritten(path) || !facts.projectOf(path);
  const others = [...new Set(paths)].filter((path) => !isNew(path));
  const unlikeCommit = (some: string[]): string[] => {
    if (some.length === 0 || facts.git.canRestore(some)) return [];
    // Each question starts git, so the list is halved rather than walked.
    const half = some.length >> 1;
    return half === 0 ? some : [some.slice(0, half), some.slice(half)].flatMap(unlikeCommit);
  };
  // git ignores a scratch folder as it does a build's.
  const isBuilt = (path: string) =>
    /\.[cm]?js$/.test(path) && !/^\.?te?mp$/.test(basename(dirname(path))) && isBuildOutput(path, facts);
  return [...paths.filter(isNew), ...unlikeCommit(others).filter((path) => !isBuilt(path))];
}
