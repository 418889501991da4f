import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { defaultConfig, type Profile } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { judgeFileAccess } from "../../src/policy/classify-file.ts";
import { currentBranch, findProject } from "../../src/policy/facts/project.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { judge } from "./judge.ts";

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(() => {
  vi.unstubAllEnvs();
  return sandbox.dispose();
});

const put = (path: string, content: string | object = "") => sandbox.write(join(sandbox.project, path), content);
const link = (path: string, target: string) => symlinkSync(join(sandbox.userHome, target), join(sandbox.project, path));
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
    cwd: sandbox.project,
    env: sandbox.env,
    stdio: "ignore",
  });

function expectVerdicts(expected: Record<string, string>, profile: Profile = "relaxed") {
  const found = Object.keys(expected).map((command) => {
    const { decision, rule } = judge(command, { profile, cwd: sandbox.project, userHome: sandbox.userHome });
    return [command, decision === "allow" ? decision : rule];
  });
  expect(Object.fromEntries(found)).toEqual(expected);
}

describe("with real files", () => {
  test("a link counts as what it leads to, even before that exists", () => {
    put("../.ssh/id_rsa");
    put("../other/deep/a");
    link("notes.txt", ".ssh/id_rsa");
    link("gate", ".tapgate");
    link("rc", ".bashrc");
    link("away", "other/deep");
    expectVerdicts({
      "cat notes.txt": "secret",
      "cat *.txt": "secret",
      "grep -R a .": "secret",
      "grep -r a .": "allow",
      "ls gate/": "self-protection",
      "echo a >> rc": "write-outside",
      "touch away/../b": "write-outside",
      "cd away && make test": "outside-project",
      "cd away && cd ../deep && touch b": "unknown-word",
    });
  });

  test("a search or a glob counts as the files that it would open", () => {
    put("api/.env");
    put("config/secrets.json");
    put("src/a.ts");
    expectVerdicts({
      "grep -r KEY api": "secret",
      "grep -r KEY --include='*.ts' .": "allow",
      "grep -r -e --include=*.ts api": "secret",
      "rg KEY api src": "allow",
      "rg --hidden KEY api": "secret",
      "rg -t sh --type-add sh:.env KEY api": "secret",
      "rg -t all KEY api": "secret",
      "rg -t ruby -t yaml KEY": "allow",
      "rg -t json KEY": "secret",
      "rg KEY -g '*.{ts,json}'": "secret",
      "cat config/*": "secret",
      'for f in */*.json; do cat "$f"; done': "secret",
      "find . -name '*.json' | xargs cat": "secret",
      "find api -type f | xargs wc -l": "secret",
      "find src -type f | xargs wc -l": "allow",
      "cp -r api /tmp/copy": "secret",
    });
  });

  test("a glob that would pick up a file named like an option asks", () => {
    put("--pre=sh");
    expectVerdicts({ "rg a *": "unknown-option", "rg a ./*": "allow", "find *": "unknown-option" });
  });

  test("package scripts are judged by their body", () => {
    const scripts = {
      build: "rm -rf dist && tsc",
      hello: "echo hi",
      tidy: "rm -rf dist",
      ship: "node ship.js",
      fmt: "prettier -w .",
      gen: "echo",
      pregen: "git push",
      both: "npm run hello && npm run build",
      loop: "npm run loop",
      why: "git push",
    };
    put("package.json", { scripts: { ...scripts, storybook: "storybook dev --host 0.0.0.0", show: "cat" } });
    expectVerdicts(
      {
        "npm run build": "allow",
        "npm run both": "allow",
        "npm run tidy": "project-work",
        "npm run ship": "publish",
        "npm run fmt": "project-work",
        "npm run gen": "push",
        "npm run show -- .env": "secret",
        "npm run loop": "allow",
        "yarn why": "push",
      },
      "standard",
    );
    expectVerdicts({ "npm run fmt": "allow", "echo {} >> package.json && npm run hello": "runs-code" });
    const [finding] = judge("npm run storybook", { cwd: sandbox.project, userHome: sandbox.userHome }).findings;
    expect(finding).toMatchObject({ risk: "medium", grantable: { pattern: "npm run storybook *" } });
  });

  test("npx asks for what the project has not installed", () => {
    put("node_modules/.bin/tsc");
    put("packages/a/b");
    expectVerdicts({ "npx tsc": "allow", "cd packages/a && npx tsc": "allow", "npx eslint": "install" });
  });

  test("inline Python that would import a project's file is no longer a read", () => {
    expectVerdicts({ "python -c 'import json'": "allow" }, "readonly");
    put("re.py");
    expectVerdicts({ "python -c 'import json'": "project-check" }, "readonly");
  });

  test("tapgate is known by its package, under any name", () => {
    put("../tool/package.json", { name: "tapgate", scripts: { start: "node dist/cli.js serve" } });
    put("../tool/dist/cli.js");
    link("t", "tool/dist/cli.js");
    expectVerdicts({
      "./t trust": "self-protection",
      "node ../tool/dist/cli.js serve": "self-protection",
      "npm --prefix ../tool start": "self-protection",
    });
  });

  test("the project is the git root with its worktrees, and never the home folder", () => {
    git("init", "-b", "first");
    git("commit", "--allow-empty", "-m", "a");
    git("branch", "second");
    git("worktree", "add", "../linked");
    put("src/a.ts");
    expect(findProject(join(sandbox.project, "src"), sandbox.userHome)).toBe(sandbox.project);
    expect(findProject(sandbox.userHome, sandbox.userHome)).toBeUndefined();
    expect([sandbox.project, join(sandbox.userHome, "linked")].map(currentBranch)).toEqual(["first", "linked"]);
    expectVerdicts({
      "cd ../linked && make test": "allow",
      "cd .. && make test": "outside-project",
      "git checkout second": "allow",
      "git checkout src": "destroy",
    });
  });

  test("a chosen home is protected as well as the usual one", () => {
    const home = locateHome(join(sandbox.root, "gate"));
    const classifier = createClassifier({
      home,
      config: defaultConfig(),
      startDir: sandbox.project,
      userHome: sandbox.userHome,
    });
    for (const path of [home.config, "~/.tapgate/.env"])
      expect(classifier.command(`cat ${path}`, sandbox.project).rule).toBe("self-protection");
  });

  test("a repository cannot widen the temp folder", () => {
    vi.stubEnv("TMPDIR", "/etc");
    expectVerdicts({ "touch /etc/a": "write-outside" });
  });
});

