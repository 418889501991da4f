import type { Call } from "../engine/call.ts";
import { isLiteral, type Value } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { ratingOfName } from "./task-names.ts";

// One-liners that only ask where a package is, or which version it has.

const MAX_LENGTH = 1000;
const PYTHON_IMPORT = /^(?:from ([\w.]+) )?import ([\w.]+(?:, ?[\w.]+)*)$/;
const PYTHON_PRINT = /^print\((?:(?:"[\w :!.-]*"|'[\w :!.-]*'|[a-z][\w]*\.__(?:version|file)__)(?:, ?|(?=\))))+\)$/i;
const NODE_FIELD = /^require\((["'])([\w@./-]*package\.json)\1\)\.(?:name|version|scripts|engines|\w*[dD]ependencies)$/;
const NODE_FACT = /^(?:process\.(?:version|versions|platform|arch)|require\.resolve\((["'])[\w@./-]+\1\))$/;

/** Judges `import a; print(a.__version__)` and its kin, and says whether the code was that. */
export function judgePythonProbe(call: Call, code: Value): boolean {
  if (!isLiteral(code) || code.value.length > MAX_LENGTH || !/\.__(version|file)__/.test(code.value)) return false;
  const statements = code.value.trim().split(/ *[;\n] */);
  const imports = statements.filter((statement) => !PYTHON_PRINT.test(statement)).map(modulesIn);
  if (!imports.every((modules) => modules !== undefined)) return false;

  for (const module of imports.flat()) {
    const path = `${call.realCwd}/${module.replaceAll(".", "/")}`;
    call.executes(`${path}.py`, `${path}/__init__.py`);
    // Importing one of the project's files runs it, as if it were a script.
    const isOwn = call.facts.exists(`${path}.py`);
    const named = ratingOfName(module);
    if (isOwn && typeof named === "object") call.has(named, module);
    else call.raiseRoutine(isOwn ? "project-work" : "project-check", `imports ${brief(module)}`);
  }
  return true;
}

/** Each module that a statement may load, with the packages above it. */
function modulesIn(statement: string): string[] | undefined {
  const [, from, list] = PYTHON_IMPORT.exec(statement) ?? [];
  const names = list?.split(/, ?/).map((name) => (from ? `${from}.${name}` : name));
  // A package's `__main__` is a program, and `antigravity` opens a browser.
  if (!names || names.some((name) => /__|^\.|\.\.|^antigravity|^idlelib/.test(name))) return undefined;
  return names.flatMap((name) => name.split(".").map((_, at, parts) => parts.slice(0, at + 1).join(".")));
}

/** Judges `require("./package.json").version` and its kin, and says whether the code was that. */
export function judgeNodeProbe(call: Call, code: Value): boolean {
  if (!isLiteral(code) || code.value.length > MAX_LENGTH) return false;
  const text = code.value.trim().replace(/;$/, "");
  const printed = /^console\.log\((.*)\)$/.exec(text)?.[1] ?? text;
  const manifest = NODE_FIELD.exec(printed)?.[2];
  if (manifest === undefined && !NODE_FACT.test(printed)) return false;
  // Where the file is missing, Node tries its name with `.js`, and runs that.
  if (manifest !== undefined) {
    call.touch({ value: manifest }, "use");
    call.executes(call.pathOf({ value: `${manifest}.js` }));
  }
  call.raiseRoutine("project-check", "looks up a package");
  return true;
}
