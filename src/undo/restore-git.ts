import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { sharedGitFolder } from "../policy/facts/project.ts";
import type { Change, GitChange } from "./changes.ts";
import { Git } from "./git.ts";
import { INTENT_TO_ADD, parseStash, pathspec, readRepository, SUBMODULE, stashLog } from "./repository.ts";

/** Does the work for some steps, unless one of them has failed already. A failure leaves them alone. */
export type Attempt = (steps: Change[], work: () => void) => void;

const REASON = ["-m", "tapgate undo"];

export function restoreGit(all: GitChange[], attempt: Attempt): void {
  for (const checkout of new Set(all.map((step) => step.checkout))) {
    const git = new Git(checkout);
    const steps = (kind: GitChange["kind"]) => all.filter((step) => step.checkout === checkout && step.kind === kind);
    attempt(steps("index"), () => restoreIndex(git, steps("index")));
    // Deletions go first, since a branch `a/b` is in the way of a branch `a`.
    const refs = steps("ref").sort((a, b) => Number(a.before !== null) - Number(b.before !== null));
    for (const step of refs) attempt([step], () => restoreRef(git, step));
    for (const step of steps("config")) attempt([step], () => restoreSetting(git, step));
    attempt(steps("stash"), () => restoreStashes(git, steps("stash")));
  }
}

function restoreIndex(git: Git, steps: GitChange[]): void {
  const digits = git.settings().some(({ key, value }) => key === "extensions.objectformat" && value === "sha256")
    ? 64
    : 40;
  const line = (entry: string, path: string) => `${entry}\t${relative(git.dir, path)}\0`;
  const intended = steps.filter(({ before }) => before === INTENT_TO_ADD);
  const entries = steps.flatMap(({ name, before }) =>
    before && before !== INTENT_TO_ADD ? before.split("\n").map((entry) => ({ name, entry })) : [],
  );
  // Git would take the id of an object that it has pruned, and leave an index that cannot be committed.
  const ids = entries.flatMap(({ entry }) => (entry.startsWith(SUBMODULE) ? [] : `${entry.split(" ")[1]}\n`));
  if (git.run(["cat-file", "--batch-check"], ids.join("")).includes("missing"))
    throw new Error("git no longer has the staged content.");

  const removals = steps.map(({ name }) => line(`0 ${"0".repeat(digits)} 0`, name));
  const input = [...removals, ...entries.map(({ name, entry }) => line(entry, name))].join("");
  git.run([...git.withoutFilters(), "update-index", "-z", "--index-info"], input);
  const paths = intended.map(({ name }) => pathspec(git, name));
  if (paths.length > 0) git.run([...git.withoutFilters(), "add", "--intent-to-add", "--force", "--", ...paths]);
}

/** Git itself refuses where the ref has moved since the plan. */
function restoreRef(git: Git, { name, before, after }: GitChange): void {
  const expected = name === "HEAD" ? [] : [after ?? ""];
  if (before?.startsWith("refs/")) git.run(["symbolic-ref", ...REASON, name, before]);
  else git.run(["update-ref", ...REASON, "--no-deref", ...(before ? [name, before] : ["-d", name]), ...expected]);
}

function restoreSetting(git: Git, { name, before }: GitChange): void {
  const values: string[] = JSON.parse(before ?? "[]");
  if (values.length === 0) git.run(["config", "--local", "--unset-all", name]);
  for (const [at, value] of values.entries())
    git.run(["config", "--local", at ? "--add" : "--replace-all", name, value]);
}

function restoreStashes(git: Git, steps: GitChange[]): void {
  const stashes = readRepository(git).stashes.filter((line) => !steps.some(({ name }) => name === line));
  const returning = steps.filter(({ before }) => before !== null).sort((a, b) => Number(a.before) - Number(b.before));
  for (const { name, before } of returning) stashes.splice(Number(before), 0, name);
  const ids = stashes.map((line) => parseStash(line).id);
  const top = ids.at(-1);
  if (top === undefined) {
    git.run(["update-ref", "-d", "refs/stash"]);
    return;
  }
  git.run(["rev-list", "--no-walk", "--quiet", ...ids, "--"]);
  const log = stashes.map((line, at) => `${ids[at - 1] ?? "0".repeat(top.length)} ${line}\n`).join("");
  // The log is what a second run goes by, so it comes last.
  replaceFile(join(sharedGitFolder(git.dir), "refs/stash"), `${top}\n`);
  replaceFile(stashLog(git.dir), log);
}

function replaceFile(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // Git passes over a name that ends so.
  const draft = `${path}.tapgate.lock`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}
