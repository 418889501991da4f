import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { until } from "../support/sandbox.ts";
import { startSession } from "../support/sessions.ts";
import { sh } from "../undo/model/project.ts";

const PROJECT = `git init -qb main; git config user.name Dev; git config user.email dev@example.com
  seq 40 > app.js; echo .env > .gitignore; git add .; git commit -qm one; printf 'my\\nnotes\\n' > notes.txt`;

/** A session in a repository where the owner has an untracked notes.txt, with the service and a phone. */
export async function atWork({ joined = false, config = {} } = {}) {
  const whole = await gate({ config: { deskGraceSeconds: 0.2, ...config } });
  const { box } = joined ? await joinMachine(whole.box, whole.service.origin, "server") : whole;
  sh(box, PROJECT);
  const agent = await startSession(box);
  let calls = 0;

  /** The agent's Write, with the hook before and after it. */
  async function write(name: string, content: string) {
    const file_path = join(box.project, name);
    const call = { tool_name: "Write", tool_input: { file_path, content }, tool_use_id: `write-${++calls}` };
    await agent.send("PreToolUse", call);
    box.write(file_path, content);
    await agent.send("PostToolUse", call);
  }
  return { ...whole, box, agent, write, read: (name: string) => readFileSync(join(box.project, name), "utf8") };
}

/** Taps a button, and resolves with the message that it brings. */
export async function nextMessage(telegram, message, label: string) {
  const count = telegram.messages.length;
  await telegram.tap(message, label);
  return until(`a message after ${label}`, () => telegram.messages[count]);
}
