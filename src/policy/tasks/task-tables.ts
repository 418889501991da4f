import { dirname, relative, resolve } from "node:path";
import { exactPattern } from "../engine/patterns.ts";
import type { Facts } from "../facts/facts.ts";
import { couldMatch, filesBeneath } from "../paths/globs.ts";
import { readDataFile, stringsIn, stringsUnder, type Table, tableIn } from "./data-file.ts";
import {
  type FindTasks,
  filesUpFrom,
  foldersUpFrom,
  type Task,
  TEMPLATE,
  TooLargeError,
  UNKNOWN_TEXT,
} from "./task.ts";

// The task runners whose tasks are a table in a JSON, TOML or YAML file.

const MISE_FILES = "mise.local.toml .mise.local.toml mise.toml .mise.toml .mise/config.toml .config/mise/config.toml";
const MISE_FOLDERS = "mise-tasks .mise-tasks .mise/tasks .config/mise/tasks mise/tasks";
const TASKFILES = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml";
const MAX_COMPARED_CHARACTERS = 10_000_000;
const PYTHON_TABLES = {
  pdm: "tool pdm scripts",
  poe: "tool poe tasks",
  rye: "tool rye scripts",
  hatch: "tool hatch envs default scripts",
  pixi: "tool pixi tasks",
};

type Definition = Pick<Task, "commands" | "needs"> & { dir?: string; aliases?: string[] };
type NamedTask = Task & { aliases: string[] };

export function composerScripts(cwd: string, facts: Facts): FindTasks {
  const [file] = filesUpFrom(cwd, "composer.json", facts);
  const scripts = file === undefined ? {} : tableIn(readDataFile(file, facts), "scripts");
  return finder(
    tasksIn(file, scripts, (script) => {
      const lines = stringsIn(script).filter((line) => !line.startsWith("@putenv "));
      const isReference = (line: string) => /^@(?!(php|composer) )/.test(line);
      return {
        commands: lines.filter((line) => !isReference(line)).map((line) => line.replace(/^@/, "")),
        needs: lines.filter(isReference).map((line) => firstWord(line.slice(1))),
      };
    }),
  );
}

export function denoTasks(cwd: string, facts: Facts): FindTasks {
  const tasks = filesUpFrom(cwd, "deno.json deno.jsonc package.json", facts).flatMap((file) => {
    const table = tableIn(readDataFile(file, facts), file.endsWith("package.json") ? "scripts" : "tasks");
    return tasksIn(file, table, (task) => ({
      commands: stringsIn(task, "command"),
      needs: stringsUnder(task, "dependencies"),
    }));
  });
  return finder(tasks);
}

export function miseTasks(cwd: string, facts: Facts): FindTasks {
  const tasks = foldersUpFrom(cwd, facts).flatMap((root) => [
    ...MISE_FILES.split(" ").flatMap((name) => miseTableTasks(`${root}/${name}`, root, facts)),
    ...MISE_FOLDERS.split(" ").flatMap((name) => miseFileTasks(`${root}/${name}`, root, facts)),
  ]);
  return finder(tasks);
}

function miseTableTasks(file: string, root: string, facts: Facts): NamedTask[] {
  const config = readDataFile(file, facts);
  return tasksIn(file, tableIn(config, "tasks"), (task) => {
    const { run, depends, depends_post, dir, alias } = tableIn(task);
    return {
      commands: stringsIn(task, "run", "file").map((text) => fillIn(text, tableIn(config, "vars"))),
      needs: [...stringsIn([depends, depends_post], "task"), ...stringsUnder(run, "task", "tasks")].map(firstWord),
      dir: resolve(root, plainFolder(dir)),
      aliases: stringsIn(alias),
    };
  });
}

function miseFileTasks(folder: string, cwd: string, facts: Facts): NamedTask[] {
  return filesBeneath(folder, facts, false).map(({ path }) => {
    const name = relative(folder, path).replace(/(\/_default)?(\.\w+)?$/, "");
    const depends = /^# ?\[?MISE\]? depends\w*=(.*)/im.exec(facts.readText(path) ?? "")?.[1];
    const needs = depends?.match(/[\w:*-]+/g) ?? [];
    return { name: name.replaceAll("/", ":"), file: path, cwd, commands: [exactPattern([path])], needs, aliases: [] };
  });
}

