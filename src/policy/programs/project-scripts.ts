import { basename, dirname } from "node:path";
import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Call } from "../engine/call.ts";
import { changes, destroys, type Hazard, type Level, type Rating } from "../engine/program.ts";
import { hazardOfVerbs, losesData, losesFiles } from "../engine/verbs.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { runTasks, trustIn } from "../tasks/run.ts";
import { isShellScript } from "../tasks/shell-script.ts";
import { brief, isListed } from "../wording.ts";
import { readIfUnproven } from "./code-files.ts";
import { judgeTapgate } from "./forbidden.ts";
import { namesCheck, ratingOfName } from "./task-names.ts";

/** What is handed to these is read as shell text, whatever its first line says. */
const SHELLS = "bash sh zsh dash ksh ash source .";
/** These live in the project, but are a framework's door to its servers and data. */
const FRAMEWORK_TOOL = /(^|\/)(artisan|ace|yii|spark|craft|drush|occ)$/;
const FRAMEWORK_BINSTUBS = "console kamal cap mina magento cake doctrine phinx hanami wp thrust importmap sidekiq";
const TEST_FILE = /^test_\w+\.py$|[_.-](test|spec)\.(?!sh$)\w+$/;

/** A file that is run as a program. The project's own are ordinary work, unless their name or text says otherwise. */
export function runProjectFile(call: Call, file: Word, args: Word[], level?: Level): void {
  const path = call.pathOf(file);
  if (isTapgate(path, file, call)) {
    judgeTapgate(call.with({ name: "tapgate", args }));
  }
  const ownName = isLiteral(file) ? nameInProject(path, call) : undefined;
  const byName = effectOfFile(ownName ?? basename(path));
  if (!level && !isFrameworkTool(path, call) && readIfUnproven(call, file, byName === "check")) {
    const script = call.with({ name: file.value });
    if (typeof byName === "object") script.has(byName);
    call.touch(file, "mention");
    passToScript(script, args);
    return;
  }
  // Installed packages are not the project's own scripts.
  if (ownName === undefined || (!level && /\/(node_modules|\.?venv|site-packages)\//.test(ownName))) {
    call.add({ rule: "runs-code", reason: `It runs ${brief(file)}, which is not one of the project's scripts.` });
    for (const word of [file, ...args]) call.touch(word, "mention");
    const hazard = call.script === undefined ? undefined : hazardOfVerbs(basename(file.value), args);
    if (hazard) call.has(hazard);
    return;
  }
  const script = call.with({ name: file.value });
  const rating = level ?? byName;
  const text = level ? undefined : shellText(call, file, path);
  if (text === undefined) script.has(rating);
  else {
    const isCheck = typeof rating === "object" ? isNamedTest(basename(path)) : rating === "check";
    script.has(isCheck ? "check" : "work");
    const task = { name: path, file: path, cwd: call.cwd, commands: [text], needs: [] };
    runTasks(script, [task], trustIn(script, file.value, "work", rating), [file, ...positional(args)]);
  }
  call.executes(path);
  if (!level) call.touch(file, "use");
  if (!level && isFrameworkTool(path, call)) script.has(changes("can change the application's servers or data"));
  // To a build, `--release` is only a mode.
  passToScript(script, namesCheck(basename(path)) ? args.filter(({ value }) => value !== "--release") : args);
}

/** Arguments for code that tapgate cannot read: its paths must lie in the project, and its verbs be harmless. */
export function passToScript(call: Call, args: Word[]): void {
  call.setStem(undefined);
  const script = call.with({ args });
  for (const [at, word] of args.entries()) {
    // Code that was read may be handed a file in the temp folder, as it may name one.
    const isRead = call.outcome.concerns.some(({ rule }) => rule === "unproven-code");
    script.touch(word, isRead && call.isInTemp(word) ? "mention" : "use");
    // A wrapper of `dotnet ef` is told `database update`, and neither word alarms by itself.
    const onDatabase = args[at - 1]?.value === "database" ? ratingOfName(`database ${word.value}`) : undefined;
    if (typeof onDatabase === "object") call.has(onDatabase, `database ${word.value}`);
    if (/^--(no|skip|without)-[\w-]+$/.test(word.value)) continue;
    const named = /^[\w:=-]+$/.test(word.value) ? ratingOfName(word.value) : hazardOfText(word.value);
    if (typeof named === "object") call.has(named, word.value);
    const [, ...addresses] = word.value.split("://");
    if (!addresses.every(isLoopbackUrl)) call.raise("network", `is given ${brief(word)}`);
  }
  const fed = call.input && hazardOfText(call.input.value);
  if (fed) call.has(fed);
}

/** A statement or command that a script may pass on to a database or a shell. */
function hazardOfText(text: string): Hazard | undefined {
  return losesFiles(text) || losesData(text) ? destroys("is text that deletes or overwrites data") : undefined;
}

/** Its path from the project's root. What this command built from the project counts as the project's, too. */
function nameInProject(path: string, call: Call): string | undefined {
  const project = call.facts.projectOf(path);
  if (project !== undefined) return path.slice(project.length);
  return call.isFreshBuild(path) ? `/${basename(path)}` : undefined;
}

function isFrameworkTool(path: string, { facts }: Call): boolean {
  if (FRAMEWORK_TOOL.test(path)) return true;
  if (basename(dirname(path)) !== "bin") return false;
  return isListed(basename(path), FRAMEWORK_BINSTUBS) || /\bGem\.bin_path\(/.test(facts.readText(path) ?? "");
}

function effectOfFile(name: string): Rating {
  if (TEST_FILE.test(basename(name))) return "check";
  const named = ratingOfName(name);
  if (typeof named === "object") return named;
  return isNamedTest(basename(name)) ? "check" : "work";
}

function isNamedTest(name: string): boolean {
  return /^(run[_-]?)?tests?([_.-]|$)|[_.-](test|spec)\.\w+$/.test(name);
}

/** The file's text, where a shell will read it and it has more than comments. */
function shellText(call: Call, file: Word, path: string): string | undefined {
  const isGivenToShell = isListed(call.name, SHELLS);
  const text = isGivenToShell || call.name === file.value ? call.facts.readText(path) : undefined;
  if (text === undefined || !/^[ \t]*[^#\s]/m.test(text) || !(isGivenToShell || isShellScript(text))) return undefined;
  return text.replaceAll("\r\n", "\n").replace(/\$\{BASH_SOURCE(\[0\])?(:-\$0)?\}|\$BASH_SOURCE\b/g, () => "$0");
}

/** After a word that may become several, the positions are not known. */
function positional(args: Word[]): Word[] {
  const end = args.findIndex(({ splits, glob }) => splits || glob);
  return end < 0 ? args : args.slice(0, end);
}

function isTapgate(path: string, file: Word, call: Call): boolean {
  if (/(^|\/)tapgate(\/dist\/cli(\.js)?)?$/.test(file.value) && file.value.includes("/")) return true;
  return (
    /\/(dist\/cli(\.js)?|src\/cli\/main\.ts)$/.test(path) && call.facts.packageAt(dirname(path))?.name === "tapgate"
  );
}
