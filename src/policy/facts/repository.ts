import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Repository } from "../../base/config/project-rules.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import { repositoryAt } from "../capabilities/addresses.ts";
import { realFolder, sharedGitFolder, worktreesOf } from "./project.ts";

/** What a project is to grants, rules and trust, from whichever of its checkouts. It starts no git. */
export function repositoryOf(project: string): Repository {
  const known = worktreesOf(project).map((dir) => realFolder(dir));
  const common = realFolder(sharedGitFolder(project));
  const marks = [birthOf(common), originOf(common)].filter((mark) => mark !== undefined);
  // Any folder can point at a repository. Only one that the repository lists in turn belongs to it.
  if (!known.includes(project)) return { root: project, checkouts: [project], marks };
  const root = basename(common) === ".git" ? dirname(common) : common;
  return { root, checkouts: [...new Set([root, ...known])], marks };
}

/** Some file systems give the last change for the birth, and `objects/info` seldom changes. */
function birthOf(gitFolder: string): string | undefined {
  const stats = attempt(() => statSync(join(gitFolder, "objects/info")));
  return stats && `made ${stats.birthtimeMs}`;
}

/** It stays the same when the repository is cloned anew. */
function originOf(gitFolder: string): string | undefined {
  const settings = attempt(() => readTextFile(join(gitFolder, "config"))) ?? "";
  const url = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*([^\s?]+)/m.exec(settings)?.[1];
  return url && `origin ${repositoryAt(url)}`;
}
