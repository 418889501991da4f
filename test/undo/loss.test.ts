import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { previewLoss } from "../../src/undo/loss.ts";
import { COMMITTED, project } from "./project.ts";

const preview = (targets, limits = {}) => previewLoss(targets, { ...UNHURRIED, ...limits });

test("a removal loses only what git cannot give back, and nothing is saved", () => {
  const box = project(
    `${COMMITTED}; seq 2 6 > src/a; printf '\\0' > src/image.env; ln -s a src/link; git add src/link; git commit -qm two`,
  );
  expect(preview({ removes: [box.at("src")] }).files).toEqual([
    { path: box.at("src/a"), lines: { added: 3, removed: 1 } },
    { path: box.at("src/image.env") },
  ]);
  expect(preview({ writes: [box.at("src/b")] }).files).toEqual([]);
  expect(preview({ removes: [box.at("src")] }, { fileBytes: 5 }).problem?.why).toBe("too-large");
  expect(existsSync(box.home.dir)).toBe(false);
});

test("a discard counts staged changes only where it takes them, and its fingerprint follows the content", () => {
  const box = project(`${COMMITTED}; seq 5 > src/a; git add src/a; seq 6 > src/a; echo mine > notes`);
  const loss = (staged) => preview({ discards: [{ path: box.project, staged }] });
  const { files, fingerprint } = loss(false);
  expect(files).toEqual([{ path: box.at("src/a"), lines: { added: 1, removed: 0 } }]);
  expect(loss(true).files).toEqual([{ path: box.at("src/a"), lines: { added: 3, removed: 0 } }]);
  box.sh("touch src/a; echo more >> notes");
  expect(loss(false).fingerprint).toBe(fingerprint);
  box.sh("seq 7 > src/a");
  expect(loss(false).fingerprint).not.toBe(fingerprint);
});

test("the commits that no other ref holds are lost, and the stash that is named", () => {
  const box =
    project(`${COMMITTED}; git commit -qm two --allow-empty; git checkout -qb side; git commit -qm three --allow-empty
    git checkout -q main; for name in old new; do echo $name > src/a; git stash -qm $name; done`);
  const dropping = (...drops) => preview({ drops: drops.map(([ref, to]) => ({ dir: box.project, ref, to })) });
  const subjects = (...drops) => dropping(...drops).commits.map(({ subject }) => subject);
  expect(subjects(["side"])).toEqual(["three"]);
  expect(subjects(["HEAD", "HEAD~"])).toEqual([]);
  expect(subjects(["HEAD", "HEAD~"], ["side"])).toEqual(["three", "two"]);
  expect(dropping(["stash@{1}"]).stashes).toMatchObject([{ message: "On main: old" }]);
  expect(dropping(["stash"]).stashes).toHaveLength(2);
});
