import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { secretForms, TRACE } from "../support/secret-forms.ts";
import { startSession } from "../support/sessions.ts";

const forms = secretForms("secrets");
const textOf = (...places) => forms.flatMap((form) => (places.includes(form.in) ? form.text : [])).join("\n");
/** Nothing but `.env` says that this is a secret. */
const BY_VALUE = "okka-marmalade";

test("no form of a secret reaches Telegram or the home, by a command, a tool, a prompt or a last message", async () => {
  const { box, telegram, run } = await gate({ config: { deskGraceSeconds: 0.2 } });
  box.write(join(box.project, ".env"), `SMTP_PW=${BY_VALUE}\n`);
  const prose = `${textOf("file", "prose")}\nI tried ${BY_VALUE} too.`;
  const sent = () => telegram.messages.map(({ bytes = "", ...message }) => JSON.stringify(message) + bytes).join("\n");
  const prompt = (tool_name, tool_input) => ({ hook_event_name: "PermissionRequest", tool_name, tool_input });

  const agent = await startSession(box);
  await agent.type(prose);
  await agent.finish(prose);
  await telegram.message(/Finished/);

  await run(`echo ${BY_VALUE} allowed-marker`).finished;
  await run(`${textOf("command")}\nsudo blocked-marker ${BY_VALUE}`).finished;
  run(`${textOf("command")}\n./asked-marker ${BY_VALUE}`);
  run("", prompt("Write", { file_path: "notes.txt", content: `${prose}\ndiff-marker` }));
  run("", prompt("mcp__notes__add", { body: `${prose}\ntool-marker` }));
  await until("the cards", () => ["asked", "diff", "tool"].every((kind) => sent().includes(`${kind}-marker`)));

  const stored = () =>
    readdirSync(box.home.dir, { recursive: true })
      .map((name) => join(box.home.dir, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
      .map((path) => readFileSync(path, "latin1"))
      .join("\n");
  await until("the record", () => ["allowed", "blocked", "asked"].every((kind) => stored().includes(`${kind}-marker`)));
  expect(sent()).not.toMatch(TRACE);
  expect(stored().match(new RegExp(`.{0,80}(${TRACE.source})`))?.[0]).toBeUndefined();
  for (const { shows } of forms) if (shows) expect(sent()).toContain(shows);
});
