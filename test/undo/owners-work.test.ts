import { expect, test } from "vitest";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { ownersWork } from "../../src/undo/owners-work.ts";
import { saveSessionStart } from "../../src/undo/save.ts";
import { COMMITTED, project } from "./project.ts";

test("the owner's work is what was uncommitted, stashed or ignored when the session began", () => {
  const box = project(`${COMMITTED}; echo x > src/a; git stash -q; echo data/ >> .gitignore; mkdir data dist
    echo mine | tee src/a notes moving a.env data/old data/edited dist/x`);
  const idOf = (name) => box.sh(`git rev-parse ${name}`).trim();
  const [commit, stash] = [idOf("HEAD"), idOf("stash")];
  saveSessionStart(box.home, box.origin, UNHURRIED);
  box.sh(
    "git commit -qm two --allow-empty; echo x > src/b; git stash -q -- src/b; echo x | tee src/b made b.env data/new; mv moving moved",
  );
  box.call("sed -i s/mine/x/ data/edited a.env", { writes: [box.at("data/edited"), box.at("a.env")] });
  saveSessionStart(box.home, box.origin, UNHURRIED);

  const owners = ownersWork(box.home, "s");
  const theirs = "src src/a notes moved a.env data data/old data/edited".split(" ");
  const others = "src/b made b.env data/new dist missing".split(" ");
  expect([...theirs, ...others].filter((name) => owners.hasPath(box.at(name)))).toEqual(theirs);
  expect([commit, idOf("HEAD")].map((id) => owners.hasCommit(box.project, id))).toEqual([true, false]);
  expect([stash, idOf("stash")].map((id) => owners.hasStash(box.project, id))).toEqual([true, false]);
});

test("with no checkpoint from the session's start, all of it is the owner's", () => {
  const box = project("echo x > made");
  expect(ownersWork(box.home, "s").hasPath(box.at("made"))).toBe(true);
});
