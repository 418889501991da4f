import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { built, type RunOptions, type Sandbox } from "../../support/sandbox.ts";

export const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4)}`;

export function jsonLines(path: string) {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Plays the agent in a sandbox: it sends events to the built hook, as Claude Code unless `args` name another host. */
export function agentIn(box: Sandbox) {
  const notesFile = join(box.root, "notes.jsonl");
  mkdirSync(join(box.project, ".git"), { recursive: true });
  box.write(join(box.project, ".git", "HEAD"), "ref: refs/heads/feature/PROJ-123\n");

  function start(payload: object | string, { args = [], ...options }: RunOptions & { args?: string[] } = {}) {
    const input =
      typeof payload === "string" ? payload : JSON.stringify({ session_id: "s1", cwd: box.project, ...payload });
    return box.start(process.execPath, [built("hook.cjs"), "--home", box.home.dir, ...args], { input, ...options });
  }

  async function send(...call: Parameters<typeof start>) {
    const finished = await start(...call).finished;
    const { hookSpecificOutput: said = {}, systemMessage } = JSON.parse(finished.stdout || "{}");
    return {
      ...finished,
      decision: said.permissionDecision,
      reason: said.permissionDecisionReason,
      input: said.updatedInput,
      context: said.additionalContext,
      warning: systemMessage,
    };
  }

  return {
    start,
    send,
    bash: (command: string, input = {}) => send(before("Bash", { command, ...input })),

    /** Saves a plugin whose `initialize` is `body`, with `on` for `register` and `note` to report to the test. */
    plugin(name: string, body: string, rest = "") {
      box.write(
        join(box.home.dir, "plugins", `${name}.mjs`),
        `import { appendFileSync } from "node:fs";
        const note = (value) => {
          appendFileSync(${JSON.stringify(notesFile)}, JSON.stringify(value) + "\\n");
          return { success: true };
        };
        export default {
          name: "${name}",
          version: "1.0.0",
          async initialize({ hookRegistry }) {
            const on = hookRegistry.register;
            ${body}
          },
          ${rest}
        };`,
      );
      return `./plugins/${name}.mjs`;
    },
    notes: () => jsonLines(notesFile),
    /** What it has left for the record. */
    spool: () =>
      jsonLines(join(box.home.spool, "events.jsonl")).filter(
        ({ type }) => !["session", "plugin-start", "timings"].includes(type),
      ),
  };
}

export function before(tool: string, input: object, id = "call-1") {
  return { hook_event_name: "PreToolUse", tool_name: tool, tool_input: input, tool_use_id: id };
}

export function after(tool: string, input: object, id = "call-1") {
  return { ...before(tool, input, id), hook_event_name: "PostToolUse" };
}
