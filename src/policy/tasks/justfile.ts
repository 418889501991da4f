import { dirname, resolve } from "node:path";
import type { Facts } from "../facts/facts.ts";
import { isShellScript } from "./shell-script.ts";
import { type FindTasks, readTaskFile, TEMPLATE, TooLargeError, UNKNOWN_TEXT } from "./task.ts";

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`/g;
const NAME = /[A-Za-z_][\w-]*(?:::[\w-]+)*/g;
const MAX_HEADER_LENGTH = 2000;

interface Recipe {
  file: string;
  cwd: string;
  /** How many arguments it takes at most. */
  arity: number;
  needs: string[];
  lines: string[];
}

/** A justfile with its imports and modules. A module's recipes are named `module::recipe`. */
export class Justfile {
  defaultRecipe?: string;
  #recipes = new Map<string, Recipe>();
  #aliases = new Map<string, string>();
  #variables = new Map<string, string>();
  /** Commands in backticks, which just runs before any recipe. */
  #startup: string[] = [];
  #imported = new Set<string>();
  #root: string;
  #facts: Facts;

  constructor(file: string, facts: Facts) {
    this.#root = file;
    this.#facts = facts;
    this.#read(file, dirname(file), "");
  }

  arityOf(name: string): number {
    return this.#recipe(name)?.arity ?? 0;
  }

  isModule(name: string): boolean {
    return [...this.#recipes.keys()].some((recipe) => recipe.startsWith(`${name}::`));
  }

  readonly find: FindTasks = (name) => {
    const recipe = this.#recipe(name);
    if (!recipe) return [];
    const { file, cwd, needs, lines } = recipe;
    const fillIn = (_: string, inside: string) => this.#variables.get(inside.trim()) ?? UNKNOWN_TEXT;
    const body = lines.join("\n").replace(TEMPLATE, fillIn);
    const commands = body.startsWith("#!")
      ? [isShellScript(body) ? body : UNKNOWN_TEXT]
      : body.split(/(?<!\\)\n/).map((line) => line.replace(/^[@-]+/, ""));
    return [{ name, file, cwd, needs, commands: [...this.#startup, ...commands] }];
  };

  #recipe(name: string): Recipe | undefined {
    return this.#recipes.get(this.#aliases.get(name) ?? name);
  }

  #read(file: string, dir: string, prefix: string): void {
    const text = this.#imported.has(file) ? undefined : readTaskFile(file, this.#facts);
    if (text === undefined) return;
    this.#imported.add(file);
    const cwd = resolve(dir, /^set working-directory *:= *["'](.*)["']/m.exec(text)?.[1] ?? ".");
    let attributes = "";
    let recipe: Recipe | undefined;
    for (const line of text.replace(/^(\S.*)\\\r?\n/gm, "$1").split(/\r?\n/)) {
      if (/^\s/.test(line)) recipe?.lines.push(line.trim());
      else if (line.startsWith("[")) attributes += line;
      else if (line !== "" && !line.startsWith("#")) {
        if (line.length > MAX_HEADER_LENGTH) throw new TooLargeError();
        const isSetting = this.#readSetting(line, file, dir, prefix);
        recipe = isSetting ? undefined : this.#addRecipe(line, attributes, { file, cwd }, prefix);
        attributes = "";
      }
    }
  }

  /** Whether the line is an import, a module, an alias or a variable. */
  #readSetting(line: string, file: string, dir: string, prefix: string): boolean {
    const imported = /^import\?? +["'](.*)["']/.exec(line)?.[1];
    const [, module, path] = /^mod\?? +([\w-]+) *(?:["'](.*)["']|$|#)/.exec(line) ?? [];
    const [, keyword, name, value = ""] = /^(?:(\w+) +)?([\w-]+) *:= *(.*)/.exec(line) ?? [];
    if (imported !== undefined) this.#read(resolve(dirname(file), imported), dir, prefix);
    else if (module !== undefined) {
      for (const end of ["", ".just", "/mod.just", "/justfile", "/.justfile"]) {
        const found = resolve(dirname(file), `${path ?? module}${end}`);
        this.#read(found, dirname(found), `${prefix}${module}::`);
      }
    } else if (name === undefined) return false;
    else if (keyword === "alias") this.#aliases.set(prefix + name, prefix + value.match(NAME)?.[0]);
    else {
      const quoted = value.match(QUOTED) ?? [];
      for (const text of quoted) if (text.startsWith("`")) this.#startup.push(text.slice(1, -1));
      const isPlain = /^["']/.test(value) && /^\s*(#.*)?$/.test(value.slice(quoted[0]?.length));
      if (isPlain) this.#variables.set(name, quoted[0]?.slice(1, -1) ?? "");
    }
    return true;
  }

  #addRecipe(line: string, attributes: string, place: Pick<Recipe, "file" | "cwd">, prefix: string) {
    const [, name, parameters = "", needs = ""] = /^@?([\w-]+)([^:]*):([^#]*)/.exec(line.replace(QUOTED, "0")) ?? [];
    if (name === undefined) return undefined;
    const folder = /working-directory[(:] *["'](.*?)["']/.exec(attributes)?.[1] ?? ".";
    const arity = /[*+]/.test(parameters) ? Infinity : (parameters.match(/\S+/g) ?? []).length;
    // One name can have a recipe for each operating system.
    const recipe = this.#recipes.get(prefix + name) ?? {
      ...place,
      cwd: resolve(place.cwd, folder),
      arity,
      needs: [],
      lines: [],
    };
    for (const need of needs.match(NAME) ?? []) recipe.needs.push(prefix + need);
    this.#recipes.set(prefix + name, recipe);
    if (place.file === this.#root && (this.defaultRecipe === undefined || /\bdefault\b/.test(attributes)))
      this.defaultRecipe = name;
    return recipe;
  }
}
