import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import { type Facts, type FolderEntry, OUTSIDE_A_SESSION, type Package, type SessionWork } from "./facts.ts";
import { gitFacts } from "./git-facts.ts";
import { findCheckout, findProject, worktreesOf } from "./project.ts";

const MAX_LINKS = 40;
const MAX_TEXT_BYTES = 1024 * 1024;
/** How ELF, Mach-O, Java class, WebAssembly and static library files begin, in hex. */
const COMPILED = /^(7f454c46|c[ef]faedfe|cafebabe|0061736d|213c6172)/;
const TEMP_FOLDERS = ["/tmp", "/private/tmp", "/var/tmp", "/private/var/tmp"];
/** A repository can set TMPDIR, so it counts only in the shape that macOS gives it. */
const MAC_TEMP_FOLDER = /^(?:\/private)?(\/var\/folders\/[\w+-]+\/[\w+-]+\/T)\/?$/;

export interface KnownPlaces {
  gateHome: string;
  userHome: string;
  project?: string;
  work?: SessionWork;
}

/** Reads the file system on demand and remembers what it saw, so make one for each verdict. */
export function machineFacts({ gateHome, userHome, project, work = OUTSIDE_A_SESSION }: KnownPlaces): Facts {
  const statsOf = remembered((path) => attempt(() => lstatSync(path, { throwIfNoEntry: false })));
  const kindOf = (path: string) => {
    const stats = statsOf(path);
    return stats && kindOfEntry(stats);
  };
  const list = remembered((dir) => (kindOf(dir) ? listFolder(dir) : []));
  const realPath = remembered((path) => followLinks(path, kindOf));
  const worktrees = remembered((root) =>
    worktreesOf(root)
      .map(realPath)
      .filter((dir) => findProject(dir, userHome) === dir),
  );
  const packageAt: Facts["packageAt"] = remembered((dir) => {
    if (kindOf(join(dir, "package.json"))) return readPackage(dir);
    return dir === dirname(dir) ? undefined : packageAt(dirname(dir));
  });
  const macTemp = MAC_TEMP_FOLDER.exec(process.env.TMPDIR ?? "")?.[1];
  const gateHomes = [gateHome, join(userHome, ".tapgate")];

  return {
    userHome: realPath(userHome),
    gateHomes: [...new Set([...gateHomes, ...gateHomes.map(realPath)])],
    tempFolders: macTemp ? [...TEMP_FOLDERS, `/private${macTemp}`] : TEMP_FOLDERS,
    projectOf(path) {
      const holdsPath = (root: string) => path === root || path.startsWith(`${root}/`);
      if (project === undefined) return undefined;
      return holdsPath(project) ? project : worktrees(project).find(holdsPath);
    },
    checkoutOf: (dir) => findCheckout(dir) ?? (project && `${dir}/`.startsWith(`${project}/`) ? project : undefined),
    realPath,
    exists: (path) => kindOf(path) !== undefined,
    kindOf,
    readText: remembered((path) => {
      const stats = statsOf(realPath(path));
      return stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? attempt(() => readTextFile(path)) : undefined;
    }),
    isEmpty: (path) => statsOf(path)?.size === 0,
    isCompiled,
    work,
    git: gitFacts({ userHome, kindOf, list }),
    list,
    packageAt,
    isExported: (name) => Object.hasOwn(process.env, name),
  };
}

export function isCompiled(path: string): boolean {
  return attempt(() => lstatSync(path).isFile() && COMPILED.test(firstBytes(path))) ?? false;
}

export function listFolder(dir: string): FolderEntry[] {
  const entries = attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
  return entries.map((entry) => ({ name: entry.name, kind: kindOfEntry(entry) }));
}

function kindOfEntry(entry: { isDirectory(): boolean; isSymbolicLink(): boolean }): FolderEntry["kind"] {
  if (entry.isSymbolicLink()) return "link";
  return entry.isDirectory() ? "folder" : "file";
}

/** Unlike realpath, this also follows a link to a file that does not exist yet, which a write would create. */
function followLinks(path: string, kindOf: (path: string) => FolderEntry["kind"] | undefined): string {
  const pending = path.split("/").reverse();
  const reached: string[] = [];
  let existing = 0;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") reached.pop();
    else reached.push(name);
    existing = Math.min(existing, reached.length);
    if (existing !== reached.length - 1) continue;

    const here = `/${reached.join("/")}`;
    // What lies in these differs from one process to the next.
    const kind = /^\/(proc\/|dev\/(fd|std))/.test(here) ? undefined : kindOf(here);
    const target = kind === "link" && links++ < MAX_LINKS ? attempt(() => readlinkSync(here)) : undefined;
    if (target === undefined) existing += kind ? 1 : 0;
    else {
      reached.length = target.startsWith("/") ? 0 : reached.length - 1;
      existing = reached.length;
      pending.push(...target.split("/").reverse());
    }
  }
  return `/${reached.join("/")}`;
}

function firstBytes(path: string): string {
  const bytes = Buffer.alloc(4);
  const file = openSync(path, "r");
  try {
    readSync(file, bytes);
    return bytes.toString("hex");
  } finally {
    closeSync(file);
  }
}

function readPackage(dir: string): Package {
  const manifest = attempt(() => JSON.parse(readTextFile(join(dir, "package.json")) ?? ""));
  const scripts = Object.entries(manifest?.scripts ?? {}).flatMap(([name, body]) =>
    typeof body === "string" ? [[name, body]] : [],
  );
  return { dir, name: String(manifest?.name), scripts: Object.fromEntries(scripts) };
}

function remembered<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
