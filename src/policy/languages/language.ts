import type { Syntax, Token } from "./tokens.ts";

/** What keeps code from running unasked. Each completes "code that …", worst first. */
export const HAZARDS = {
  deletes: "deletes files",
  starts: "runs programs",
  network: "uses the network",
  database: "uses a database",
  evaluates: "evaluates text",
  reflects: "uses reflection",
  environment: "reads the whole environment",
  leaves: "names a path outside the project",
  changes: "moves, links or writes files that tapgate cannot follow",
};

/** What a function does with the path that it is given. `opens` goes by its mode, and `searches` finds modules there. */
export type FileRole =
  "lists" | "globs" | "reads" | "opens" | "writes" | "appends" | "makesFolder" | "copies" | "moves" | "searches";

/** The path that a name stands for, or that it makes of its arguments. */
export type PathRole = "joins" | "resolves" | "parent" | "cwd" | "file" | "folder" | "temp" | "newTemp";

export type Role = keyof typeof HAZARDS | FileRole | PathRole | "variable" | "harmless";

export interface Import {
  /** As it is written. Absent where it is computed. */
  module?: string;
  /** Each name that it binds, with the dotted name that this stands for. */
  names: [local: string, full: string][];
  /** The tokens that it accounts for. */
  tokens: Token[];
}

export interface Language {
  syntax: Syntax;
  /**
   * Dotted names, each of which also stands for all beneath it. `.name` is a method of any object, and `@name` one
   * whose object is the path, and `name=` a keyword argument.
   * Where only some names of a module are listed, the others ask, and so does any other module.
   */
  names: Partial<Record<Role, string>>;
  /** The first parts of those names that need no import. Without this, none does. */
  builtIn?: string;
  /** A call needs no brackets. */
  bareCalls?: boolean;
  /** The imports that start at this name. */
  importsAt(token: Token): Import[];
  /** The files that an import may load, from the importing file's folder and those that are searched. */
  filesOf(found: Import, folder: string, searched: string[]): string[];
}

const tables = new Map<Language, Map<string, Role>>();

/** By each listed name. What only leads to listed names, as `os` does, is there with a last dot. */
export function rolesOf(language: Language): Map<string, Role> {
  const roles = tables.get(language) ?? new Map<string, Role>();
  if (roles.size > 0) return roles;
  for (const [role, list] of Object.entries(language.names) as [Role, string][]) {
    for (const name of list.match(/\S+\{[^}]*\}|\S+/g)?.flatMap(expandBraces) ?? []) {
      roles.set(name, role);
      for (const dot of name.matchAll(/\b\./g)) roles.set(name.slice(0, dot.index + 1), role);
    }
  }
  tables.set(language, roles);
  return roles;
}

/** `os.{sep name}` is short for `os.sep os.name`. */
function expandBraces(entry: string): string[] {
  const [start = "", ends] = entry.split(/[{}]/);
  return ends?.split(/\s+/).map((end) => start + end) ?? [start];
}

/** The role of a dotted name, or of the nearest one above it. */
export function roleOf(name: string, language: Language): Role | undefined {
  const above = name.slice(0, Math.max(name.lastIndexOf("."), 0));
  return rolesOf(language).get(name) ?? (above ? roleOf(above, language) : undefined);
}
