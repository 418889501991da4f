import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { preview } from "../../../src/hook/previews/previews.ts";
import { Mask } from "../../../src/policy/secrets/mask.ts";
import { judge } from "../../policy/judge.ts";
import { sandbox } from "../../support/fixtures.ts";

afterEach(() => vi.unstubAllEnvs());

function project() {
  const box = sandbox();
  vi.stubEnv("HOME", box.userHome);
  const findings = (text) =>
    judge(text, { cwd: box.project, userHome: box.userHome }).findings.map((each) => ({ ...each, decision: "ask" }));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return {
    ...box,
    add: (name, content = "") => box.write(join(box.project, name), content),
    git: (...args) => execFileSync("git", [...identity, ...args], { cwd: box.project, env: box.env, stdio: "pipe" }),
    shown: async (...texts) =>
      (await preview(texts.flatMap(findings), new Mask(() => []))).map((line) => line.replace(/\b[\da-f]{7}\b/g, "#")),
  };
}

/** `main` has "mine" where `origin/main` has "theirs". */
function diverged() {
  const box = project();
  const commit = (subject) => box.git("commit", "--allow-empty", "-m", subject);
  box.git("init", "-b", "main");
  box.git("init", "--bare", "../remote.git");
  box.git("remote", "add", "origin", "../remote.git");
  commit("base");
  commit("theirs");
  box.git("push", "-u", "origin", "main");
  box.git("reset", "HEAD~");
  commit("mine");
  return box;
}

test("shows a script with those that run around and inside it, masked", async () => {
  const { add, shown } = project();
  const scripts = { preship: "npm run lint", ship: "TOKEN=abcdef upload", postship: "npm run ship", lint: "biome ci" };
  add("package.json", `\uFEFF${JSON.stringify({ scripts })}`);
  expect(await shown("npm run ship")).toEqual([
    "Script preship runs: npm run lint",
    "Script ship runs: TOKEN=[masked] upload",
    "Script postship runs: npm run ship",
    "Script lint runs: biome ci",
  ]);
  expect(await shown("yarn lint")).toEqual(["Script lint runs: biome ci"]);
  expect(await shown("npm run lint --prefix other", "npm run constructor")).toEqual([]);
});

test("shows what a push sends, overwrites or deletes", async () => {
  const { shown } = diverged();
  const sends = "Sends 1 commit to origin/main: # mine";
  const overwrites = "Overwrites 1 commit on origin/main, as last fetched: # theirs";
  expect(await shown("git push")).toEqual([sends]);
  expect(await shown("git push --force origin HEAD")).toEqual([overwrites, sends]);
  expect(await shown("git -C . push origin +main")).toEqual([overwrites, sends]);
  expect(await shown("git push -f origin HEAD~1:main")).toEqual([overwrites]);
  expect(await shown("git push -u origin main:topic")).toEqual(["Sends 1 commit to origin/topic (new): # mine"]);
  expect(await shown("git push origin --delete main")).toEqual([
    "Deletes origin/main, which alone has 2 commits: # theirs; # base",
  ]);
  expect(await shown("git commit -am x", "git push")).toEqual([sends, expect.stringContaining("commits first")]);
});

test("says nothing of a push rather than half of it", async () => {
  const { shown, git } = diverged();
  expect(await shown("git push --mirror", "git push elsewhere main")).toEqual([]);
  expect(await shown("git switch other", "git push")).toEqual([]);
  git("config", "push.default", "matching");
  expect(await shown("git push")).toEqual([]);
});

test("runs no helper that the repository names, and no git from its PATH", async () => {
  const { shown, git, add, project: root } = diverged();
  const helper = join(root, "git");
  add("git", `#!/bin/sh\n: > ${root}/marker\n`);
  chmodSync(helper, 0o755);
  for (const key of ["core.fsmonitor", "core.pager", "gpg.program", "remote.origin.uploadpack"])
    git("config", key, helper);
  for (const key of ["log.showSignature", "remote.origin.promisor"]) git("config", key, "true");
  add(".git/refs/remotes/origin/absent", `${"1".repeat(40)}\n`);
  vi.stubEnv("PATH", `.:${root}`);
  expect(await shown("git push -f", "git push -f origin main:absent")).toContain(
    "Sends 1 commit to origin/main: # mine",
  );
  expect(existsSync(join(root, "marker"))).toBe(false);
});

test("leaves out what is broken or never answers", async () => {
  const { shown, add, project: root } = diverged();
  add("package.json", "{");
  add("other/package.json", JSON.stringify({ scripts: { ship: "upload" } }));
  execFileSync("mkfifo", [join(root, ".git/packed-refs")]);
  expect(await shown("npm run ship", "git push", "cd other && npm run ship")).toEqual(["Script ship runs: upload"]);
});
