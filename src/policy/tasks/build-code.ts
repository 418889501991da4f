import { dirname } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Trust } from "../engine/examined.ts";
import { exactPattern } from "../engine/patterns.ts";
import { ratingOfName } from "../programs/task-names.ts";
import { runTasks } from "./run.ts";
import { filesUpFrom, readTaskFile, type Task, UNKNOWN_TEXT, withNeeds } from "./task.ts";

// Tasks that are written in a programming language. Only the commands that their text spells out are found.

export interface BuildLanguage {
  /** Its main files, of which the nearest is used. */
  files: string;
  /** Further files, in the main file's folder and two levels beneath. */
  parts?: RegExp;
  /** A line that starts a task or function, whose name is the first group that matched. */
  defines: RegExp[];
  /** A line that adds to a task. The tool's own tasks are taken to run always, unless their name is alarming. */
  extends?: RegExp;
}

export const RAKE: BuildLanguage = {
  files: "Rakefile rakefile Rakefile.rb",
  parts: /\.rake$/,
  defines: [/^(?:(?:multi)?task|file|def)[ (]+(?:self\.)?[:"']?([\w:./-]*\w)/, /^Rake::Task\[[:"']([\w:]+).*enhance/],
};
export const GRADLE: BuildLanguage = {
  files: "settings.gradle settings.gradle.kts build.gradle build.gradle.kts",
  parts: /\.gradle(\.kts)?$/,
  defines: [
    /^(?:task|(?:tasks\.)?(?:register|create)(?:<.*?>)?)[ (]+["']?([\w-]+)/,
    /^val (\w+).* by tasks\.(?:registering|creating)/,
    /^(?:private )?(?:def|fun|void) (\w+) ?\(/,
  ],
  extends: /^(?:tasks\.(?:named|getByName)(?:<.*?>)?\(["']|tasks\.)?(\w+)(?:["']|\.(?:depends|finalized|do)| \{)/,
};
export const MAGE: BuildLanguage = { files: "magefile.go mage.go", defines: [/^func (?:\(.*?\) )?(\w+)/] };
export const NOX: BuildLanguage = { files: "noxfile.py", defines: [/^def (\w+)/] };
export const SBT: BuildLanguage = { files: "build.sbt build.sc build.mill", defines: [/^(?:def (\w+)|(\w+) :=)/] };

const ALWAYS = "";
const AS_CHECK: Trust = { lenient: true, isCheck: true, codeRead: "none", unlessHarmless: [] };
const NOT_BUILD_CODE = /^(\.|(node_modules|vendor|build|src|app|tmp|log)$)/;
const TEXT = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;
const STARTS = "sh|system|exec|spawn|popen\\d?|capture\\de?|commandLine|Process|ProcessBuilder|Command|[Rr]un|RunV";
const LIST = `(?:${TEXT.source})(?:\\s*,\\s*(?:${TEXT.source}|[\\w.]+(?=\\s*[,)\\]\\n]))){0,40}`;
const COMMANDS = [
  `\\b(?:${STARTS})[\\s(=[]+(?:(?:listOf|Seq)\\()?(${LIST})`,
  `(${LIST})[\\])]?\\s*(?:\\.execute\\(|\\.?!(?!=))`,
].map((form) => new RegExp(form, "g"));
const INTERPOLATION = /[#$]\{[^}]*\}/g;

/**
 * Judges the commands that these tasks spell out, or else all tasks, with all that they mention.
 * A check may run anything but a hazard.
 */
export function runBuildCode(call: Call, language: BuildLanguage, names?: string[]): void {
  const [main] = filesUpFrom(call.realCwd, language.files, call.facts);
  if (main === undefined) return;
  const files = new Set([main, ...(language.parts ? partsIn(dirname(main), language.parts, call) : [])]);
  const tasks = [...files].flatMap((file) => tasksIn(file, readTaskFile(file, call.facts) ?? "", language));
  const defined = new Set(tasks.filter(({ isDefinition }) => isDefinition).map(({ name }) => name));
  const byName = new Map<string, Task[]>();
  for (const task of tasks) {
    const name = defined.has(task.name) || typeof ratingOfName(task.name) === "object" ? keyOf(task.name) : ALWAYS;
    byName.set(name, [...(byName.get(name) ?? []), task]);
  }
  const find = (name: string) =>
    (byName.get(name) ?? []).map((task) => ({ ...task, needs: task.needs.filter((need) => byName.has(need)) }));
  const reached = [ALWAYS, ...(names ?? [...defined]).map(keyOf)].flatMap((name) => withNeeds(name, find));
  const running = new Map(reached.filter(({ commands }) => commands.length > 0).map((task) => [task.commands, task]));
  runTasks(call, [...running.values()], AS_CHECK);
}

/** The commands that Maven's exec plugin runs on the way to a check. */
export function runMavenExecutions(call: Call): void {
  const [file = ""] = filesUpFrom(call.realCwd, "pom.xml", call.facts);
  const pom = call.facts.readText(file)?.replace(/<!--[\s\S]*?(-->|$)|<profiles>[\s\S]*?(<\/profiles>|$)/g, "") ?? "";
  const commands = pom
    .split("<execution>")
    .slice(1)
    .flatMap((rest) => {
      const [execution = ""] = rest.split("</execution>", 1);
      if (!execution.includes("<executable>") || /<phase>(install|deploy|site)/.test(execution)) return [];
      const words = [...execution.matchAll(/<(?:executable|argument|commandlineArgs)>([^<]*)/g)];
      return words
        .map(([, word]) => word)
        .join(" ")
        .replace(INTERPOLATION, () => UNKNOWN_TEXT);
    });
  if (commands.length > 0) runTasks(call, [{ name: ALWAYS, file, cwd: dirname(file), commands, needs: [] }], AS_CHECK);
}

/** Without its namespace or module, which errs towards finding a task. */
function keyOf(name: string): string {
  return name.replace(/.*:/, "").toLowerCase();
}

function partsIn(dir: string, names: RegExp, call: Call, depth = 2): string[] {
  return call.facts.list(dir).flatMap(({ name, kind }) => {
    const path = `${dir}/${name}`;
    if (kind !== "folder") return names.test(name) ? path : [];
    const isModule = name === "app" && call.facts.list(path).some((entry) => names.test(entry.name));
    return depth > 0 && (isModule || !NOT_BUILD_CODE.test(name)) ? partsIn(path, names, call, depth - 1) : [];
  });
}

/** A task reaches as far as its lines are indented. What stands in none runs always. */
function tasksIn(file: string, text: string, language: BuildLanguage): (Task & { isDefinition: boolean })[] {
  const top = { name: ALWAYS, indent: -1, isDefinition: false, lines: [] as string[] };
  const blocks = [top];
  const open = [top];
  for (const line of text.replace(/(^|\n)[ \t]*\/\*[\s\S]*?(\*\/|$)/g, "\n").split(/\r?\n/)) {
    const code = line.trim();
    if (/^(#|\/\/|(desc|description|group)\b|$)/.test(code)) continue;
    const indent = line.search(/\S/);
    while (indent <= (open.at(-1) ?? top).indent && !/^[)\]]/.test(code)) open.pop();
    const outer = open.at(-1) ?? top;
    const defines = language.defines.map((form) => form.exec(code)).find(Boolean);
    const name = (defines ?? (outer.isDefinition ? undefined : language.extends?.exec(code)))?.slice(1).find(Boolean);
    const isBlock = name !== undefined && (defines || outer === top || outer.name === "tasks");
    const block = isBlock ? { name, indent, isDefinition: Boolean(defines), lines: [] } : outer;
    if (isBlock) for (const list of [blocks, open]) list.push(block);
    block.lines.push(code);
  }
  return blocks.map(({ name, isDefinition, lines }) => {
    const code = lines.join("\n");
    // A sentence or a command that holds a task's name does not run that task.
    const mentions = code.replace(COMMANDS[0] as RegExp, "").replace(TEXT, (each) => (/\s/.test(each) ? "" : each));
    const needs = [...new Set(mentions.toLowerCase().match(/[\w-]+/g))];
    return { name, isDefinition, file, cwd: dirname(file), commands: commandsIn(code), needs };
  });
}

function commandsIn(written: string): string[] {
  const code = written
    .replace(/%w[[(]([^\])]*)[\])]/g, (_, words: string) => JSON.stringify(words.split(/\s+/)))
    .replace(/\bexecutable[ (=]+(["'].*?["'])\)?[\s;]*args[\s(=[]+(?:listOf\()?/g, "exec $1, ")
    .replace(/\b(?:rm_rf?|remove_dir)[ (]+(?=["'])/g, "exec 'rm', '-r', ");
  const lists = COMMANDS.flatMap((form) => [...code.matchAll(form)]).map(([, list = ""]) => {
    const items = list.match(new RegExp(`${TEXT.source}|[\\w.]+`, "g")) ?? [];
    const words = items.map((item) => (/^["']/.test(item) ? item.slice(1, -1).replace(/\\(.)/g, "$1") : UNKNOWN_TEXT));
    if (words.length === 1 || words[0]?.includes(" ")) return words[0] ?? "";
    return words.map((word) => (/[#$]\{|^\$/.test(word) ? `"${word}"` : exactPattern([word]))).join(" ");
  });
  const shellText = [...code.matchAll(/`([^`\n]+)`|%x\(([^)]+)\)|\b(?:sh|system)[ (]<<[~-]?(\w+)\)?\n([\s\S]*?)\n\3/g)];
  const commands = [...lists, ...shellText.map(([, ticks, percent, , heredoc]) => ticks ?? percent ?? heredoc ?? "")];
  return commands.map((command) => command.replace(INTERPOLATION, () => UNKNOWN_TEXT));
}
