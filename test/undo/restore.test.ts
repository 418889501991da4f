import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { contentReader } from "../../src/undo/contents.ts";
import { changesOf, findCheckpoint, latestCall } from "../../src/undo/history.ts";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { undo } from "../../src/undo/restore.ts";
import { noteTurnEnd, saveTurnStart } from "../../src/undo/save.ts";
import { observe } from "./model/project.ts";
import { COMMITTED, project } from "./project.ts";

test("a file, an index entry and a ref that have changed since are left alone and named", () => {
  const box = project(
    `${COMMITTED}; echo two >> src/a; git commit -qam two; echo mine | tee src/a src/b; git add src/a`,
  );
  const id = box.call("git reset -q --hard HEAD~", { discards: [{ path: box.project, staged: true }] });
  box.sh("echo later > src/a; git commit -qam later");
  const { restores, leaves } = box.shown(id);
  expect(restores).toEqual(["src/b"]);
  expect(leaves.map(({ name }) => name)).toEqual(["src/a", "src/a in the index", "branch main"]);
  undo(box.home, id);
  expect(box.sh("cat src/a src/b; git log -1 --format=%s")).toBe("later\nmine\nlater\n");
});

test("a dropped stash returns to its place among later ones", () => {
  const stash = (name) => `echo ${name} > src/a; git stash -qm ${name}`;
  const box = project(`${COMMITTED}; ${stash("one")}; ${stash("two")}`);
  const id = box.call("git stash drop -q 'stash@{1}'", { checkouts: [box.project] });
  box.sh(stash("three"));
  undo(box.home, id);
  expect(box.sh("git stash list --format=%gs; git stash pop -q 2; cat src/a")).toBe(
    "On main: three\nOn main: two\nOn main: one\none\n",
  );
});

test("nothing is written or removed through a link that has taken a folder's place", () => {
  const box = project("mkdir dir other; echo mine > dir/f");
  const id = box.call("mv dir/f dir/g", { removes: [box.at("dir/f"), box.at("dir/g")] });
  box.sh("mv dir/g other; rmdir dir; ln -s other dir");
  expect(undo(box.home, id).steps).toEqual([]);
  expect(readdirSync(box.at("other"))).toEqual(["g"]);
});

test("a folder that the call made stays while it holds later work", () => {
  const box = project("true");
  const id = box.call("mkdir -p a/b; echo x > a/b/f", { writes: [box.at("a/b/f")] });
  box.sh("echo later > a/mine");
  expect(box.shown(id)).toMatchObject({ removes: ["a/b/", "a/b/f"], leaves: [{ name: "a/" }] });
});

test("a file that only ceased to be ignored is not taken for a new one", () => {
  const box = project(`${COMMITTED}; echo private/ >> .gitignore; mkdir private; echo mine | tee a.env private/key`);
  expect(box.shown(box.call("rm .gitignore", { checkouts: [box.project] }))).toMatchObject({
    restores: [".gitignore"],
    removes: [],
    leaves: [],
  });
});

test("an ignored file that unread code overwrote is named as not saved", () => {
  const box = project(`${COMMITTED}; echo mine > a.env`);
  const id = box.call("echo other text > a.env", { checkouts: [box.project] });
  expect(box.shown(id).leaves).toMatchObject([{ name: "a.env", why: "not-saved" }]);
});

test("a whole turn is undone, ignored files and commits too, and its diff leaves out earlier work", () => {
  const box = project(`${COMMITTED}; echo mine | tee a.env notes src/a`);
  const before = observe(box);
  const { id } = saveTurnStart(box.home, box.origin, UNHURRIED);
  box.call("echo first > a.env", { writes: [box.at("a.env")] });
  box.call("echo second > a.env", { writes: [box.at("a.env")] }, { notes: ["It pushed main."] });
  box.sh("echo new > made; echo more >> src/b; git add made src/b; git commit -qm two");
  noteTurnEnd(box.home, "s", UNHURRIED);

  const read = contentReader(box.home);
  const text = (entry) => entry && read(entry).toString();
  const { changes } = changesOf(box.home, findCheckpoint(box.home, id));
  const files = changes.filter(({ kind }) => kind === "file");
  expect(files.map(({ name, before, after }) => [name, text(before), text(after)]).sort()).toEqual([
    [box.at("a.env"), "mine\n", "second\n"],
    [box.at("made"), null, "new\n"],
    [box.at("src/b"), "1\n2\n3\n4\n5\n", "1\n2\n3\n4\n5\nmore\n"],
  ]);
  expect(box.shown(id).warnings).toEqual(["Cannot be taken back: It pushed main."]);
  undo(box.home, id);
  expect(observe(box)).toEqual(before);
  expect(latestCall(box.home, box.project)).toBeUndefined();
});

