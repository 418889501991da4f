import { basename, dirname } from "node:path";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import type { Call } from "../call.ts";
import type { Level } from "../program.ts";
import { brief } from "../wording.ts";
import { judgeTapgate } from "./forbidden.ts";
import { effectOfName } from "./task-names.ts";

/** A file that is run as a program. The project's own are ordinary work, unless a name says otherwise. */
export function runProjectFile(call: Call, file: Word, args: Word[], level?: Level): void {
  const path = call.pathOf(file);
  if (isTapgate(path, file, call)) {
    judgeTapgate(call.with({ name: "tapgate", args }));
  }
  const project = isLiteral(file) ? call.facts.projectOf(path) : undefined;
  // Installed packages are not the project's own scripts.
  if (
    project === undefined ||
    (!level && /\/(node_modules|\.?venv|site-packages)\//.test(path.slice(project.length)))
  ) {
    call.add({ rule: "runs-code", reason: `It runs ${brief(file)}, which is not one of the project's scripts.` });
    for (const word of [file, ...args]) call.touch(word, "mention");
    return;
  }
  const script = call.with({ name: file.value });
  const named = effectOfName(path.slice(project.length));
  const isTest = /^(run[_-]?)?tests?([_.-]|$)|[_.-](test|spec)\.\w+$/.test(basename(path));
  script.has(level ?? (typeof named === "object" ? named : isTest ? "check" : "work"));
  call.report.executes.push(path);
  if (!level) call.touch(file, "use");
  passToScript(script, args);
}

/** Arguments for code that tapgate cannot read: its paths must lie in the project, and its verbs be harmless. */
export function passToScript(call: Call, args: Word[]): void {
  call.report.stem = undefined;
  for (const word of args) {
    call.touch(word, "use");
    const named = /^[\w:=-]+$/.test(word.value) ? effectOfName(word.value) : undefined;
    if (typeof named === "object") call.has(named, word.value);
    if (/:\/\/(?!(localhost|127\.0\.0\.1)([:/]|$))/.test(word.value)) call.raise("network", `is given ${brief(word)}`);
  }
}

function isTapgate(path: string, file: Word, call: Call): boolean {
  if (/(^|\/)tapgate(\/dist\/cli(\.js)?)?$/.test(file.value) && file.value.includes("/")) return true;
  return (
    /\/(dist\/cli(\.js)?|src\/cli\/main\.ts)$/.test(path) && call.facts.packageAt(dirname(path))?.name === "tapgate"
  );
}
