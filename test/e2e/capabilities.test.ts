import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openGrantRecords } from "../../src/service/grants/grant.ts";
import { openStore } from "../../src/store/collection.ts";
import { gate } from "../support/gate.ts";
import { buttonsOf } from "../support/telegram/server.ts";

/** The whole product, with the project a git repository on a feature branch. */
async function onFeatureBranch() {
  const product = await gate();
  const { box, telegram, ask, run } = product;
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: box.project,
      env: box.env,
    });
  git("init", "--quiet", "--template=", "--initial-branch=main");
  git("commit", "--quiet", "--allow-empty", "--message=Start");
  git("remote", "add", "origin", "https://example.com/shop.git");
  git("switch", "--quiet", "--create", "fix/cart");

  return {
    ...product,
    git,
    /** Presses a button on a command's card, and gives the card as it was. */
    async press(button: string, command: string) {
      const { card, answer } = await ask(command);
      const shown = structuredClone(card);
      await telegram.tap(card, button);
      await answer;
      return shown;
    },
    passes: async (command: string, more = {}) => (await run(command, more).answer).decision === "allow",
  };
}

test("Always on a push from a feature branch covers other branches, and never main", async () => {
  const { git, press, passes, ask } = await onFeatureBranch();
  expect((await press("Always", "git push")).text).toContain("allows: pushing to origin, except main\n");
  expect(await passes("git push -u origin fix/totals")).toBe(true);
  expect((await ask("git push origin HEAD:main")).card.text).toContain("allows: exactly this command");
  expect(buttonsOf((await ask("git switch main && git push")).card).join()).not.toMatch(/session|Always/);
  git("switch", "--quiet", "main");
  expect((await ask("git push")).card.text).toContain("allows: exactly git push, to origin/main");
});

test("Always on a commit covers ordinary work, and not an amend", async () => {
  const { press, passes, ask } = await onFeatureBranch();
  expect((await press("Always", "git commit -m One")).text).toContain("allows: all that can be undone");
  expect(await passes("echo two > notes.txt && git add notes.txt && git commit -m Two")).toBe(true);
  expect((await ask("git commit --amend --no-edit")).card.text).toContain("allows: exactly this command");
});

test("one more button narrows the grant to the exact command, which is still judged by what it would do", async () => {
  const { git, telegram, press, passes, ask } = await onFeatureBranch();
  await press("Exact command from now on", "git push");
  expect((await telegram.ask("rules")).text).toMatch(/git push, as pushing to origin, except main\nAlways/);
  expect(await passes("git push 2>&1", { session_id: "another" })).toBe(true);
  expect((await ask("git push origin other")).card.text).toContain("origin/other");
  git("switch", "--quiet", "main");
  expect((await ask("git push")).card.text).toContain("origin/main");
});

test("Revoke removes only what that tap added", async () => {
  const { telegram, ask, passes } = await onFeatureBranch();
  const cards = [await ask("frob wait 1"), await ask("frob wait 2 && frob sync"), await ask("frob wait 3")];
  for (const { card, answer } of cards) {
    await telegram.tap(card, "Always");
    await answer;
  }
  await telegram.shows(cards[2].card, /Granted before/);
  expect(buttonsOf(cards[2].card)).toEqual(["↩️ Undo"]);
  await telegram.shows(cards[1].card, /Rule: /);
  await telegram.tap(cards[1].card, "Revoke");
  expect(await passes("frob wait 4")).toBe(true);
  expect((await ask("frob wait 5 && frob sync")).card.text).toContain("allows: frob sync with any arguments\n");
});

test("suggest proposes the capability behind different commands", async () => {
  const { telegram, press, passes } = await onFeatureBranch();
  for (const command of ["git push origin a", "git push -u origin b"]) await press("Approve", command);
  for (const command of ["git commit --amend", "git commit --amend --no-edit"]) await press("Approve", command);
  const list = await telegram.ask("suggest");
  expect(list.text).toMatch(/^1\. pushing to origin, except main\n.*saved 2 asks$/);
  await telegram.tap(list, "Accept 1");
  expect(await passes("git push origin c")).toBe(true);
});

