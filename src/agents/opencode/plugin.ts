// Runs inside OpenCode. `install` puts it, built into one file, beside the entries that say how to start the hook.
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import type { Args, BusEvent, CallId, Client, UserMessage } from "./api.ts";
import { openInbox } from "./inbox.ts";
import { hookRunner, type RunHook } from "./run-hook.ts";
import { Session } from "./session.ts";

const LOADED = Symbol.for("tapgate");

export async function tapgate({ client, directory }: { client: Client; directory: string }) {
  // Installed for both the user and the project, it would ask twice.
  if (LOADED in client) return {};
  Object.assign(client, { [LOADED]: true });

  const sessions = new Map<string, Promise<Session>>();
  /** For what must not fail the agent's work. */
  const ifKnown = (id: string | undefined, act: (session: Session) => unknown) =>
    sessions
      .get(id ?? "")
      ?.then(act)
      .catch(() => {});

  const inbox = attempt(() => openInbox((id, text) => ifKnown(id, (session) => session.deliver(text))));
  const env = { ...process.env, OPENCODE_PID: String(process.pid), OPENCODE_INBOX: inbox?.socket ?? "" };
  const run = hookRunner(join(import.meta.dirname, "tapgate.json"), env);
  const runHook: RunHook = (event, payload, signal) => run(event, { ...payload, cwd: directory }, signal);

  async function begin(id: string): Promise<Session> {
    const { data } = await client.session.get({ path: { id } });
    // A subagent that passed for a session of its own would escape the owner's stop.
    if (!data) throw new Error("tapgate blocked this because OpenCode did not describe the session. Try it again.");
    const parent = data.parentID;
    const session = new Session(id, parent ? (await sessionOf(parent)).root : id, client, runHook);
    await session.start();
    return session;
  }

  /** No event tells of a session that is resumed, so each begins when it is first seen. */
  function sessionOf(id: string): Promise<Session> {
    const session = sessions.get(id) ?? begin(id);
    sessions.set(id, session);
    // One failure must not block the session for good.
    session.catch(() => sessions.delete(id));
    return session;
  }

  type InSession = { sessionID: string };
  return {
    "chat.message": async ({ sessionID }: InSession, message: UserMessage) =>
      (await sessionOf(sessionID)).takePrompt(message),

    "tool.execute.before": async (call: CallId, { args }: { args: Args }) =>
      (await sessionOf(call.sessionID)).gate(call, args),

    "tool.execute.after": async ({ sessionID, callID }: CallId, result: { output?: string }) =>
      ifKnown(sessionID, ({ calls }) => {
        const context = calls.get(callID)?.context;
        if (context && result.output !== undefined) result.output += `\n\n${context}`;
      }),

    "experimental.chat.system.transform": async ({ sessionID }: Partial<InSession>, { system }: { system: string[] }) =>
      ifKnown(sessionID, ({ briefing }) => {
        // Some providers refuse a second system message.
        if (briefing) system.push(`${system.pop() ?? ""}\n\n${briefing}`);
      }),

    "experimental.text.complete": async ({ sessionID }: InSession, { text }: { text: string }) =>
      ifKnown(sessionID, (session) => {
        session.lastMessage = text;
      }),

    event: async ({ event }: { event: BusEvent }) =>
      void ifKnown(event.properties.sessionID, (session) => session.follow(event)),

    async dispose() {
      inbox?.close();
      await Promise.all([...sessions.keys()].map((id) => ifKnown(id, (session) => session.end())));
    },
  };
}
