import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";

/** The git root of the folder where a session started, else that folder. Never the home folder or one above it. */
export function findProject(startDir: string, userHome = homedir()): string | undefined {
  const [start, home] = [startDir, userHome].map((dir) => realFolder(dir, userHome));
  const isTooWide = (dir: string) => dir === "/" || `${home}/`.startsWith(`${dir}/`);
  return [start && findCheckout(start), start].find((dir) => dir !== undefined && !isTooWide(dir));
}

/** With its links followed where it exists. It may start with `~`. */
export function realFolder(dir: string, userHome = homedir()): string {
  const path = dir.replace(/^~(?=\/)/, () => userHome);
  return attempt(() => realpathSync.native(path)) ?? resolve(path);
}

/** The branch that is checked out where a folder lies. Undefined on a detached head. */
export function currentBranch(dir: string): string | undefined {
  const checkout = findCheckout(resolve(dir));
  return checkout && /^ref: refs\/heads\/(.+)/.exec(firstLine(join(gitFolder(checkout), "HEAD")) ?? "")?.[1];
}

export function findCheckout(dir: string): string | undefined {
  if (existsSync(join(dir, ".git"))) return dir;
  return dir === dirname(dir) ? undefined : findCheckout(dirname(dir));
}

/** Every checkout of the same repository: the main one and its linked worktrees. */
export function worktreesOf(checkout: string): string[] {
  const common = sharedGitFolder(checkout);
  const linked = (attempt(() => readdirSync(join(common, "worktrees"))) ?? []).flatMap((name) => {
    const record = join(common, "worktrees", name);
    const link = firstLine(join(record, "gitdir"));
    return link === undefined ? [] : dirname(resolve(record, link));
  });
  const checkouts = basename(common) === ".git" ? [dirname(common), ...linked] : linked;
  // A record that outlived its worktree must not claim whatever now stands there.
  return checkouts.filter((dir) => existsSync(join(dir, ".git")));
}

/** Where git looks for the settings that hold in a folder. */
export function gitSettingsFiles(dir: string, userHome: string): string[] {
  const checkout = findCheckout(dir);
  const own = checkout ? [join(sharedGitFolder(checkout), "config"), join(gitFolder(checkout), "config.worktree")] : [];
  return [...own, join(userHome, ".gitconfig"), join(userHome, ".config/git/config"), "/etc/gitconfig"];
}

/** In a worktree or submodule, `.git` is a file that names the real folder. */
export function gitFolder(checkout: string): string {
  const link = /^gitdir: (.+)/.exec(firstLine(join(checkout, ".git")) ?? "")?.[1];
  return resolve(checkout, link ?? ".git");
}

export function sharedGitFolder(checkout: string): string {
  const own = gitFolder(checkout);
  return resolve(own, firstLine(join(own, "commondir")) ?? ".");
}

function firstLine(path: string): string | undefined {
  return attempt(() => readTextFile(path)?.split(/\r?\n/, 1)[0]);
}