describe("the agent's own tools", () => {
  async function prompting() {
    const product = await onFeatureBranch();
    const prompt = (tool_name: string, tool_input: object) =>
      product.run("", { hook_event_name: "PermissionRequest", tool_name, tool_input, tool_use_id: undefined });
    const isAllowed = async (name: string, input: object) =>
      (await prompt(name, input).answer).said.decision.behavior === "allow";
    const cardFor = (name: string, input: object) => prompt(name, input) && product.telegram.card();
    return { ...product, isAllowed, cardFor };
  }

  test("a host that curl may read, WebFetch may too, and the other way round", async () => {
    const { telegram, press, passes, isAllowed, cardFor } = await prompting();
    await press("Always", "curl -s https://a.example/one");
    expect(await isAllowed("WebFetch", { url: "https://a.example/two", prompt: "read" })).toBe(true);
    const card = await cardFor("WebFetch", { url: "https://b.example/", prompt: "read" });
    expect(card.text).toContain("allows: reading from b.example\n");
    expect(card.text).not.toContain("risk");
    await telegram.tap(card, "Always");
    expect(await passes("curl https://b.example/three")).toBe(true);
  });

  test("an MCP tool and a folder are granted, but no secret through them", async () => {
    const { box, telegram, isAllowed, cardFor } = await prompting();
    const inNotes = (name: string) => ({ file_path: join(box.userHome, "notes", name) });
    box.write(inNotes("a.md").file_path, "a");
    await telegram.tap(await cardFor("mcp__files__read", { path: "a.txt" }), "Always");
    await telegram.tap(await cardFor("Read", inNotes("a.md")), "This session");
    expect((await telegram.ask("rules")).text).toMatch(/the tool mcp__files__read\n.*reading ~\/notes\n/s);
    expect(await isAllowed("mcp__files__read", { path: "b.txt" })).toBe(true);
    expect(await isAllowed("Read", inNotes("deep/b.md"))).toBe(true);
    expect(await isAllowed("Glob", { pattern: inNotes("**/*.md").file_path })).toBe(true);

    expect((await cardFor("mcp__files__write", { path: "a.txt" })).text).toContain("mcp__files__write");
    for (const [name, input] of [
      ["mcp__files__read", { path: ".env" }],
      ["mcp__files__read", { path: "id_rsa" }],
      ["mcp__files__read", { uri: "file://localhost/srv/%2Eenv" }],
      ["mcp__files__read", { pattern: "**/.env*" }],
      ["mcp__files__read", { command: "cat .env | head" }],
      ["mcp__files__read", { files: { ".git/config": "a" } }],
      ["Glob", { path: inNotes("").file_path, pattern: "../.ssh/*" }],
      ["Glob", { path: inNotes("").file_path, pattern: `${box.userHome}/.ssh/*` }],
      ["Read", inNotes(".env")],
      ["Read", inNotes("../a.md")],
    ] as const)
      expect(buttonsOf(await cardFor(name, input)).join()).not.toContain("Always");
  });
});

describe("a released grant", () => {
  test("lifts no more risk than its card showed, and no push to a protected branch that it does not name", async () => {
    const { box, git, telegram, service, serve, press, run } = await onFeatureBranch();
    await press("Always", "frob a");
    const { machine } = JSON.parse((await box.cli(["log", "--json"])).stdout)[0];
    await service.stop();
    const store = openStore(box.home);
    const records = await openGrantRecords(store);
    for (const pattern of ["git commit *", "docker compose up *", "git push", "git push origin main"]) {
      const grant = { id: pattern, pattern, machine, project: box.project, highRisk: false, by: "Owner" };
      await records.set(grant.id, { ...grant, createdAt: 1, uses: 0 });
    }
    await store.close();
    await serve();

    for (const command of ["git commit -m a", "docker compose up -d", "git push", "git push origin main"])
      expect((await run(command).answer).decision, command).toBe("allow");
    git("switch", "--quiet", "main");
    for (const command of ["git commit --amend", "git push"]) {
      run(command);
      expect((await telegram.card()).text).toContain(command);
    }
  });
});
