import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { token } from "../../support/keys.ts";
import { repository } from "../../support/repository.ts";
import { judge } from "../judge.ts";

const notes = `Try it:\n\n    export GITHUB_TOKEN=${token}\n`;

function project(contents?: Parameters<typeof repository>[0]) {
  const { cwd, userHome, ...tools } = repository(contents);
  const verdict = (command: string) => judge(command, { cwd, userHome, profile: "relaxed", allow: ["git *"] });
  /** Why it asks, in spite of a pattern for all of git. */
  function asks(command: string) {
    const { decision, reason, findings } = verdict(command);
    for (const { grantable, coveredBy = [] } of findings.filter(({ rule }) => rule === "secret"))
      expect([grantable, coveredBy]).toEqual([undefined, []]);
    return decision === "allow" ? undefined : reason;
  }
  return { cwd, asks, ...tools };
}

test("adding a key asks and names its file and line, however the file is named", () => {
  const { asks } = project({ files: { "docs/my äpi.md": notes, "a.txt": "plain" } });
  for (const command of ["git add -A", "git add docs", "cd docs && git add .", "git -C docs add -A", "git add '*.md'"])
    expect(asks(command), command).toBe("git add stages what looks like a key, in docs/my äpi.md:3.");
  for (const command of ["git add a.txt", "git add -u", "git add -n .", "git add . ':!docs'", "git commit -am a"])
    expect(asks(command), command).toBeUndefined();
});

test("jj, which takes in files by itself, is searched where it shares git's checkout", () => {
  const { asks } = project({ files: { "docs/api.md": notes } });
  for (const command of ["jj commit -m a", "jj new", "jj git push"]) expect(asks(command)).toContain("docs/api.md:3");
  expect(project({ files: { "a.md": "plain" } }).asks("jj commit -m a")).toBeUndefined();
});

test("a commit is judged by what it would take", () => {
  const { asks, git, write } = project({ committed: { "a.js": "1\n2\n", "b.js": "" } });
  write({ "a.js": `1\n2\n++ b\nconst token = "${token}";\n` });
  expect([asks("git commit -m a"), asks("git commit -m a b.js")]).toEqual([undefined, undefined]);
  expect(asks("git commit -am a")).toContain("a.js:4");
  expect(asks("git commit -m a a.js")).toContain("a.js:4");
  expect(asks(`git commit -m 'Use ${token}'`)).toContain("a key in its message");
  git("add", "a.js");
  expect(asks("git commit -m a")).toBe("git commit commits what looks like a key, in a.js:4.");
});

test("a key that was committed before is not new where it stays, moves or is ignored", () => {
  const { asks, git, write } = project({ committed: { "a.md": notes, "b.md": notes, ".gitignore": "*.log" } });
  git("mv", "b.md", "c.md");
  write({ "a.md": `Title\n${notes.trimEnd()} # mine\n`, "a.log": notes });
  expect(asks("git add -A && git commit -m a")).toBeUndefined();
  expect(asks("git add -f a.log")).toContain("a.log:3");
});

test("a push asks about a key in any commit that no remote has, even one that a later commit removes", () => {
  const { asks, git, write } = project({ committed: { "old.md": notes, "a.md": "" } });
  git("update-ref", "refs/remotes/origin/trunk", "HEAD");
  git("switch", "--quiet", "-c", "fix/a");
  write({ "a.md": notes });
  git("commit", "-am", "Add notes");
  const commit = git("rev-parse", "--short", "HEAD").trim();
  write({ "a.md": "" });
  git("commit", "-am", "Take them out");
  const reason = `git push sends what looks like a key, in a.md:3 of commit ${commit}.`;
  expect([asks("git push"), asks("git push -u origin HEAD")]).toEqual([reason, reason]);

  git("switch", "--quiet", "trunk");
  expect(asks("git push origin fix/a:b")).toBe(reason);
  expect(asks("git switch fix/a && git push")).toBe(
    `${reason} git push sends commits to the current branch on its remote.`,
  );
  expect(asks("git push --all")).toBe(`${reason} git push sends commits to a branch on its remote.`);
  // No wildcard lifts these two, but they send no key.
  expect(asks("git push")).toBe("git push sends commits to the current branch on its remote.");
  expect(asks("git push origin --delete fix/a")).not.toContain("key");
});

test("a push finds a key in a commit's message, and one that came in with a merge itself", () => {
  const { asks, git, write } = project({ committed: { "a.md": "a\n" } });
  git("switch", "--quiet", "-c", "side");
  git("commit", "--allow-empty", "-m", "Side");
  git("switch", "--quiet", "trunk");
  git("merge", "--quiet", "--no-ff", "-m", "Merge", "side");
  write({ "a.md": `a\n${notes}` });
  git("commit", "--amend", "-am", "Merge");
  expect(asks("git push")).toContain("a.md:4 of commit");
  git("commit", "--allow-empty", "-m", `Use\n\n${token}`);
  expect(asks("git push")).toMatch(/in the message of commit \w+, and 1 more/);
});

test("a key that the same command writes first is found too", () => {
  const { asks } = project({ committed: { ".gitignore": "*.log", "a.md": "" }, files: { "k.log": notes } });
  expect(asks(`cat > b.md <<'EOF'\n${notes}EOF\ngit add b.md`)).toContain("line 3 of what is written to b.md");
  for (const writes of [
    `echo ${token} >> a.md`,
    `printf 'a\\n${token}' | tee -a a.md`,
    `{ echo a; echo ${token}; } >> a.md`,
    `sed -i 's/a/${token}/' a.md`,
    "cat k.log >> a.md",
    `echo ${token} > n.log && cat n.log >> a.md`,
  ])
    expect(asks(`${writes} && git commit -am a`), writes).toContain("written to a.md");
  expect(asks(`echo ${token} > n.log && echo k.log >> .gitignore && git add -A`)).toBeUndefined();
  expect(asks(`echo ${token} > b.md && git add a.md`)).toBeUndefined();
});

test("text that cannot be searched asks", () => {
  const { asks, write } = project({ files: { "big.txt": "a\n".repeat(9_000_000) } });
  expect(asks("git add big.txt")).toContain("could not search");
  write({ ".git/index": "broken" });
  expect(asks("git commit -m a")).toContain("could not search");
});

test("none of the repository's programs runs, and its attributes hide nothing", () => {
  const { cwd, asks, git, write } = project({ committed: { "a.md": "a\n", "b.md": "b\n" } });
  write({ "b.md": notes });
  git("commit", "-am", "Add notes");
  const marks = `#!/bin/sh\ntouch ${join(cwd, "ran")}\n`;
  write({ ".git/mark": marks, ".git/hooks/post-index-change": marks, "a.md": notes });
  write({ ".git/info/attributes": "* filter=x diff=x\n" });
  utimesSync(join(cwd, "b.md"), 1, 1);
  for (const key of ["filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external", "core.fsmonitor"])
    git("config", key, join(cwd, ".git/mark"));
  for (const key of ["filter.x.required", "diff.x.binary"]) git("config", key, "true");
  expect(asks("git add a.md b.md")).toContain("a.md:3");
  expect(asks("git commit -m a")).toBeUndefined();
  expect(asks("git push")).toContain("b.md:3");
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});
