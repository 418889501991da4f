import { basename, dirname, relative } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Trust } from "../engine/examined.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import type { Language } from "../languages/language.ts";
import { PYTHON } from "../languages/python.ts";
import { IMPORTED_IN_TURN } from "../languages/python-proof.ts";
import { RUBY } from "../languages/ruby.ts";
import { isInTemp } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import type { Task } from "../tasks/task.ts";
import { isListed } from "../wording.ts";
import { changedAmong, changedBehind, isFile, searchedFrom, textAt } from "./changed-code.ts";
import { UnprovenCode } from "./unproven-code.ts";

const INTERPRETERS: [RegExp, Language][] = [
  [/\b(python|pypy)[\d.]*\b|\buv run\b|\.py$/, PYTHON],
  [/\b(node|nodejs|tsx|ts-node|bun|deno)\b/, JAVASCRIPT],
  [/\bruby\b/, RUBY],
];
const TEST_FOLDER = /\/(tests?|specs?|__tests__|e2e)\//;
const TEST_LIBRARY = /\b(unittest|pytest|node:test|bun:test|Deno\.test|vitest|jest|minitest|rspec|test_helper)\b/;
const USUAL_ENTRY = /^(server|app|build|dev)\.\w+$/;

/**
 * Reads what is new or changed of a script and its modules, or lies in the temp folder, and says whether any was.
 * The project's tests, builds and dev server are not read, unless this same command writes them.
 */
export function readIfUnproven(call: Call, file: Word, isNamedTest: boolean): boolean {
  const { facts, earlier } = call;
  const named = call.pathOf(file);
  if (call.codeRead === "none" || !isLiteral(file) || !(facts.projectOf(named) || isInTemp(named, facts))) return false;
  const isStartedItself = call.name === file.value;
  const startedBy = isStartedItself ? /^#!.*/m.exec(textAt(call, named) ?? "")?.[0] : call.name;
  const language = [startedBy, isStartedItself ? "" : named]
    .map((text) => INTERPRETERS.find(([pattern]) => pattern.test(text ?? ""))?.[1])
    .find(Boolean);
  if (!language) return false;

  const endings = language === PYTHON ? [".py", "/__main__.py"] : [".js", ".ts", "/index.js", "/index.ts"];
  const path = ["", ...endings].map((ending) => facts.realPath(named + ending)).find((each) => isFile(call, each));
  if (path === undefined || /\/(node_modules|\.?venv|site-packages)\//.test(path)) return false;
  const isKnown = facts.projectOf(path) && !earlier.wasWritten(path);
  if (isKnown && ((isNamedTest && isTest(call, path)) || isEntryPoint(call, path))) return false;

  const folder = dirname(path);
  const loaded = [path, ...(language === PYTHON ? loadedByPython(call, folder, path !== facts.realPath(named)) : [])];
  const followed = new Set<string>();
  const changed = changedBehind(call, language, loaded, searchedFrom(call, folder), followed);
  const code = changed.length > 0 ? new UnprovenCode(call, language, folder, followed) : undefined;
  for (const each of changed) code?.judgeFile(each, each !== path);
  return code !== undefined;
}

/** The files in a folder that stand in for Python's own modules, and with `-m`, those of the packages above it. */
function loadedByPython(call: Call, folder: string, isModule = false): string[] {
  const shadows = call.facts
    .list(folder)
    .filter(({ name }) => name.endsWith(".py") && isListed(name.slice(0, -3), IMPORTED_IN_TURN));
  if (!isModule || folder === call.realCwd || folder === "/") return shadows.map(({ name }) => `${folder}/${name}`);
  return [`${folder}/__init__.py`, ...loadedByPython(call, dirname(folder), true)].filter((path) => isFile(call, path));
}

/** Agents also give such names to their scratch scripts. */
function isTest({ facts }: Call, path: string): boolean {
  const inProject = path.slice(facts.projectOf(path)?.length);
  return (
    TEST_FOLDER.test(inProject) || TEST_LIBRARY.test(facts.readText(path) ?? "") || !!facts.git.tracked(path)?.length
  );
}

/**
 * Inline code in a shell script or task is the agent's own once that file is new or changed.
 * There, only the usual names keep the scripts that a check starts from being read.
 */
export function trustInTask(call: Call, { name, file, commands }: Task, trust: Trust): Trust {
  const isUsual = trust.codeRead === "none" && isListed(name, "test build dev start check lint all");
  const hasCode = INTERPRETERS.some(([pattern]) => commands.some((text) => pattern.test(text)));
  if (call.codeRead === "none" || isUsual || !hasCode || changedAmong(call, [file]).length === 0) return trust;
  return { ...trust, codeRead: trust.codeRead === "none" ? "files" : "all" };
}

function isEntryPoint({ facts }: Call, path: string): boolean {
  const { dir = "", scripts = {} } = facts.packageAt(dirname(path)) ?? {};
  const words = ["dev", "start", "build"].flatMap((name) => scripts[name]?.split(/\s+(?:\.\/)?/) ?? []);
  return words.includes(relative(dir, path)) || (USUAL_ENTRY.test(basename(path)) && !!facts.git.tracked(path)?.length);
}
