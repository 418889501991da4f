import type { Home } from "../base/config/home.ts";
import { UserError } from "../base/errors.ts";
import { readCopy } from "./copies.ts";
import type { Entry, FileEntry } from "./entries.ts";
import { Git } from "./git.ts";

/** Starting git once for each file would take minutes for a large folder. */
const BATCH = 200;

/** Reads saved files, from their copies or from git. It is quickest when asked in the order of `expected`. */
export function contentReader(home: Home, expected: Entry[] = []): (file: FileEntry) => Buffer {
  const inGit = expected.filter((entry): entry is FileEntry => entry?.kind === "file" && entry.git !== undefined);
  let blobs = new Map<string, Buffer>();
  return (file) => {
    const { id, git, checkedOut } = file;
    if (!git) return readCopy(home, id);
    if (checkedOut) {
      const checkout = new Git(checkedOut.checkout);
      return checkout.run([...checkout.withoutFilters(true), "cat-file", "--filters", `--path=${checkedOut.name}`, id]);
    }
    if (!blobs.has(id)) {
      const next = inGit.indexOf(file) + 1;
      const others = inGit.slice(next, next + BATCH).filter((other) => other.git === git);
      blobs = new Git(git).blobs([id, ...others.map((other) => other.id)]);
    }
    const bytes = blobs.get(id);
    if (!bytes) throw new UserError("git no longer has its content.");
    return bytes;
  };
}
