import { dirname, relative, resolve } from "node:path";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import type { FolderEntry, GitFacts } from "./facts.ts";
import { flagsAgainstFilters, readChanges } from "./git-changes.ts";
import { findCheckout, gitSettingsFiles } from "./project.ts";
import { systemGit } from "./system-git.ts";

const TIME_LIMIT_MS = 1500;
const PATCH_TIME_LIMIT_MS = 3000;
export const MANY_FILES = 1000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

interface Disk {
  userHome: string;
  kindOf(path: string): FolderEntry["kind"] | undefined;
  list(dir: string): FolderEntry[];
}

/** Only `changes` compares files with the index, since that takes switching off the repository's clean filters. */
export function gitFacts(disk: Disk): GitFacts {
  /** What git prints. Undefined where it says no, fails or takes too long. */
  function run(checkout: string, args: string[], input = "", timeout = TIME_LIMIT_MS): string | undefined {
    const git = systemGit(disk.userHome);
    // A folder that is not known until the command runs holds a NUL, at which Node would throw.
    if (!git || checkout.includes("\0")) return undefined;
    // Most commands never get here, and loading this module would add to each start of the hook.
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const { status, stdout } = spawnSync(git.file, [...git.flags, ...args], {
      cwd: checkout,
      env: git.env,
      input,
      encoding: "utf8",
      timeout,
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    return status === 0 ? stdout : undefined;
  }

  function ask(checkout: string, args: string[], input = ""): string[] | undefined {
    return run(checkout, args, input)?.split("\0").filter(Boolean);
  }

  /** The hash of each file that a commit has at or beneath these paths. */
  function committed(checkout: string, paths: string[], commit: string): Map<string, string> {
    const names = paths.map((path) => nameIn(checkout, path));
    const entries = ask(checkout, ["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", ...names]) ?? [];
    return new Map(
      entries.map((entry) => {
        const [, hash = "", name] = /^\d+ \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
        return [`${checkout}/${name}`, hash];
      }),
    );
  }

  function canRestore(paths: string[], commit = "HEAD"): boolean {
    const checkout = paths[0] && findCheckout(dirname(paths[0]));
    if (!checkout) return false;
    const names = paths.map((path) => nameIn(checkout, path));
    if (commit === "HEAD" && paths.some((path) => disk.kindOf(path) === "folder")) {
      const entries = ask(checkout, ["--literal-pathspecs", "ls-files", "-vz", "--stage", "--", ...names]) ?? [];
      if (areManyPlainFiles(entries)) return paths.every(disk.kindOf) && isClean(checkout, names);
    }
    const hashes = committed(checkout, paths, commit);
    const files: string[] = [];
    // The list grows as it is walked.
    const pending = [...paths];
    for (const path of pending) {
      const kind = disk.kindOf(path);
      if (kind === "folder") for (const { name } of disk.list(path)) pending.push(`${path}/${name}`);
      else if (!kind || !hashes.has(path) || /[\r\n]/.test(path)) return false;
      else if (kind === "file") files.push(path);
    }
    const found = ask(checkout, ["hash-object", "--no-filters", "--stdin-paths"], lines(files));
    return found?.join("") === lines(files.map((path) => hashes.get(path)));
  }

  /** Git goes by sizes and times here, and opens no file that has not changed. */
  function isClean(checkout: string, names: string[]): boolean {
    const noFilters = flagsAgainstFilters((args) => run(checkout, args));
    const status = ["--no-optional-locks", "--literal-pathspecs", "status", "-z", "--ignored", "-unormal", "--"];
    return noFilters !== undefined && run(checkout, [...noFilters, ...status, ...names]) === "";
  }

  function listFiles(path: string, ...flags: string[]): string[] | undefined {
    const checkout = findCheckout(path);
    if (!checkout) return undefined;
    const names = ask(checkout, ["--literal-pathspecs", "ls-files", "-z", ...flags, "--", nameIn(checkout, path)]);
    return names?.map((name) => `${checkout}/${name}`);
  }

  /** Entries of a key and, on the next line, its value. Outside a checkout there are none. */
  function table(dir: string, args: string[]): Map<string, string> | undefined {
    const entries = findCheckout(dir) ? ask(dir, args) : [];
    const pairs = entries?.map((entry) => entry.trim().split(/\n(.*)/s));
    return pairs && new Map(pairs.map(([key = "", value = ""]) => [key, value]));
  }

  return {
    canRestore,
    mergeBase: (dir, ref) => ask(dir, ["merge-base", "HEAD", ref])?.[0]?.trim(),
    ignores(path) {
      const checkout = findCheckout(dirname(path));
      return checkout !== undefined && ask(checkout, ["check-ignore", "-q", nameIn(checkout, path)]) !== undefined;
    },
    tracked: (path, commit) => listFiles(path, "--cached", ...(commit ? [`--with-tree=${commit}`] : [])),
    untracked: (path) => listFiles(path, "--others", "--exclude-standard"),
    branch: (dir) => /^refs\/heads\/(.+)/.exec(ask(dir, ["symbolic-ref", "--quiet", "HEAD"])?.[0] ?? "")?.[1],
    pushRemote(dir, branch) {
      const ref = `refs/heads/${branch}`;
      return table(dir, ["for-each-ref", "--format=%(refname)%0a%(push:remotename)%00", ref])?.get(ref);
    },
    settings: (dir) => table(dir, ["config", "--list", "-z"]),
    mayHaveHooks(dir) {
      if (!findCheckout(dir)) return false;
      const folder = run(dir, ["rev-parse", "--git-path", "hooks"])?.trimEnd();
      return folder === undefined || disk.list(resolve(dir, folder)).some(({ name }) => !name.endsWith(".sample"));
    },
    refs: (dir, names) => table(dir, ["for-each-ref", "--format=%(refname)%0a%(symref)%00", ...names]),
    findSettings(dir, test) {
      const texts = gitSettingsFiles(dir, disk.userHome).map((file) => attempt(() => readTextFile(file)) ?? "");
      if (!texts.some((text) => test(text) || /\[include/i.test(text))) return [];
      const entries = ask(findCheckout(dir) ?? "/", ["config", "--list", "-z"]);
      return entries?.map((entry) => entry.replace("\n", " = ")).filter(test);
    },
    changes(dir, source) {
      const checkout = findCheckout(dir);
      const runThere = (args: string[]) => run(dir, ["-c", "core.quotePath=false", ...args], "", PATCH_TIME_LIMIT_MS);
      return checkout ? readChanges(source, checkout, runThere) : [];
    },
  };
}

/**
 * Whether the lines of `ls-files -v --stage` are so many that asking git what has changed is quicker than reading them.
 * Git does not look into a submodule, or at a file that it was told to assume unchanged.
 */
export function areManyPlainFiles(entries: string[]): boolean {
  return entries.length > MANY_FILES && entries.every((line) => line.startsWith("H") && !line.startsWith("160000", 2));
}

/** The dot keeps a name from being read as an option or as pathspec magic. */
function nameIn(checkout: string, path: string): string {
  return `./${relative(checkout, path)}`;
}

function lines(items: (string | undefined)[]): string {
  return items.map((item) => `${item}\n`).join("");
}
