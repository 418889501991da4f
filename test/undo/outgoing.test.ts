import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { changedByCommand } from "../../src/hook/changed-files.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { Mask } from "../../src/policy/secrets/mask.ts";
import { COMMITTED, project } from "./project.ts";

/** One commit is pushed and one is not. Then a change is staged, one is not, and a file is untracked. */
const PROJECT = `${COMMITTED}; git init -q --bare .git/far; git remote add origin "$PWD/.git/far"; git push -qu origin main
  echo 1 > done; git add done; git commit -qm two; git branch other HEAD~; echo 4 >> src/a; git add src/a; echo 6 >> src/b; echo 1 > new`;

function listed(box, command: string) {
  const { findings } = createClassifier({ home: box.home, config: defaultConfig(), startDir: box.project }).command(
    command,
    box.project,
  );
  const changed = changedByCommand(box.home, findings, new Mask(() => []));
  return changed?.id ? changed.files.slice(1).map((row) => row.split(" ")[0]) : changed?.files[0].split(":")[0];
}

test.each([
  ["git commit -m x", ["src/a"]],
  ["git commit -am x", ["src/a", "src/b"]],
  ["git commit -m x src/b", ["src/b"]],
  ["git add new && git commit -m x", ["new", "src/a"]],
  ["cd src && git add -A && git commit -m x", ["new", "src/a", "src/b"]],
  ["cd src && git add . && git commit -m x", ["src/a", "src/b"]],
  ["git push", ["done"]],
  ["git push origin HEAD:fresh", ["done"]],
  ["git add new && git commit -m x && git push origin main", ["done", "new", "src/a"]],
  ["git switch -c topic && git commit -m x && git push -u origin topic", ["done", "src/a"]],
  ["git push backup main", ["src/b", "src/a", ".gitignore", "done"]],
  ["touch more && git commit -m x", ["src/a", "and"]],
  ["git push origin other", undefined],
  ["git switch -c topic other && git push origin topic", "No diff"],
  ["git pull && git push", "No diff"],
  ["git push --all", "No diff"],
  ["git push --tags", "No diff"],
  ["git push --dry-run", undefined],
])("the card of `%s` lists %j", (command, files) => {
  expect(listed(project(PROJECT), command)).toEqual(files);
});

test("looking runs none of the repository's programs", () => {
  const box = project(`${PROJECT}; mkdir -p .git/info; echo '* diff=x filter=x' > .git/info/attributes
    for key in diff.external diff.x.textconv filter.x.clean core.fsmonitor; do git config $key 'touch ran; cat'; done`);
  expect(listed(box, "git add . && git commit -m x && git push")).toEqual(["done", "new", "src/a", "src/b"]);
  expect(existsSync(box.at("ran"))).toBe(false);
});