test("it says when the end was not noted, and when another session shares the checkout", () => {
  const box = project("echo mine > f");
  const { id } = box.save({ writes: [box.at("f")] });
  box.sh("echo other > f");
  saveTurnStart(box.home, { ...box.origin, session: "another" });
  expect(box.shown(id)).toMatchObject({
    restores: ["f"],
    warnings: [expect.stringContaining("cannot know"), expect.stringContaining("1 other session")],
  });
});

test("it refuses a plan other than the one that was shown", () => {
  const box = project("echo mine | tee f g");
  const id = box.call("rm f g", { removes: [box.at("f"), box.at("g")] });
  const { fingerprint } = box.shown(id);
  box.sh("echo later > f");
  expect(() => undo(box.home, id, fingerprint)).toThrow("nothing was undone");
  expect(existsSync(box.at("g"))).toBe(false);
});

test("a step that fails is named, and a second run finishes it", () => {
  const box = project(`${COMMITTED}; echo mine > src/a; git add src/a; git add -N $(touch new; echo new)`);
  const before = [box.sh("git status -s"), observe(box)];
  const id = box.call("git reset -q --hard; touch .git/index.lock", {
    discards: [{ path: box.project, staged: true }],
  });
  expect(undo(box.home, id).left).toMatchObject([{ why: "failed" }, { why: "failed" }]);
  box.sh("rm .git/index.lock");
  undo(box.home, latestCall(box.home, box.project).id);
  expect([box.sh("git status -s"), observe(box)]).toEqual(before);
});

test("a repository's own folder comes back, though git could have given back its files", () => {
  const box = project(`mkdir inner; cd inner; ${COMMITTED}`);
  const before = observe(box);
  const id = box.call("rm -r inner", { removes: [box.at("inner")] });
  expect(box.shown(id).restores).toEqual([
    "inner/",
    "inner/.git/",
    "inner/.gitignore",
    "inner/src/",
    "inner/src/a",
    "inner/src/b",
  ]);
  undo(box.home, id);
  expect(observe(box)).toEqual(before);
});

test("a repository with no commit yet is saved too", () => {
  const box = project("git init -q; mkdir src; echo mine | tee src/a src/b; git add src/a");
  const before = observe(box);
  undo(box.home, box.call("git rm -qf src/a; rm -r src", { removes: [box.at("src")], checkouts: [box.project] }));
  expect(observe(box)).toEqual(before);
});

test("in a large folder, whose committed files are not read, converted and edited ones come back exactly", () => {
  const box =
    project(`git init -q; echo '* text=auto' > .gitattributes; mkdir src; for n in $(seq 1001); do echo x > src/$n; done
    printf 'x\\r\\n' > src/1; git add .; git commit -qm one; git update-index --assume-unchanged src/2; echo y | tee src/2 src/3`);
  const before = observe(box);
  undo(box.home, box.call("rm src/?", { removes: [box.at("src")] }));
  expect(observe(box)).toEqual(before);
});

test("in a large repository, a committed file comes back as git would check it out", () => {
  // Long names make the index large without a file on disk.
  const box = project(`git init -q; echo '* eol=crlf' > .gitattributes; printf 'x\\r\\n' > f; git add .
    long=$(printf 'folder/%.0s' $(seq 400)); blob=$(git rev-parse :f)
    for n in $(seq 800); do printf '100644 %s\\t%s\\n' $blob $long$n; done | git update-index --index-info
    git ls-files folder | git update-index --skip-worktree --stdin; touch -t 202001010000 f; git add f; git commit -qm one`);
  const { steps } = undo(box.home, box.call("echo y > f", { checkouts: [box.project] }));
  expect(steps).toMatchObject([{ before: { checkedOut: { name: "f" } } }]);
  expect(box.read("f")).toBe("x\r\n");
});

test("an ignored file that another branch's file replaces comes back", () => {
  const box = project(`${COMMITTED}; git checkout -qb side; echo theirs > a.env; git add -f a.env; git commit -qm two
    git checkout -q main; echo mine > a.env`);
  const before = observe(box);
  undo(box.home, box.call("git checkout -q side", { brings: [{ dir: box.project, revision: "side" }] }));
  expect(observe(box)).toEqual(before);
});
