import { existsSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { machineFacts } from "../../../src/policy/facts/machine-facts.ts";
import { isBuildOutput } from "../../../src/policy/paths/build-output.ts";
import { repository } from "../../support/repository.ts";

const factsOf = ({ cwd, userHome }: { cwd: string; userHome: string }) =>
  machineFacts({ gateHome: `${userHome}/.tapgate`, userHome, project: cwd });

test("git gives back only what the last commit has as it is", () => {
  const repo = repository({
    committed: { ".gitignore": "*.db\n", "a/é *.txt": "1", "a/b/c": "2", "edited/a": "1", "grown/a": "1", "d/a": "1" },
    files: { "edited/a": "2", "grown/new": "1", "d/local.db": "1", staged: "1" },
  });
  symlinkSync("b", `${repo.cwd}/a/link`);
  repo.git("add", "a");
  repo.git("commit", "--quiet", "--message=Link");
  repo.git("add", "staged");
  const { git } = factsOf(repo);
  const names = ["a", "a/é *.txt", "grown/a", "edited", "edited/a", "grown", "d", "staged", "missing", ".git"];
  expect(names.filter((name) => git.canRestore([`${repo.cwd}/${name}`]))).toEqual(["a", "a/é *.txt", "grown/a"]);
  expect(git.canRestore([repo.cwd])).toBe(false);
  expect(git.canRestore([`${repo.cwd}/a`, `${repo.cwd}/edited/a`])).toBe(false);
  expect(git.untracked(repo.cwd)).toEqual([`${repo.cwd}/grown/new`]);
  expect(git.tracked(`${repo.cwd}/d`)).toEqual([`${repo.cwd}/d/a`]);
  expect([git.ignores(`${repo.cwd}/d/local.db`), git.ignores(`${repo.cwd}/d/a`)]).toEqual([true, false]);
});

test("asking runs none of the repository's configured code", () => {
  const repo = repository({ committed: { ".gitattributes": "* filter=mark\n", a: "1" }, files: { a: "2" } });
  const marker = `${repo.userHome}/marker`;
  for (const key of ["filter.mark.clean", "core.fsmonitor", "core.pager"]) repo.git("config", key, `touch ${marker}`);
  const { git } = factsOf(repo);
  const path = `${repo.cwd}/a`;
  const answers = [git.canRestore([path]), git.ignores(path), git.tracked(path), git.untracked(repo.cwd)];
  expect(answers).toEqual([false, false, [path], []]);
  expect(existsSync(marker)).toBe(false);
});

test("build output is told from source and from other ignored files", () => {
  const repo = repository({
    committed: { ".gitignore": "/lib/\n*.db\ndata\n", "build/release.sh": "1", "bin/run": "1" },
    files: { "lib/a.js": "1", "bin/a.db": "1", "data/a": "1", "src/target/a.rs": "1", "target/a": "1", app: "\x7fELF" },
  });
  const output = ["lib", "lib/a.js", "target/a", "web/node_modules/a", "dist", "src/a.o", "coverage.out", "app"];
  const other = ["", "build", "bin", "bin/a.db", "data", "src/target/a.rs", "src/lib", "../dist"];
  const facts = factsOf(repo);
  const found = [...output, ...other].filter((name) => isBuildOutput(facts.realPath(`${repo.cwd}/${name}`), facts));
  expect(found).toEqual(output);
});
