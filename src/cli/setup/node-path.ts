import { spawnSync } from "node:child_process";
import { chmodSync, constants, copyFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Home, makePrivateFolder, PRIVATE_FOLDER } from "../../base/config/home.ts";
import { messageOf, UserError } from "../../base/errors.ts";

const STICKY = 0o1000;

/** Homebrew deletes its versioned folder at each upgrade, but keeps the link under `opt`. */
const running = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");

/**
 * nvm, fnm, volta, mise and asdf keep each Node in a folder named for its version, and delete it with that version.
 * Their shims last, but let a repository's files choose what runs.
 */
const isRemovable = /\/v?\d+\.\d+\.\d+\//.test(running);

export const nodeInHome = (home: Home) => join(home.dir, "bin", "node");

/** Where the Node that is running will still be found. A path in the home needs `keepNode`. */
export function lastingNodePath(home: Home): string {
  return isRemovable ? nodeInHome(home) : running;
}

/** Puts the running Node in the home: a copy if it may be removed, and otherwise a link. */
export function keepNode(home: Home): void {
  const node = nodeInHome(home);
  const draft = `${node}.${process.pid}.tmp`;
  try {
    makePrivateFolder(dirname(node));
    // A portable entry looks for this mark.
    chmodSync(dirname(node), STICKY | PRIVATE_FOLDER);
    if (!isRemovable || !copyRuns(draft)) {
      rmSync(draft, { force: true });
      symlinkSync(running, draft);
    }
    renameSync(draft, node);
  } catch (error) {
    throw new UserError(`Cannot put Node at ${node}: ${messageOf(error)}`);
  }
}

/** A Node that loads libraries from beside itself cannot be moved. */
function copyRuns(copy: string): boolean {
  copyFileSync(running, copy, constants.COPYFILE_FICLONE);
  chmodSync(copy, 0o700);
  return spawnSync(copy, ["--version"]).status === 0;
}
