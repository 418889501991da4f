import { statSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import { findProject, realFolder } from "../policy/facts/project.ts";

/** The project that holds the folder given to `--project`. */
export function projectAt(dir: string): string {
  if (!statSync(realFolder(dir), { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${dir} is not a folder.`);
  const project = findProject(dir);
  if (project === undefined) throw new UserError(`${dir} is your home folder or holds it, so it is not a project.`);
  return project;
}
