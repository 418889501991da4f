import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { classify } from "../../src/policy/classify.ts";
import { sandbox } from "../support/fixtures.ts";
import { judge } from "./judge.ts";

let box;
beforeEach(() => {
  box = sandbox();
  const scripts = { tidy: "rm a.txt && sed -i s/a/b/ src/a.ts" };
  const files = { "a.txt": "a", "b.txt": "b", "src/a.ts": "a", "lib/a.ts": "l", "tidy.sh": "#!/bin/sh\nrm b.txt\n" };
  for (const [name, text] of Object.entries({ ...files, "package.json": JSON.stringify({ scripts }) }))
    box.write(join(box.project, name), text);
  symlinkSync("a.txt", join(box.project, "link"));
  symlinkSync("src", join(box.project, "door"));
  execFileSync("git", ["init", "-q"], { cwd: box.project, env: box.env });
});

const effectsOf = (command) =>
  judge(command, { cwd: box.project, userHome: box.userHome }).findings.flatMap(({ effects = [] }) => effects);

/** Each effect in a few words. `src/…` is for some files in that folder, and `?` for what is not known. */
function changesOf(command) {
  const shown = (path) => relative(box.project, path) || ".";
  const lines = effectsOf(command).map(({ kind, of, paths = [], within = [], unknown, from, to, refs }) => {
    const words = [...paths.map(shown), ...within.map((folder) => `${shown(folder)}/…`), ...(unknown ? ["?"] : [])];
    if (kind === "move") words.push(shown(from), shown(to));
    if (["rewrite", "branch", "tag"].includes(kind)) words.push(...(refs ?? ["?"]));
    return [kind, ...(of ? [of] : []), ...words].join(" ");
  });
  return [...new Set(lines)].join("; ");
}

