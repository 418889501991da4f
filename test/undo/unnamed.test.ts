// Commands that reach the owner's files without naming them. Each really runs, in a throwaway project.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { undo } from "../../src/undo/restore.ts";
import { summarize } from "../../src/undo/summary.ts";
import { observe } from "./model/project.ts";
import { runSaved } from "./model/reverse.ts";
import { COMMITTED, project } from "./project.ts";

const OWNERS = `${COMMITTED}; printf 'data\\nout\\ntmp\\n' >> .gitignore; git commit -qam two; mkdir data; echo mine | tee data/x notes`;
const script = (name, body) => `echo '${JSON.stringify({ scripts: { [name]: body } })}' > package.json`;

test.each([
  ["node wipe.js", `echo 'require("fs").rmSync("data", { recursive: true })' > wipe.js; git add .; git commit -qm js`],
  ["ln -s data link && rm link/x", "true"],
  ["mkdir new; echo y > new/x; cp -r new/. data", "true"],
  ["mkdir -p new/data; echo y > new/data/x; cp -r new/* .", "true"],
  ["tar xf old.tar", "tar cf old.tar data; echo later > data/x"],
  ["git add -f data && git reset --hard", "true"],
  ["git stash pop", "git stash -qa"],
  ["rm .gitignore && git clean -fd", "true"],
  ["git checkout -- . && git clean -fd", "echo big >> .gitignore; truncate -s 5M big"],
  ["rm -r out", "mkdir out; echo mine > out/plot.png"],
  ["npm run build", `${script("build", "rm -r tmp")}; mkdir tmp; echo mine > tmp/draft`],
  ["npm test", script("test", "mv notes data/x")],
])("`%s` is undone exactly", async (command, more) => {
  const box = project(`${OWNERS}; ${more}`);
  const before = observe(box);
  const id = await runSaved(box, command, "c");
  expect(observe(box)).not.toEqual(before);
  undo(box.home, id);
  expect(observe(box)).toEqual(before);
});

test.each([
  ["git stash drop", "echo x > src/a; git stash -q"],
  ["git branch -D side", "git switch -qc side; echo x > src/a; git commit -qam side; git switch -q main"],
  ["git reset --hard", "echo staged > src/a; git add src/a; echo later > src/a"],
])("`%s` is undone after git has pruned what it dropped", async (command, more) => {
  const box = project(`${COMMITTED}; ${more}`);
  const before = observe(box);
  const id = await runSaved(box, command, "c");
  box.sh("git reflog expire --expire=now --all; git prune --expire=now");
  undo(box.home, id);
  box.sh("git fsck");
  expect(observe(box)).toEqual(before);
});

test("an undo does not remove what was moved from a place that was not saved", async () => {
  const box = project(`${OWNERS}; mkdir dist; echo built > dist/a.js`);
  await sleep(20);
  const { leaves } = summarize(undo(box.home, await runSaved(box, "mv dist kept", "c")));
  expect(box.read("kept/a.js")).toBe("built\n");
  expect(leaves).toContainEqual({ name: "kept/a.js", why: "only-copy", reason: "may be the only copy" });
});

test("an undo keeps a stash while a file that it holds is left alone", async () => {
  const box = project(`${COMMITTED}; echo mine > src/a`);
  const id = await runSaved(box, "git stash", "c");
  box.sh("echo later > src/a");
  undo(box.home, id);
  expect([box.read("src/a"), box.sh("git show stash:src/a")]).toEqual(["later\n", "mine\n"]);
});
