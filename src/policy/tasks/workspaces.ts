import { basename, dirname, relative, resolve } from "node:path";
import type { Facts, Package } from "../facts/facts.ts";
import { couldMatch, expandGlob } from "../paths/globs.ts";
import { isWithin } from "../paths/places.ts";
import { readDataFile, stringsIn, stringsUnder, tableIn } from "./data-file.ts";
import { type FindTasks, foldersUpFrom, type Task, withNeeds } from "./task.ts";

/** A script of another package is named after its folder, as in `../core:build`. */
const IN_OTHER_PACKAGE = /^(\.[^:]*):(.+)/s;

/** A filter that also takes in related packages, goes by git, or leaves some out. */
const WIDE_FILTER = /\.\.\.|[![{]|^tag:/;

/** How a script calls whichever package manager started it. */
const OWN_PACKAGE_MANAGER = /(\bnode +)?("?)\$(npm_execpath\b|\{npm_execpath\})\2/g;

/** A package's script of this name, with its pre and post scripts. The script itself is the first command. */
export function scriptOf({ dir, scripts }: Package, name: string, facts: Facts): Task[] {
  if (!Object.hasOwn(scripts, name)) return [];
  const commands = [name, `pre${name}`, `post${name}`].flatMap(
    (each) => scripts[each]?.replace(OWN_PACKAGE_MANAGER, "npm") ?? [],
  );
  const wired = scripts[name] === "wireit" ? wireitTasks(dir, name, facts) : [];
  return [{ name, file: `${dir}/package.json`, cwd: dir, commands, needs: [] }, ...wired];
}

/** The packages of a monorepo, as npm, Yarn, Bun, pnpm or Lerna lists them. */
export class Workspace {
  readonly root: string;
  #patterns: string[];
  #cwd: string;
  #facts: Facts;

  constructor(cwd: string, facts: Facts) {
    const lists = foldersUpFrom(cwd, facts).map((dir) => ({ dir, patterns: packagePatterns(dir, facts) }));
    const found = lists.find(({ patterns }) => patterns.length > 0);
    this.root = found?.dir ?? facts.packageAt(cwd)?.dir ?? cwd;
    this.#patterns = found?.patterns ?? ["**"];
    this.#cwd = cwd;
    this.#facts = facts;
  }

  /** Those that any filter selects, by name or folder. Without filters, all but the root. */
  packages(filters: string[]): Package[] {
    const members = this.#folders("package.json").flatMap((dir) => this.#facts.packageAt(dir) ?? []);
    if (filters.length === 0) return members.length > 0 ? members : this.rootPackage();
    return [...members, ...this.rootPackage()].filter(({ name, dir }) => {
      return filters.some((filter) => this.#selects(filter, name, dir));
    });
  }

  rootPackage(): Package[] {
    return [this.#facts.packageAt(this.root) ?? []].flat();
  }

  /** What Turborepo, Nx or Lerna runs for `goal`. The tasks that it depends on may run in any package. */
  tasks(goal: string, filters: string[]): FindTasks {
    const facts = this.#facts;
    const turbo = readDataFile(`${this.root}/turbo.json`, facts);
    const nx = tableIn(readDataFile(`${this.root}/nx.json`, facts), "targetDefaults");
    const pipeline = Object.entries({ ...tableIn(turbo, "pipeline"), ...tableIn(turbo, "tasks"), ...nx });
    return (wanted) => {
      const name = bareTaskName(wanted);
      const chosen = wanted === goal ? filters : [];
      const needs = pipeline.flatMap(([key, task]) => (bareTaskName(key) === name ? dependenciesOf(task) : []));
      const hasRootTask = pipeline.some(([key]) => key === `//#${name}`);
      const packages = [...this.packages(chosen), ...(hasRootTask ? this.rootPackage() : [])];
      const tasks = [...packages.flatMap((each) => scriptOf(each, name, facts)), ...this.#nxTargets(name, chosen)];
      const ordering = { name, file: `${this.root}/turbo.json`, cwd: this.root, commands: [], needs };
      return needs.length > 0 ? [...tasks, ordering] : tasks;
    };
  }

  #nxTargets(name: string, filters: string[]): Task[] {
    if (!this.#facts.exists(`${this.root}/nx.json`)) return [];
    return this.#folders("project.json", ["**"]).flatMap((dir) => {
      const file = `${dir}/project.json`;
      const project = readDataFile(file, this.#facts);
      const target = tableIn(project, "targets")[name];
      const [projectName = basename(dir)] = stringsIn(project.name);
      const isChosen = filters.length === 0 || filters.some((filter) => this.#selects(filter, projectName, dir));
      if (target === undefined || !isChosen) return [];
      const cwd = resolve(this.root, stringsIn(tableIn(target, "options").cwd)[0] ?? ".");
      const commands = stringsUnder(target, "options", "command", "commands");
      return { name, file, cwd, commands, needs: dependenciesOf(target) };
    });
  }

  #folders(manifest: string, patterns = this.#patterns): string[] {
    const files = patterns.flatMap((pattern) => {
      return expandGlob(resolve(this.root, pattern, manifest), false, this.#facts) ?? [];
    });
    return [...new Set(files.map((file) => dirname(file)))].filter((dir) => dir !== this.root);
  }

  #selects(filter: string, name = "", dir: string): boolean {
    if (WIDE_FILTER.test(filter)) return dir !== this.root;
    const names = [name, name.replace(/^@.*\//, ""), relative(this.root, dir)];
    const pattern = filter.replace(/^\.\//, "");
    return names.some((each) => couldMatch(pattern, each)) || isWithin(dir, resolve(this.#cwd, filter));
  }
}

function packagePatterns(dir: string, facts: Facts): string[] {
  const lists = [
    readDataFile(`${dir}/package.json`, facts).workspaces,
    readDataFile(`${dir}/pnpm-workspace.yaml`, facts),
    readDataFile(`${dir}/lerna.json`, facts),
  ];
  return stringsIn(lists, "packages").filter((pattern) => !pattern.startsWith("!"));
}

function dependenciesOf(task: unknown): string[] {
  return stringsIn(tableIn(task).dependsOn, "target");
}

/** `^build` and `web#build` name the task `build` in other packages. */
function bareTaskName(name: string): string {
  return name.replace(/^\^|^.*#/, "");
}

/** What a script that says only `wireit` runs: its command in package.json's `wireit` table, and its dependencies. */
function wireitTasks(dir: string, name: string, facts: Facts): Task[] {
  const tasks = withNeeds(`.:${name}`, (reference) => {
    const [, folder = ".", script = ""] = IN_OTHER_PACKAGE.exec(reference) ?? [];
    const cwd = resolve(dir, folder);
    const file = `${cwd}/package.json`;
    const manifest = readDataFile(file, facts);
    const { command = tableIn(manifest, "scripts")[script], dependencies } = tableIn(manifest, "wireit", script);
    const needs = stringsIn(dependencies, "script").map((need) => {
      const [, from = ".", other = need] = IN_OTHER_PACKAGE.exec(need) ?? [];
      return `./${relative(dir, resolve(cwd, from))}:${other}`;
    });
    return [{ name: script, file, cwd, commands: stringsIn(command), needs }];
  });
  // Their needs are among them already, and are no names for another runner to look up.
  return tasks.map((task) => ({ ...task, needs: [] }));
}
