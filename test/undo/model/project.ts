import { execFileSync, spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../support/sandbox.ts";

const IDENTITY = { NAME: "Dev", EMAIL: "dev@example.com" };
const GIT_ENV = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  ),
);

const options = (box: Sandbox) => ({
  cwd: box.project,
  env: { ...box.env, ...GIT_ENV, GIT_EDITOR: "true", GIT_TEMPLATE_DIR: "", GIT_TEST_FSYNC: "0" },
  encoding: "utf8" as const,
  stdio: "pipe" as const,
});

/** Runs a script in the throwaway project, and throws if any of it fails. */
export const sh = (box: Sandbox, script: string) => execFileSync("bash", ["-ec", script], options(box));

/** Runs a command that may well fail, as an agent's may. */
export const tryCommand = (box: Sandbox, command: string) => spawnSync("bash", ["-c", command], options(box));

/** Every byte, mode and link beneath a folder. */
export function filesIn(dir: string, skip = (_name: string) => false, prefix = "") {
  const found: Record<string, string> = {};
  for (const base of readdirSync(join(dir, prefix))) {
    const name = join(prefix, base);
    if (skip(name)) continue;
    const path = join(dir, name);
    const stats = lstatSync(path);
    const content = stats.isSymbolicLink() ? readlinkSync(path) : stats.isFile() ? readFileSync(path, "latin1") : "";
    found[name] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) Object.assign(found, filesIn(dir, skip, name));
  }
  return found;
}

/** All that an undo must give back, read without any of tapgate's code. */
export function observe(box: Sandbox) {
  const isKept = /^\.git(\/(HEAD|MERGE_HEAD|rebase-merge.*|worktrees\/.*))?$/;
  const files = filesIn(
    box.project,
    (name) => /^\.git\//.test(name) && !isKept.test(name) && name !== ".git/worktrees",
  );
  delete files[".git/worktrees"];
  if (!files[".git"]) return { files };
  const git = sh(
    box,
    `git ls-files --stage; git for-each-ref; cat .git/logs/refs/stash 2>/dev/null || true
     git config --local --get-regexp ^branch || true`,
  );
  return { files, git: git.split("\n").sort(), stashes: git.split("\n").filter((line) => line.includes("dev@")) };
}