test.each([
  ["read", "~/.tapgate/.env", false, "deny"],
  ["read", "gate/config.json", false, "deny"],
  ["read", "~/.tap{gate,x}/*", false, "deny"],
  ["read", "..", true, "deny"],
  ["write", "../.tapgate/config.json", false, "deny"],
  ["write", ".git/hooks/pre-commit", false, "ask"],
  ["write", "sub/.tapgate.json", false, "ask"],
  ["write", "~/.claude/settings.json", false, "ask"],
  ["write", "~/.config/opencode/plugins/tapgate.js", false, "ask"],
  ["write", "opencode.jsonc", false, "ask"],
  ["write", "settings/settings.local.json", false, "ask"],
  ["write", ".claude/worktrees/a/src/b.ts", false, undefined],
  ["write", "app/[id]/page.tsx", false, undefined],
  ["write", ".gitignore", false, undefined],
  ["read", ".git/config", false, undefined],
  ["read", ".env", false, "ask"],
  ["read", ".", true, undefined],
] as const)("a file tool's %s of %s", (operation, path, recursive, decision) => {
  vi.stubEnv("HOME", sandbox.userHome);
  mkdirSync(sandbox.home.dir);
  link("gate", ".tapgate");
  link("settings", "project/.claude");
  const verdict = judgeFileAccess({
    home: sandbox.home,
    cwd: sandbox.project,
    startDir: sandbox.project,
    operation,
    paths: [path],
    recursive,
  });
  expect(verdict?.decision).toBe(decision);
});
