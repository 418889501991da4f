// The prompts that Claude Code shows by itself, on a real terminal.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { buttonsOf } from "../support/telegram/server.ts";
import { agentWithPhone, gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const tiny = { command: process.execPath, args: [join(import.meta.dirname, "tiny-mcp.mjs")] };
const withMcp = ["--mcp-config", JSON.stringify({ mcpServers: { tiny } })];
const inMode = (mode = "default", ...more) => ["go", "--permission-mode", mode, ...more];

const write = (name) => ({ name: "Write", input: { file_path: name, content: "first line\n" } });
const note = (text) => ({ name: "mcp__tiny__note", input: { text } });
const choice = (question, labels, multiSelect = false) => ({
  question,
  header: "Choice",
  multiSelect,
  options: labels.map((label) => ({ label, description: `use ${label}` })),
});
const asking = (...questions) => ({ name: "AskUserQuestion", input: { questions } });

/** The plan lies in a file whose path the model is told. */
const planning = [
  (request) => {
    const [file_path] = /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(request));
    return { name: "Write", input: { file_path, content: "# Plan\n\n1. Make the marker.\n" } };
  },
  { name: "ExitPlanMode", input: {} },
];

/** For each kind: what brings it up, how its dialog and its card read, and what the model hears after a yes. */
const KINDS = {
  edit: { turns: [write("marker")], dialog: "Do you want to create", card: /\+first line/, heard: "File created" },
  tool: {
    turns: [note("hi")],
    args: inMode("default", ...withMcp),
    dialog: "Do you want to proceed?",
    card: /MCP server tiny.*text: hi/s,
    heard: "noted hi",
  },
  question: {
    turns: [asking(choice("Which db?", ["Postgres", "SQLite"]))],
    dialog: "enter to select",
    card: /Which db\?.*use SQLite/s,
    yes: "Postgres",
    heard: '=\\"Postgres',
    outlastsSilence: true,
  },
  plan: {
    turns: planning,
    args: inMode("plan"),
    dialog: "Would you like to proceed?",
    card: /Make the marker/,
    heard: "approved your plan",
    outlastsSilence: true,
  },
};

const hears = (model, text) => until(`the model to hear "${text}"`, () => model.heard().includes(text));