test.each([
  ["cat a.txt | grep a > /dev/null; git status; git branch -a; git clean -n; git stash list", ""],
  ["mkdir -p src && tsc --noEmit && prettier --check .", ""],
  ["rm a.txt b.txt", "remove a.txt b.txt"],
  ["rm *.txt", "remove a.txt b.txt"],
  ["cd src && rm -r ../lib", "remove lib"],
  ["rm link door/a.ts", "remove link src/a.ts"],
  ["rm -r door/", "remove src"],
  ['rm a.txt "./$X"', "remove a.txt ?; unknown"],
  ["unlink a.txt", "remove a.txt"],
  ["rimraf 'src/**/*.ts'", "remove src/…"],
  ["find src -name '*.ts' -delete", "remove src/…"],
  ["find -L src -delete", "remove src/… ?"],
  ["find src -name '*.ts' -exec rm {} +", "remove src/a.ts src/…"],
  ["find src -name '*.ts' | xargs rm", "remove src/a.ts src/…"],
  ["echo a > a.txt", "overwrite a.txt"],
  ["echo a > link", "overwrite link a.txt"],
  ["echo a >> a.txt", "edit a.txt"],
  ["ls | tee a.txt", "overwrite a.txt"],
  ["ls | tee -a a.txt", "edit a.txt"],
  ["cp a.txt b.txt", "overwrite b.txt"],
  ["cp src/a.ts lib", "overwrite lib/a.ts"],
  ["cp -r src/. lib", "overwrite lib/a.ts"],
  ["rsync -a --delete src/ lib", "overwrite lib/a.ts; remove lib/…"],
  ["mv a.txt b.txt", "overwrite b.txt; move a.txt b.txt"],
  ["mv link src", "overwrite src/link; move link src/link"],
  ["mv -n a.txt b.txt", "move a.txt b.txt"],
  ['for f in *.txt; do mv "$f" "$f.old"; done', "remove a.txt b.txt"],
  ["sed -i s/a/b/ a.txt", "edit a.txt"],
  ["sed -i '' s/a/b/ a.txt", "edit a.txt"],
  ["sed -Ei -e s/a/b/ a.txt", "edit a.txt"],
  ["gsed --in-place s/a/b/ a.txt", "edit a.txt"],
  ["sed -ni 1p a.txt", "edit a.txt"],
  ["sed -i d a.txt", "overwrite a.txt"],
  ["sed -i.bak s/a/b/ a.txt", "edit a.txt; overwrite a.txt.bak"],
  ["prettier --write a.txt src", "edit a.txt src/…"],
  ["prettier --write 'src/**/*.ts'", "edit src/…"],
  ["gofmt -w src", "edit src/…"],
  ["black", "edit ./…"],
  ["curl -o a.txt https://example.com", "overwrite a.txt; fetch"],
  ["perl -pi -e s/a/b/ a.txt", "unknown"],
  ["tar xf a.tar", "unknown"],
  ["frobnicate", "unknown"],
  ["$TOOL", "unknown"],
  ["npm install", "install; unknown"],

  ["timeout 5 env A=1 sh -c 'rm a.txt'", "remove a.txt"],
  ["npm run tidy", "script; remove a.txt; edit src/a.ts"],
  ["sh tidy.sh", "remove b.txt; unknown"],
  ["ssh db1 rm -r /tmp/a", "ssh"],

  ["git restore a.txt", "discard changes a.txt"],
  ["git restore --staged a.txt", "stage"],
  ["git -C src restore '*.ts'", "discard changes src/…"],
  ["git -C src restore :/", "discard changes ./…"],
  ["git --work-tree=/srv restore a.txt", "discard changes ?; unknown"],
  ["git checkout -- a.txt", "discard changes a.txt"],
  ["git checkout HEAD~1 a.txt src", "discard changes a.txt src"],
  ["git checkout .", "discard changes ."],
  ["git checkout main", "switch"],
  ["git checkout -f main", "switch; discard changes ./…"],
  ["git switch -C main", "switch; branch ?"],
  ["git -C src reset --hard HEAD~1", "stage; rewrite HEAD; discard changes ./…"],
  ["git -C src clean -fd", "discard untracked src"],
  ["git clean -fdx -e lib", "discard untracked-and-ignored .; unknown"],
  ["git stash", "stash"],
  ["git stash -u", "stash; discard untracked ./…"],
  ["git stash drop", "rewrite refs/stash@{0}"],
  ["git stash drop 2", "rewrite refs/stash@{2}"],
  ["git stash clear", "rewrite refs/stash"],
  ["git branch -D old", "branch refs/heads/old"],
  ["git tag -d v1", "tag refs/tags/v1"],
  ["git commit --amend --no-edit", "commit; rewrite HEAD"],
  ["git rebase main", "rewrite HEAD"],
  ["git rebase main topic", "rewrite ?; switch"],
  ["git merge --abort", "merge; rewrite HEAD; discard changes ./…"],
  ["git worktree remove --force lib", "remove lib"],
  ["git worktree remove elsewhere", "remove ?"],
  ["git rm -r src", "stage; remove src"],
  ["git rm --cached a.txt", "stage"],
  ["git mv a.txt src", "stage; move a.txt src/a.txt"],
])("%s has the effects: %s", (command, expected) => {
  expect(changesOf(command)).toBe(expected);
});

test("what leaves the machine says where it goes", () => {
  expect(effectsOf("git -C src push origin +HEAD:main :old")).toMatchObject([
    {
      kind: "push",
      dir: join(box.project, "src"),
      remote: "origin",
      refs: [
        { source: "HEAD", destination: "main", forced: true },
        { source: "", destination: "old", forced: false },
      ],
    },
  ]);
  expect(effectsOf("git push --all")).toMatchObject([{ kind: "push", extra: "unknown", plain: false }]);
  expect(effectsOf("curl -d a https://API.example.com/b")).toMatchObject([
    { kind: "fetch", hosts: ["api.example.com"], method: "POST", onlyReads: false },
  ]);
  expect(effectsOf("gh -R a/b pr comment 1 -b hi")).toMatchObject([{ repositories: ["github.com/a/b"], plain: true }]);
  expect(effectsOf("ssh -p 22 -l me db1 ls")).toEqual([{ kind: "ssh", place: "me@db1:22", plain: true }]);
});

test("the public verdict has no effects", () => {
  const [finding] = classify("rm a.txt", { cwd: box.project }).findings;
  expect(finding).toMatchObject({ text: "rm a.txt" });
  expect(finding).not.toHaveProperty("effects");
});
