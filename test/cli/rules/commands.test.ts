import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../../src/base/config/config.ts";
import { TOKEN } from "../../hook/gate/agent.ts";
import { sandbox } from "../../support/fixtures.ts";
import { gate } from "../../support/gate.ts";
import { atTerminal } from "../../support/pty.ts";

const COMMENTED = '{\n  // mine\n  "allow": [\n    "frob *" // for the demo\n  ]\n}\n';

const json = async (box, ...args) => JSON.parse((await box.cli([...args, "--json"])).stdout);

test("profile shows the three side by side, and changes one key", async () => {
  const box = sandbox();
  box.configure(COMMENTED);
  expect((await box.cli(["profile"])).stdout).toMatch(
    /is standard.*readonly +standard +relaxed.*Edits.* asks +asks +runs/s,
  );
  expect(await json(box, "profile", "relaxed")).toEqual({ profile: "relaxed" });
  expect(await box.cli(["profile", "lax"])).toMatchObject({ code: 1, stderr: expect.stringContaining("readonly") });
  expect(readFileSync(box.home.config, "utf8")).toBe(COMMENTED.replace("]\n", '],\n  "profile": "relaxed"\n'));
});

describe("rules", () => {
  test("adds, moves, lists and removes patterns, and leaves the file as it was", async () => {
    const box = sandbox();
    box.configure(COMMENTED);
    await box.cli(["rules", "allow", "gizmo *"]);
    expect((await box.cli(["rules", "deny", "gizmo *", "--reason", "No."])).stdout).toContain("no longer under allow");
    await box.cli(["rules", "ask", "ls", "--project", "."]);
    expect(await json(box, "rules")).toMatchObject({
      rules: [
        { list: "allow", pattern: "frob *" },
        { list: "deny", pattern: "gizmo *", reason: "No." },
        { list: "ask", pattern: "ls", project: box.project },
      ],
      grantsProblem: expect.stringContaining("not running"),
    });

    await box.cli(["rules", "remove", "gizmo *"]);
    expect(await json(box, "rules", "remove", "ls", "--project", ".")).toMatchObject({ removed: [{ list: "ask" }] });
    expect(readFileSync(box.home.config, "utf8")).toBe(COMMENTED);
  });

  test.each([
    [COMMENTED, ["deny", "curl * | sh"], /never take effect/],
    [COMMENTED, ["remove", "gizmo"], /no such rule/],
    [COMMENTED, ["allow", "gizmo", "--project", "missing"], /not a folder/],
    ['{ "allow": [ }', ["allow", "gizmo"], /line 1/],
  ])("with %j, %j changes nothing", async (config, args, cause) => {
    const box = sandbox();
    box.configure(config);
    expect(await box.cli(["rules", ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
    expect(readFileSync(box.home.config, "utf8")).toBe(config);
  });

  test("lists the running service's grants, and revokes one", async () => {
    const { box, telegram, ask, service } = await gate();
    const { card, answer } = await ask("docker compose up -d");
    await telegram.tap(card, "Always");
    await answer;
    const [, id] = /Grants:\n {2}(\w+) {2}docker compose up.*\n +always in /.exec((await box.cli(["rules"])).stdout);
    expect((await fetch(`${service.origin}/v1/grants`)).ok).toBe(false);

    expect((await box.cli(["rules", "revoke", id])).stdout).toContain("Revoked: docker compose up");
    expect((await ask("docker compose up -d")).card.text).toContain("docker compose up");
  });
});

describe("import", () => {
  function withSettings() {
    const box = sandbox();
    const own = { allow: ["Bash(frob:*)", "Bash(python:*)", "WebSearch"], deny: ["Bash(git log:*)"] };
    box.write(join(box.userHome, ".claude/settings.json"), `\uFEFF${JSON.stringify({ permissions: own })}\r\n`);
    const local = { allow: ["Bash(gizmo *)", "Bash(gizmo *)", `Bash(GH_TOKEN=${TOKEN} gh api:*)`], ask: ["Bash(ls)"] };
    box.write(join(box.project, ".claude/settings.local.json"), { permissions: local });
    return box;
  }

  test("shows what it would take and what it leaves out, and writes nothing unasked", async () => {
    const box = withSettings();
    const { stdout } = await box.cli(["import"]);
    expect(stdout).toMatch(
      /Everywhere:\n.*frob.*Only in .*gizmo.*Left out:.*python:\*\): it allows anything.*secret.*--yes/s,
    );
    expect(stdout).not.toContain(TOKEN);
    expect(existsSync(box.home.config)).toBe(false);
  });

  test("a wide entry lifts ordinary use only, and a pasted deny entry counts", async () => {
    const box = sandbox();
    const permissions = { allow: ["Bash(git:*)", "Bash(docker:*)"], deny: ["\u200BBash(git log –all:*)"] };
    box.write(join(box.userHome, ".claude/settings.json"), { permissions });
    await box.cli(["import", "--yes"]);
    const commands = ["git tag v1", "git push --force origin main", "docker push shop", "git log --all"];
    const input = commands.map((command) => JSON.stringify({ command, cwd: box.project })).join("\n");
    const { stdout } = await box.cli(["check", "--json"], { input });
    expect(stdout.match(/(?<="decision":")\w+/g)).toEqual(["allow", "ask", "ask", "deny"]);
  });

  test("with --yes the entries count, a project's only there, and a second run adds nothing", async () => {
    const box = withSettings();
    const other = join(box.userHome, "other");
    mkdirSync(other);
    await box.cli(["import", "--yes", "--project", box.project], { cwd: other });

    const commands = ["frob a", "git log", "python -c 'import os'", "gizmo a", "ls"];
    const decisions = async (cwd) => {
      const input = commands.map((command) => JSON.stringify({ command, cwd })).join("\n");
      return (await box.cli(["check", "--json"], { input })).stdout.match(/(?<="decision":")\w+/g);
    };
    expect(await decisions(box.project)).toEqual(["allow", "deny", "ask", "allow", "ask"]);
    expect(await decisions(other)).toEqual(["allow", "deny", "ask", "ask", "allow"]);
    expect(await json(box, "import", "--yes")).toMatchObject({ rules: [], present: 4, written: false });
  });

  test("at a terminal it writes on confirmation", async () => {
    const box = withSettings();
    const terminal = atTerminal(box, ["import"]);
    await terminal.sees(/Add 4 rules/);
    terminal.type("y");
    await terminal.sees(/Added 4 rules/);
    expect(loadConfig(box.home).deny).toEqual(["Bash(git log:*)"]);
  });

  test("setup offers the owner's own entries, and recommends a profile", async () => {
    const box = withSettings();
    box.write(box.home.remote, { url: "http://127.0.0.1:1", token: "t" });
    const terminal = atTerminal(box, ["setup"]);
    await terminal.sees(/Take these rules over/);
    terminal.type("y");
    await terminal.sees(/readonly +standard +relaxed.*relaxed \(recommended: it saves first/s);
    expect(loadConfig(box.home)).toMatchObject({ allow: ["Bash(frob:*)"] });
    expect(loadConfig(box.home).projects).toBeUndefined();
  });
});

test("doctor names rules that can never match, and settings that nothing reads", async () => {
  const box = sandbox();
  box.configure({ deny: ["Bash(git log:*)", "Read(./.env)"], projects: { "~/project/src": { ask: ["ls"] } } });
  box.write(join(box.project, ".git/HEAD"), "");
  box.write(join(box.project, ".tapgate.json"), { ask: ["a && b"] });
  box.write(box.home.env, "TAPGATE_BIND=127.0.0.1\nTAPGATE_PROT=1\n");
  const { stdout } = await box.cli(["doctor", "--json"], { env: { TAPGATE_PROFILE: "relaxed" } });
  const warnings = JSON.parse(stdout).findings.filter(({ message }) => /never|not a setting/.test(message));
  expect(warnings.map(({ message, fix }) => `${message} ${fix}`)).toEqual([
    expect.stringMatching(/deny rule "Read\(\.\/\.env\)" in .*config\.json/),
    expect.stringMatching(/ask rule "a && b" in .*\.tapgate\.json/),
    expect.stringMatching(/~\/project\/src never count/),
    expect.stringMatching(/environment: TAPGATE_PROFILE .*config\.json/),
    expect.stringMatching(/line 2: TAPGATE_PROT .*Did you mean TAPGATE_PORT/),
  ]);
});
