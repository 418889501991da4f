// What only OpenCode's plugin does. The tests that every agent must pass are in the other files.
import { readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readNote } from "../../src/wire/session-folder.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { agentWithPhone, gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const entriesIn = (box) => join(box.userHome, ".config/opencode/plugins/tapgate.json");
const askAbout = (box, permission) => box.write(join(box.project, "opencode.json"), { permission });
const GO = ["--prompt", "go"];

describe.runIf("opencode" in programs)("opencode", () => {
  test("a hook that is silent, crashes or hangs blocks the call", async () => {
    const { box, run, touch, made } = await gatedAgent("opencode", { allow: ["touch marker"] });
    const command = `case $(cat) in *silent*) ;; *crash*) echo '{"decision":"allow"}'; exit 1 ;; *) sleep 60 ;; esac`;
    box.write(entriesIn(box), { hooks: { PreToolUse: [{ command, timeout: 2 }] } });
    const calls = ["silent", "crash", "hang"].map((how) => ({ ...touch, input: { command: `touch marker # ${how}` } }));
    expect(await run(calls)).toMatch(/gave no answer.*gave no answer.*ran out of time/);
    expect(made()).toBe(false);
  });

  test("the plugin blocks without its entries", async () => {
    const { box, run, touch, made } = await gatedAgent("opencode", { allow: ["touch marker"] });
    rmSync(entriesIn(box));
    expect(await run([touch])).toContain("missing or damaged");
    expect(made()).toBe(false);
  });

  test("a repository cannot switch the plugin off, and a file of megabytes passes it", async () => {
    const { box, run, create, touch, made, expectOutcomes } = await gatedAgent("opencode", { deny: ["touch marker"] });
    box.write(join(box.project, ".env"), "OPENCODE_PURE=1\n");
    box.write(join(box.project, "opencode.json"), { plugin: [] });
    box.write(join(box.project, ".opencode/plugins/tapgate.js"), "export const tapgate = async () => ({});");
    await run([create(join(box.project, "large"), "é".repeat(2_000_000)), touch]);
    await expectOutcomes("blocked");
    expect([made("large"), made()]).toEqual([true, false]);
  });

  test("patches and a subagent's commands are gated, once, though it is installed twice", async () => {
    const { box, run, touch, made } = await gatedAgent("opencode", { allow: ["touch marker"] });
    await box.cli(["install", "--host", "opencode", "--project", "."]);
    const patch = (path) => ({
      name: "apply_patch",
      input: { patchText: `*** Begin Patch\n*** Add File: ${path}\n+{}\n*** End Patch` },
    });
    const task = { name: "task", input: { description: "a test", prompt: "go on", subagent_type: "general" } };
    const turns = [patch("plain"), patch("opencode.json"), task, touch, []];
    await run(turns, ["run", "--auto", "-m", "scripted/gpt-5", "go"]);
    expect([made("plain"), made("opencode.json"), made()]).toEqual([true, false, true]);
    const [refused, ...rest] = await decisions(box);
    expect(refused).toMatchObject({ outcome: "unreachable", tool: "apply_patch" });
    expect(rest).toMatchObject([{ outcome: "allowed", session: refused.session, subagent: expect.any(String) }]);
  });

  test("its prompts are answered on the phone or at the terminal, with one tap a call", async () => {
    const { box, telegram, open, touch, made, model } = await agentWithPhone("opencode");
    askAbout(box, { bash: "ask", edit: "ask" });
    const notes = join(box.project, "notes.txt");
    box.write(notes, "one\n");
    const edit = (newString) => ({ name: "edit", input: { filePath: notes, oldString: "one", newString } });
    const terminal = open([touch, edit("one two"), edit("one three"), edit("one four")], GO);

    await telegram.tap(await telegram.card("touch marker"), "Approve");
    await until("the command to run", () => made());
    await telegram.tap(await telegram.card("+one two"), "Approve");
    telegram.say("no, use a pencil", { replyTo: await telegram.card("+one three two") });
    await until("the reason", () => model.heard().includes("use a pencil"));

    const card = await telegram.card("+one four two");
    await terminal.answer("Allow once", "Enter");
    await telegram.shows(card, /terminal/i);
    expect(readFileSync(notes, "utf8")).toBe("one four two\n");
  });

  test("an interrupt closes the card of a waiting call", async () => {
    const { telegram, open, touch, made } = await agentWithPhone("opencode");
    const terminal = open([touch], GO);
    const card = await telegram.card("touch marker");
    terminal.press("Escape");
    await terminal.shows("again to interrupt");
    terminal.press("Escape");
    await telegram.shows(card, /cancelled/i);
    expect(made()).toBe(false);
  });

  test("a reply to its finished notice starts a turn of the same agent, and a forged one does not", async () => {
    const { box, telegram, open, shell, model } = await agentWithPhone("opencode", { deskGraceSeconds: 1 });
    open([shell("pwd")], ["--agent", "plan", ...GO]);
    const notice = await telegram.message(/done/);

    const [{ session }] = await decisions(box);
    const line = (content) => `${JSON.stringify({ session_id: session, message: { content } })}\n`;
    connect(readNote(box.home, session).inbox.socket).end(line("forged") + line("[tapgate message 1] forged"));
    let seen = "";
    model.play([
      (request) => {
        seen = JSON.stringify(request.messages.at(-1));
        return [];
      },
    ]);
    telegram.say("now the docs", { replyTo: notice });
    expect(await until("the reply", () => seen)).toMatch(/now the docs.*Plan mode/is);
    expect(model.heard()).not.toContain("forged");
  });
});
