import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { configSchema } from "../../../src/base/config/config.ts";
import { built, createSandbox, type Sandbox } from "../../support/sandbox.ts";

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
});
afterEach(() => sandbox.dispose());

const lines = (...values: unknown[]) =>
  values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("\r\n");
const ruleFor = async (command: string) => JSON.parse((await sandbox.cli(["check", "--json", command])).stdout).rule;

describe("check", () => {
  test("shows each part with its verdict and rule", async () => {
    const { stdout, code } = await sandbox.cli(["check", "ls | git push -f origin main"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^ask \(high risk\).*allow +ls\n +read-only.*ask +git push -f origin main\n +force-push/s);
  });

  test("answers every line of its input in order, and writes nothing", async () => {
    const cwd = sandbox.project;
    const input = `\uFEFF${lines({ command: "ls", cwd }, "", "{", { command: "mkdir a", cwd: null }, { command: "sudo ls", cwd }, { command: "make test", cwd: "/" })}`;
    const { stdout } = await sandbox.cli(["check", "--json", "--profile", "relaxed"], { input });
    const answers = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(answers.map(({ decision, rule }) => `${decision} ${rule}`)).toEqual([
      "allow read-only",
      "deny bad-input",
      "allow project-work",
      "deny privilege",
      "ask outside-project",
    ]);
    expect(Object.keys(answers[0])).toEqual(["decision", "rule", "reason"]);
    expect(existsSync(sandbox.home.dir)).toBe(false);
  });

  test("ends a line of its input only at a newline", async () => {
    const input = lines({ command: "echo 'a\u2028b\u2029c'" }, '{"command":\r"sudo ls"}');
    const { stdout } = await sandbox.cli(["check", "--json"], { input });
    expect(stdout.match(/(?<="decision":")\w+/g)).toEqual(["allow", "deny"]);
  });

  test("names a mistyped key and the nearest valid one", async () => {
    sandbox.configure('{\n"alow": [] }');
    const { code, stderr } = await sandbox.cli(["check", "ls"]);
    expect(code).toBe(1);
    expect(stderr).toContain('line 2: unknown key "alow". Did you mean "allow"?');
  });
});

test("a project's ask and deny count at once, and its allow only while those bytes are trusted", async () => {
  const file = join(sandbox.project, ".tapgate.json");
  const text = '{ "allow": ["frob *"], "ask": ["ls *"], "deny": ["pwd"], } // ours';
  sandbox.write(file, text);
  expect(await Promise.all(["frob", "ls", "pwd"].map(ruleFor))).toEqual(["unknown-program", "user-ask", "user-deny"]);

  expect((await sandbox.cli(["trust"])).stdout).toContain('"frob *"');
  expect(await Promise.all(["frob", "cd /etc && frob"].map(ruleFor))).toEqual(["user-allow", "unknown-program"]);

  sandbox.write(file, `${text} `);
  expect(await ruleFor("frob")).toBe("unknown-program");

  sandbox.write(file, text);
  await sandbox.cli(["trust", "--revoke"]);
  expect(await ruleFor("frob")).toBe("unknown-program");
});

describe("replay", () => {
  const call = (id: string, command: string, cwd = sandbox.project) => ({
    type: "assistant",
    cwd,
    message: {
      content: [
        { type: "text", text: "a" },
        { type: "tool_use", id, name: "Bash", input: { command } },
      ],
    },
  });

  test("finds Claude Code's transcripts, and counts a resumed session's calls once", async () => {
    const folder = join(sandbox.userHome, ".claude/projects/a");
    const first = [
      call("1", "ls"),
      call("2", "make test"),
      call("3", "docker compose up -d"),
      call("4", "make test", "/etc"),
    ];
    sandbox.write(join(folder, "one.jsonl"), lines({ type: "summary" }, ...first, '{"torn'));
    sandbox.write(
      join(folder, "deep/two.jsonl"),
      lines(...first, call("5", "docker compose up web"), call("6", "sudo ls"), call("7", "touch a")),
    );
    expect(JSON.parse((await sandbox.cli(["replay", "--json"])).stdout)).toEqual({
      commands: 7,
      damagedLines: 1,
      problems: [],
      profile: "standard",
      profiles: {
        readonly: { allow: 1, left: 0, ask: 5, deny: 1 },
        standard: { allow: 2, left: 0, ask: 4, deny: 1 },
        relaxed: { allow: 3, left: 0, ask: 3, deny: 1 },
      },
      withGrants: { readonly: 3, standard: 3, relaxed: 4 },
      suggestions: [{ pattern: "docker compose up *", saves: 2 }],
    });
  });

  test("reads a list of commands, and suggests nothing of high risk", async () => {
    const file = join(sandbox.root, "commands.jsonl");
    sandbox.write(file, lines(...["ls", "ls", "git push -f", "git push -f"].map((command) => ({ command }))));
    const { stdout } = await sandbox.cli(["replay", file]);
    expect(stdout).toMatch(/standard +2 \(50\.0%\) +2 \(50\.0%\) +0 \(0\.0%\)/);
    expect(stdout).not.toContain("git push");
  });

  test("counts grants project by project, and those for a risky command session by session", async () => {
    const file = join(sandbox.root, "granted.jsonl");
    const commands = [
      ["a", "1", "frob wait 1"],
      ["a", "2", "frob wait 2"],
      ["b", "3", "frob wait 3"],
      ["a", "1", "node -e 'eval(a)'"],
      ["a", "1", "node -e 'eval(a)'"],
      ["a", "2", "node -e 'eval(a)'"],
    ];
    sandbox.write(file, lines(...commands.map(([source, session, command]) => ({ source, session, command }))));
    expect((await sandbox.cli(["replay", file])).stdout).toMatch(/with grants\n(.*\n)standard .* 2 \(33\.3%\)\n/);
  });

  test("a listed session keeps its grants when it moves to a subfolder", async () => {
    const file = join(sandbox.root, "moved.jsonl");
    sandbox.write(file, lines(...["/srv/a", "/srv/a/b"].map((cwd) => ({ session: "1", cwd, command: "touch c" }))));
    expect(JSON.parse((await sandbox.cli(["replay", file, "--json"])).stdout).withGrants.standard).toBe(1);
  });

  /** What `relaxed` makes of one transcript, whose steps are commands or a file tool's name and input. */
  async function relaxedOn(...steps) {
    const file = join(sandbox.root, "session.jsonl");
    const onFile = ([name, input]) => ({
      cwd: sandbox.project,
      message: { content: [{ type: "tool_use", name, input: { ...input, file_path: join(sandbox.project, "a.py") } }] },
    });
    sandbox.write(file, lines(...steps.map((step, at) => (Array.isArray(step) ? onFile(step) : call(`${at}`, step)))));
    return JSON.parse((await sandbox.cli(["replay", file, "--json"])).stdout).profiles.relaxed;
  }

  test("a session may delete what it made, and not what it only read or edited", async () => {
    const write = ["Write", { content: "" }];
    expect(await relaxedOn("echo a > b", "rm b", write, "rm a.py")).toMatchObject({ allow: 3, ask: 0 });
    expect(await relaxedOn("echo a >> b", "rm b", ["Read", {}], write, "rm a.py")).toMatchObject({ allow: 1, ask: 2 });
  });

  test("a session may amend its own commit until it pushes", async () => {
    const [commit, amend] = ["git commit -m a", "git commit --amend --no-edit"];
    expect(await relaxedOn(commit, amend, amend)).toMatchObject({ allow: 3, ask: 0 });
    expect(await relaxedOn(amend, commit, "git push", amend)).toMatchObject({ allow: 1, ask: 3 });
  });

  test("a script that is gone is read as the session wrote it", async () => {
    const write = ["Write", { content: "import os\nos.getcwd()" }];
    const edit = ["Edit", { old_string: "getcwd()", new_string: "remove('b')" }];
    expect(await relaxedOn(write, "python3 a.py", edit, "python3 a.py")).toMatchObject({ allow: 1, ask: 1 });
  });

  test("counts apart what would be left to the agent", async () => {
    const [file, home] = [join(sandbox.root, "unsure.jsonl"), join(sandbox.root, "unsure")];
    sandbox.write(join(home, "config.json"), { whenUnsure: "agent" });
    sandbox.write(file, lines({ command: "frob build" }, { command: "frob build && git push" }));
    const { stdout } = await sandbox.cli(["replay", file], { env: { TAPGATE_HOME: home } });
    expect(stdout).toMatch(/left to agent +asked.*\nreadonly +0 \(0\.0%\) +1 \(50\.0%\) +1 \(50\.0%\)/);
  });

  test("says what it could not find", async () => {
    expect((await sandbox.cli(["replay"])).stderr).toContain("Found no transcripts");
    expect((await sandbox.cli(["replay", "missing.jsonl"])).stderr).toContain("Cannot read missing.jsonl");
  });
});

test("the schema and the reference cover every key of config.json", () => {
  const keys = Object.keys(configSchema().shape);
  const schema = JSON.parse(readFileSync(built("config.schema.json"), "utf8"));
  expect(Object.keys(schema.properties)).toEqual(keys);
  expect(schema).toMatchObject({ additionalProperties: false });
  expect(schema.required).toBeUndefined();
  const reference = readFileSync(new URL("../../../docs/policy.md", import.meta.url), "utf8");
  expect(keys.filter((key) => !reference.includes(`| \`${key}\``))).toEqual([]);
});