export function taskfileTasks(cwd: string, facts: Facts): FindTasks {
  const [file] = filesUpFrom(cwd, TASKFILES, facts);
  if (file === undefined) return () => [];
  const root = readDataFile(file, facts);
  const included = Object.entries(tableIn(root, "includes")).flatMap(([namespace, include]) => {
    const path = resolve(dirname(file), stringsIn(include, "taskfile")[0] ?? ".");
    const [found = path] = facts.kindOf(path) === "folder" ? filesUpFrom(path, TASKFILES, facts) : [];
    const dir = resolve(dirname(file), plainFolder(tableIn(include).dir));
    return tasksOfTaskfile(found, readDataFile(found, facts), dir, tableIn(include).flatten ? "" : `${namespace}:`);
  });
  return finder([...tasksOfTaskfile(file, root, dirname(file), ""), ...included]);
}

function tasksOfTaskfile(file: string, taskfile: Table, cwd: string, prefix: string): NamedTask[] {
  const tasks = tasksIn(file, tableIn(taskfile, "tasks"), (task) => {
    const { deps, status, preconditions, dir, aliases } = tableIn(task);
    const variables = { ...tableIn(taskfile, "vars"), ...tableIn(task, "vars") };
    const commands = [
      ...stringsIn(task, "cmds", "cmd", "defer"),
      ...stringsIn([status, preconditions], "sh"),
      ...stringsUnder(Object.values(variables), "sh"),
    ];
    const needs = [...stringsIn(deps, "task"), ...stringsUnder(tableIn(task).cmds ?? task, "task")];
    return {
      commands: commands.map((text) => fillIn(text, variables)),
      needs: needs.map((name) => (name.startsWith(":") ? name.slice(1) : prefix + name)),
      dir: resolve(cwd, plainFolder(dir)),
      aliases: stringsIn(aliases),
    };
  });
  return tasks.map((task) => ({ ...task, name: prefix + task.name }));
}

/** The scripts that `pdm run`, `poe` and their kin find in pyproject.toml. */
export function pyprojectScripts(runner: string, cwd: string, facts: Facts): FindTasks {
  const [file] = filesUpFrom(cwd, "pyproject.toml", facts);
  const keys = Object.entries(PYTHON_TABLES).find(([name]) => name === runner)?.[1];
  if (file === undefined || keys === undefined) return () => [];
  const scripts = tableIn(readDataFile(file, facts), ...keys.split(" "));
  return finder(
    tasksIn(file, scripts, (script, name) => {
      const { cmd } = tableIn(script);
      // A step of a list is another script where one has that name.
      const steps = Array.isArray(cmd)
        ? [exactPattern(stringsIn(cmd))]
        : stringsIn(script, "cmd", "shell", "ref", "composite", "sequence", "chain", "deps", "depends-on");
      const isScript = (step: string) => firstWord(step) !== name && Object.hasOwn(scripts, firstWord(step));
      const hooks = runner === "pdm" ? [`pre_${name}`, `post_${name}`] : [];
      return {
        commands: steps.filter((step) => !isScript(step)),
        needs: [...steps.filter(isScript).map(firstWord), ...hooks],
      };
    }),
  );
}

function tasksIn(file: string | undefined, table: Table, define: (value: unknown, name: string) => Definition) {
  if (file === undefined) return [];
  return Object.entries(table).map(([name, value]): NamedTask => {
    const { dir = dirname(file), aliases = [], commands, needs } = define(value, name);
    return { name, file, cwd: dir, commands, needs, aliases };
  });
}

/** A name that is asked for, or that a task has, may hold a wildcard. */
function finder(tasks: NamedTask[]): FindTasks {
  let compared = 0;
  return (wanted) =>
    tasks.filter(({ name, aliases }) => {
      compared += (wanted.length + 1) * (name.length + 1) + aliases.length;
      if (compared > MAX_COMPARED_CHARACTERS) throw new TooLargeError();
      return couldMatch(wanted, name) || couldMatch(name, wanted) || aliases.includes(wanted);
    });
}

/** Puts in the variables that templates such as `{{.NAME}}` and `{{vars.name}}` refer to. */
function fillIn(text: string, variables: Table): string {
  return text.replace(TEMPLATE, (_, inside: string) => {
    const value = variables[inside.trim().replace(/^(vars)?\./, "")];
    return typeof value === "string" && !value.includes("{{") ? value : UNKNOWN_TEXT;
  });
}

function plainFolder(dir: unknown): string {
  return typeof dir === "string" && !dir.includes("{{") ? dir : ".";
}

function firstWord(text: string): string {
  return text.trim().split(/\s/, 1)[0] ?? "";
}
