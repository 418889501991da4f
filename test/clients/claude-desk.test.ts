// The interactive Claude Code, on a real terminal. Its own rules allow Bash, so every dialog here is tapgate's doing.
import { describe, expect, test } from "vitest";
import { PROMPTING_MODES } from "../../src/agents/claude/claude.ts";
import { until } from "../support/sandbox.ts";
import { agentWithPhone, gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const DIALOG = "Do you want to proceed?";
const inMode = (mode = "default") => ["go", "--permission-mode", mode, "--allowedTools", "Bash"];

async function atDesk(config: object) {
  const agent = await agentWithPhone("claude", config);
  await agent.telegram.ask("desk");
  return agent;
}

describe.runIf("claude" in programs)("at the desk", () => {
  test.each(PROMPTING_MODES)("in %s mode the dialog comes first, and the phone can answer it", async (mode) => {
    const { telegram, open, touch, made, expectOutcomes } = await atDesk({ deskGraceSeconds: 1 });
    const terminal = open([touch], inMode(mode));
    await terminal.shows(DIALOG);
    const card = await telegram.card();
    expect(made()).toBe(false);
    await telegram.tap(card, "Approve");
    await until("the command to run", () => made());
    await expectOutcomes("approved");
  });

  test("a yes within the grace period runs the command, and no card is sent", async () => {
    const { telegram, open, touch, made, model, expectOutcomes } = await atDesk({ deskGraceSeconds: 600 });
    await open([touch], inMode()).answer(DIALOG, "Enter");
    await until("the turn to end", model.finished);
    expect(made()).toBe(true);
    await expectOutcomes("cancelled");
    expect(telegram.messages.filter(({ text }) => text.includes("touch marker"))).toEqual([]);
  });

  test.each([
    ["yes", "Enter", true],
    ["no", "2", false],
    ["escape", "Escape", false],
  ])("the card closes after a %s in the terminal", async (_, key, runs) => {
    const { telegram, open, touch, made } = await atDesk({ deskGraceSeconds: 3 });
    const terminal = open([touch], inMode());
    const card = await telegram.card();
    await terminal.answer(DIALOG, key);
    expect(await telegram.shows(card, /cancelled/)).toContain("answered in the agent's terminal");
    if (runs) await until("the command to run", () => made());
    expect(made()).toBe(runs);
  });

  test("a slow command's card closes as soon as it is answered", async () => {
    const { box, telegram, open, shell } = await atDesk({ deskGraceSeconds: 1 });
    const terminal = open([shell(`while [ -d ${box.root} ]; do sleep 1; done; touch marker`)], inMode());
    const card = await telegram.card();
    await terminal.answer(DIALOG, "Enter");
    await telegram.shows(card, /answered in the agent's terminal/);
  });

  test("a subagent's command goes to the phone at once", async () => {
    const { telegram, open, shell, touch, made } = await atDesk({ deskGraceSeconds: 600 });
    const spawn = { name: "Agent", input: { description: "a test", prompt: "the errand" } };
    let subagentAsked = false;
    const eitherAgent = async ({ messages }) => {
      const isSubagent = JSON.stringify(messages[0]).includes("the errand");
      subagentAsked ||= isSubagent;
      await until("the subagent", () => subagentAsked);
      return isSubagent ? touch : shell("pwd");
    };
    open([spawn, eitherAgent, eitherAgent], inMode());
    await telegram.tap(await telegram.card("general-purpose"), "Approve");
    await until("the command to run", () => made());
  });

  test("a denial on the phone closes the dialog", async () => {
    const { telegram, open, touch, made, model } = await atDesk({ deskGraceSeconds: 1 });
    const terminal = open([touch], inMode());
    await terminal.shows(DIALOG);
    telegram.say("no, use a pencil", { replyTo: await telegram.card() });
    await until("the turn to end", model.finished);
    expect(model.heard()).toContain("use a pencil");
    expect(made()).toBe(false);
  });

  test("silence in both places blocks", async () => {
    const { open, touch, made, model, expectOutcomes } = await atDesk({ deskGraceSeconds: 1, timeoutSeconds: 4 });
    open([touch], inMode());
    await until("the turn to end", model.finished);
    await expectOutcomes("expired");
    expect(made()).toBe(false);
  });

  test("a rewritten command is the one that the phone answers for", async () => {
    const { telegram, open, shell, made } = await atDesk({ deskGraceSeconds: 1, rewrites: ["modify-bash"] });
    await open([shell("la > marker")], inMode()).shows(DIALOG);
    await telegram.tap(await telegram.card("ls -la > marker"), "Approve");
    await until("the command to run", () => made());
  });

  test("in a mode meant to run unattended, the phone is asked at once", async () => {
    const { telegram, open, touch, made } = await atDesk({ deskGraceSeconds: 600 });
    const terminal = open([touch], inMode("dontAsk"));
    const card = await telegram.card();
    expect(terminal.screen()).not.toContain(DIALOG);
    await telegram.tap(card, "Approve");
    await until("the command to run", () => made());
  });
});

describe.runIf("claude" in programs)('with the service down and "whenUnreachable": "ask"', () => {
  test.each(PROMPTING_MODES)("in %s mode the command waits at a dialog", async (mode) => {
    const { open, touch, made } = await gatedAgent("claude", { whenUnreachable: "ask" });
    const terminal = open([touch], inMode(mode));
    await terminal.shows("could not reach your phone");
    expect(made()).toBe(false);
    await terminal.answer(DIALOG, "Enter");
    await until("the command to run", () => made());
  });

  test("with no terminal it is blocked", async () => {
    const { run, touch, made } = await gatedAgent("claude", { whenUnreachable: "ask" });
    expect(await run([touch])).toContain("unreachable");
    expect(made()).toBe(false);
  });
});

describe.runIf("claude" in programs)("away", () => {
  test("Escape during the wait closes the card", async () => {
    const { telegram, open, touch, made } = await agentWithPhone("claude");
    const terminal = open([touch], inMode());
    const card = await telegram.card();
    terminal.press("Escape");
    await telegram.shows(card, /cancelled/i);
    expect(made()).toBe(false);
  });

  test("the phone hears of a prompt that is not relayed", async () => {
    const { box, telegram, open, create } = await agentWithPhone("claude", { relay: [] });
    open([create(`${box.project}/marker`, "text")], inMode());
    expect((await telegram.message(/waits at its own prompt/)).text).toMatch(/the use of Write.*project/s);
  });

  test("the phone hears what auto mode's own dialog is about", async () => {
    const { telegram, open } = await agentWithPhone("claude");
    const survey = { description: "Survey", prompt: "Look around", subagent_type: "general-purpose" };
    open([{ name: "Agent", input: survey }], inMode("auto"));
    expect((await telegram.message(/waits at its own prompt/)).text).toContain("the use of Agent");
  });
});
