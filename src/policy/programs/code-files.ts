import { basename, dirname, relative } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Trust } from "../engine/examined.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import type { Language } from "../languages/language.ts";
import { PYTHON } from "../languages/python.ts";
import { RUBY } from "../languages/ruby.ts";
import { isInTemp } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { changedAmong, textAt, UnprovenCode } from "./unproven-code.ts";

const INTERPRETERS: [RegExp, Language][] = [
  [/\b(python|pypy)[\d.]*\b|\buv run\b|\.py$/, PYTHON],
  [/\b(node|nodejs|tsx|ts-node|bun|deno)\b/, JAVASCRIPT],
  [/\bruby\b/, RUBY],
];
const USUAL_ENTRY = /^(server|app|build|dev)\.\w+$/;

/**
 * Reads a script that is new or changed, or lies in the temp folder, and says whether it was that.
 * The project's tests, builds and dev server are not read, unless this same command writes them.
 */
export function readIfUnproven(call: Call, file: Word, isTest: boolean): boolean {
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
  const path = ["", ...endings]
    .map((ending) => facts.realPath(named + ending))
    .find((each) => facts.kindOf(each) === "file" || earlier.wroteFile(each));
  if (path === undefined || /\/(node_modules|\.?venv|site-packages)\//.test(path)) return false;
  if (facts.projectOf(path) && !earlier.wasWritten(path) && (isTest || isEntryPoint(call, path))) return false;
  if (changedAmong(call, [path]).length === 0) return false;
  new UnprovenCode(call, language, dirname(path)).judgeFile(path);
  return true;
}

/** Inline code in a shell script is the agent's own once that script is new or changed. */
export function trustInShellScript(call: Call, path: string, text: string, trust: Trust): Trust {
  const hasCode = trust.codeRead === "files" && INTERPRETERS.some(([pattern]) => pattern.test(text));
  return hasCode && changedAmong(call, [path]).length > 0 ? { ...trust, codeRead: "all" } : trust;
}

function isEntryPoint({ facts }: Call, path: string): boolean {
  const { dir = "", scripts = {} } = facts.packageAt(dirname(path)) ?? {};
  const words = ["dev", "start", "build"].flatMap((name) => scripts[name]?.split(/\s+(?:\.\/)?/) ?? []);
  return words.includes(relative(dir, path)) || (USUAL_ENTRY.test(basename(path)) && !!facts.git.tracked(path)?.length);
}