describe.runIf("claude" in programs).each(Object.keys(KINDS))("a prompt of the kind %s", (kind) => {
  const { turns, args = inMode(), dialog, card, yes = "Approve", heard, outlastsSilence } = KINDS[kind];

  test("is answered on the phone, which closes the dialog", async () => {
    const { telegram, open, model, expectOutcomes } = await agentWithPhone("claude");
    const terminal = open(turns, args);
    await terminal.shows(dialog);
    await telegram.tap(await telegram.message(card), yes);
    await hears(model, heard);
    await until("the dialog to close", () => !terminal.screen().includes(dialog));
    await expectOutcomes("approved");
  });

  test("is answered in the terminal, which closes the card", async () => {
    const { telegram, open, model } = await agentWithPhone("claude");
    const terminal = open(turns, args);
    const sent = await telegram.message(card);
    await terminal.answer(dialog, "Enter");
    await telegram.shows(sent, /answered in the agent's terminal/);
    await hears(model, heard);
  });

  test(`${outlastsSilence ? "stays open" : "is denied"} after silence`, async () => {
    const { telegram, open, model } = await agentWithPhone("claude", { timeoutSeconds: 3 });
    const terminal = open(turns, args);
    await telegram.shows(await telegram.message(card), /expired/i);
    if (outlastsSilence) await terminal.answer(dialog, "Enter");
    await hears(model, outlastsSilence ? heard : "the request expired");
    expect(model.heard().includes(heard)).toBe(outlastsSilence === true);
  });

  test("stays as it was with the service down", async () => {
    const { open, model, hooksEnded } = await gatedAgent("claude");
    const terminal = open(turns, args);
    await terminal.shows(dialog);
    await hooksEnded();
    await terminal.answer(dialog, "Enter");
    await hears(model, heard);
  });
});

describe.runIf("claude" in programs)("prompts", () => {
  test("This session spares the next prompt, and writes no settings", async () => {
    const { box, telegram, open, model, expectOutcomes } = await agentWithPhone("claude");
    const userSettings = () => readFileSync(join(box.userHome, ".claude/settings.json"), "utf8");
    const before = userSettings();
    box.write(
      join(box.project, ".claude/skills/greet/SKILL.md"),
      "---\ndescription: Greets\nallowed-tools: Read\n---\nHi.",
    );
    const greet = { name: "Skill", input: { skill: "greet" } };
    open([greet, write("one"), greet, write("two")], inMode());
    await telegram.tap(await telegram.card("Skill(greet)"), "This session");
    await telegram.tap(await telegram.card("all edits"), "This session");
    await until("the turn to end", model.finished);
    await expectOutcomes("approved", "approved");
    expect(existsSync(join(box.project, ".claude/settings.local.json"))).toBe(false);
    expect(userSettings()).toBe(before);
  });

  test("questions are answered in turn: one option, several, and the owner's own words", async () => {
    const { telegram, open, model } = await agentWithPhone("claude");
    const extras = choice("Which extras?", ["Auth", "Logs", "Cache"], true);
    open(
      [asking(choice("Which db?", ["Postgres", "SQLite"]), extras, choice("Which store?", ["S3", "Disk"]))],
      inMode(),
    );
    const card = await telegram.message(/Which db/);
    await telegram.tap(card, "SQLite");
    await telegram.shows(card, /Which extras/);
    for (const label of ["Auth", "Cache", "Done"]) await telegram.tap(card, label);
    await telegram.shows(card, /Which store/);
    telegram.say("No store, keep it in memory", { replyTo: card });
    await until("the turn to end", model.finished);
    expect(model.heard()).toMatch(/=\\"SQLite.*=\\"Auth, Cache.*=\\"No store, keep it in memory/);
  });

  test("a plan goes back with the owner's words, and once approved its edits need no prompt", async () => {
    const { telegram, open, made, model } = await agentWithPhone("claude");
    open([...planning, planning[1], write("marker")], inMode("plan"));
    telegram.say("Add tests first", { replyTo: await telegram.card() });
    await telegram.tap(await telegram.card(), "Approve");
    await until("the edit", () => made());
    expect(model.heard()).toContain("Add tests first");
  });

  test("of two prompts at once, the one that the terminal answers closes and the other stays", async () => {
    const { box, telegram, open, model } = await agentWithPhone("claude");
    const reads = ["left", "right"].map((name) => {
      box.write(join(box.root, name, "file.txt"), `the ${name} text`);
      return { name: "Read", input: { file_path: join(box.root, name, "file.txt") } };
    });
    const terminal = open([reads], inMode());
    const cards = { left: await telegram.card("left"), right: await telegram.card("right") };
    const shown = () => /allow reading from \S+\/(left|right) /.exec(terminal.screen())?.[1];
    const first = await until("a dialog", shown);
    await terminal.answerUntil("Enter", () => shown() !== first);
    await telegram.shows(cards[first], /answered in the agent's terminal/);
    await telegram.tap(cards[first === "left" ? "right" : "left"], "Approve");
    await hears(model, "the left text");
    await hears(model, "the right text");
  });

  test("a background subagent's prompt is answered after the turn has ended", async () => {
    const { telegram, open, made, model } = await agentWithPhone("claude");
    const spawn = { name: "Agent", input: { description: "a test", prompt: "the errand" } };
    const eitherAgent = ({ messages }) => (JSON.stringify(messages[0]).includes("the errand") ? write("marker") : []);
    const terminal = open([spawn, eitherAgent, eitherAgent], inMode());
    const card = await telegram.card("general-purpose");
    await terminal.shows("done");
    expect(model.finished()).toBe(false);
    await telegram.tap(card, "Approve");
    await until("the edit", () => made());
  });

  test("with no terminal the phone answers, and the result is on record", async () => {
    const { telegram, run, made, cautiousArgs, lastTrail } = await agentWithPhone("claude");
    const session = run([write("refused"), write("marker")], cautiousArgs);
    telegram.say("no, use a pencil", { replyTo: await telegram.card() });
    await telegram.tap(await telegram.card(), "Approve");
    expect(await session).toContain("use a pencil");
    expect([made("refused"), made()]).toEqual([false, true]);
    expect(await lastTrail()).toMatchObject({ kind: "edit", outcome: "approved", result: { ok: true } });
  });

  test("one tap is enough for a path that the agent guards, and for the user's own ask rule", async () => {
    const { telegram, open, shell, touch, made, expectOutcomes } = await agentWithPhone("claude");
    const askRule = JSON.stringify({ permissions: { ask: ["Bash(touch *)"] } });
    open([shell("mkdir -p .claude/tickets"), touch], inMode("default", "--settings", askRule));
    await telegram.tap(await telegram.card("mkdir"), "Approve");
    await telegram.tap(await telegram.card("touch"), "Approve");
    await until("the commands to run", () => made(".claude/tickets") && made());
    await expectOutcomes("approved", "approved");
  });

  test("the user's own ask rule sends a command to the phone that tapgate would allow", async () => {
    const { telegram, open, touch, made } = await agentWithPhone("claude", { allow: ["touch *"] });
    open([touch], inMode("default", "--settings", JSON.stringify({ permissions: { ask: ["Bash(touch *)"] } })));
    const card = await telegram.card("touch marker");
    expect(made()).toBe(false);
    await telegram.tap(card, "Approve");
    await until("the command to run", () => made());
  });

  test("a Monitor with no command is left to the agent's prompt", async () => {
    const { telegram, open } = await agentWithPhone("claude");
    const input = { description: "a feed", timeout_ms: 5000, ws: { url: "ws://feed.invalid/" } };
    open([{ name: "Monitor", input }], inMode());
    expect(buttonsOf(await telegram.card("feed.invalid")).join()).toContain("Deny");
  });
});

describe.runIf("claude" in programs)("an MCP form", () => {
  const deploy = [{ name: "mcp__tiny__deploy", input: {} }];
  const args = inMode("default", "--allowedTools", "mcp__tiny", ...withMcp);

  test("is filled in on the phone", async () => {
    const { telegram, open, model } = await agentWithPhone("claude");
    open(deploy, args);
    const card = await telegram.message(/Where to\?/);
    await telegram.tap(card, "prod");
    await telegram.shows(card, /copies/);
    telegram.say("3", { replyTo: card });
    await hears(model, "form accept: 3 on prod");
  });

  test.each([
    ["after silence", () => agentWithPhone("claude", { timeoutSeconds: 2 })],
    ["with the service down", () => gatedAgent("claude")],
  ])("comes up in the terminal %s", async (_, start) => {
    const { open, model } = await start();
    await open(deploy, args).answer("Where to?", "Escape");
    await until("the turn to end", model.finished);
    expect(model.heard()).toContain("form cancel");
  });
});
