import { newId } from "../../src/base/ids.ts";

/** What a hook would send, for tests and benchmarks that speak to the service directly. */
export function askRequestFor(command: string, more: object = {}) {
  const id = newId();
  return {
    id,
    digest: `digest-${id}`,
    agent: "claude",
    session: "session-1",
    project: "/project",
    cwd: "/project",
    kind: "command",
    tool: "Bash",
    command,
    previews: [],
    subjects: [],
    steps: [],
    waitMs: 600_000,
    canPrompt: false,
    parts: [{ text: command, rule: "unknown", risk: "medium", reason: "it is not known" }],
    ...more,
  };
}

/** The first reply that is not `pending`. `onPending` is called once the service has stored the request. */
export async function finalReply(client, request, onPending = () => {}) {
  for await (const reply of client.ask(request, new AbortController().signal)) {
    if (reply.confirm) await client.confirm(request.id, new AbortController().signal);
    if (reply.state !== "pending") return reply;
    onPending();
  }
}
