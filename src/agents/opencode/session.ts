import type { Args, BusEvent, CallId, Client, Part, Permission, UserMessage } from "./api.ts";
import type { EventName } from "./events.ts";
import { CLAIM } from "./inbox.ts";
import type { Answer, RunHook } from "./run-hook.ts";

/** A call that the gate has let through, until it ends. */
interface Call {
  payload: { tool_name: string; tool_input: Args; tool_use_id: string };
  startedAt: number;
  context?: string;
  approved?: boolean;
}

/** Turns what happens in one of OpenCode's sessions into the hook's events, and carries out the answers. */
export class Session {
  readonly calls = new Map<string, Call>();
  /** What the hook tells the model at the session's start. */
  briefing?: string;
  lastMessage?: string;
  /** The hooks that may be waiting for the owner, by the id of their call or dialog. */
  readonly #waits = new Map<string, AbortController>();
  #lastPrompt?: UserMessage["message"];
  #turn?: { failure?: string };
  #told: Promise<unknown> = Promise.resolve();

  /** A subagent has a session of its own, beneath the `root` that the owner knows. */
  constructor(
    readonly id: string,
    readonly root: string,
    private readonly client: Client,
    private readonly runHook: RunHook,
  ) {}

  async start(): Promise<void> {
    this.briefing = (await this.#tell(this.id === this.root ? "SessionStart" : "SubagentStart")).context;
  }

  async end(): Promise<void> {
    await (this.id === this.root ? this.#tell("SessionEnd") : this.#told);
  }

  async takePrompt({ message, parts }: UserMessage): Promise<void> {
    const prompt = parts.flatMap(({ text, synthetic }) => (text && !synthetic ? text : [])).join("\n");
    // A subagent's turn is part of its session's.
    if (this.id === this.root) {
      const { decision, reason } = await this.#tell("UserPromptSubmit", { prompt });
      if (decision === "deny" || (decision === "failed" && prompt.startsWith(CLAIM))) throw new Error(reason);
    }
    this.#turn = {};
    this.#lastPrompt = message;
    this.lastMessage = undefined;
  }

  /** It goes on with the same agent and model. Without them, a reply would take a plan's session out of planning. */
  async deliver(text: string): Promise<void> {
    const { agent, model } = this.#lastPrompt ?? {};
    const body = { agent, model, variant: model?.variant, parts: [{ type: "text", text }] };
    await this.client.session.promptAsync({ path: { id: this.id }, body });
  }

  /** Throws unless the call may run. */
  async gate({ tool, callID }: CallId, args: Args): Promise<void> {
    const payload = { tool_name: tool, tool_input: args, tool_use_id: callID };
    const answer = await this.#wait(callID, "PreToolUse", payload);
    if (!answer) throw new Error("tapgate blocked this because the turn was interrupted.");
    if (answer.endsTurn) this.client.session.abort({ path: { id: this.root } }).catch(() => {});
    if (answer.decision !== "allow" && answer.decision !== "none") throw new Error(answer.reason);
    if (answer.updatedInput) {
      // OpenCode runs the tool with this very object.
      for (const key of Object.keys(args)) delete args[key];
      Object.assign(args, answer.updatedInput);
    }
    this.calls.set(callID, { payload, startedAt: Date.now(), context: answer.context });
  }

  async follow(event: BusEvent): Promise<unknown> {
    switch (event.type) {
      case "message.part.updated":
        return this.#endCall(event.properties.part);
      case "permission.asked":
        return this.#relay(event.properties);
      case "permission.replied":
        return this.#waits.get(event.properties.requestID)?.abort();
      case "question.asked":
        return this.#reportWait(event.properties.questions.map(({ question }) => question).join(" "));
      case "session.error": {
        const { name, data } = event.properties.error ?? {};
        if (this.#turn && name !== "MessageAbortedError") this.#turn.failure = data?.message ?? name;
        return;
      }
      case "session.idle":
        return this.#endTurn();
    }
  }

  async #endCall({ callID = "", state }: Part) {
    const call = this.calls.get(callID);
    if (!call || (state?.status !== "completed" && state?.status !== "error")) return;
    this.calls.delete(callID);
    // A command that was killed has null for its exit code.
    const error = state.status === "error" || (state.metadata?.exit !== undefined && state.metadata.exit !== 0);
    await this.#tell("PostToolUse", { ...call.payload, error, duration_ms: Date.now() - call.startedAt });
  }

  async #endTurn() {
    // After an interrupt, a late approval must not run the call.
    for (const wait of this.#waits.values()) wait.abort();
    if (!this.#turn) return;
    const error = this.#turn.failure;
    this.#turn = undefined;
    if (this.id !== this.root) return this.#tell("SubagentStop");
    return error
      ? this.#tell("StopFailure", { error })
      : this.#tell("Stop", { last_assistant_message: this.lastMessage });
  }

  async #relay({ id, permission, metadata, tool }: Permission) {
    const call = tool && this.calls.get(tool.callID);
    const reply = (body: object) => this.client._client.post({ url: `/permission/${id}/reply`, body });
    // One call can raise several dialogs, and its card showed all of it.
    if (call?.approved) return reply({ reply: "once" });

    const payload = call?.payload ?? { tool_name: permission, tool_input: metadata };
    const answer = await this.#wait(id, "PermissionRequest", payload);
    if (!answer) return;
    if (answer.decision === "deny") return reply({ reply: "reject", message: answer.reason });
    if (answer.decision !== "allow") return this.#reportWait("OpenCode needs your permission");
    if (call) call.approved = true;
    return reply({ reply: "once" });
  }

  #reportWait(message: string) {
    return this.#tell("Notification", { notification_type: "prompt", message });
  }

  /** Undefined where the terminal answered first, or the turn ended. */
  async #wait(id: string, event: EventName, fields: object): Promise<Answer | undefined> {
    const wait = new AbortController();
    this.#waits.set(id, wait);
    const answer = await this.#ask(event, fields, wait.signal);
    this.#waits.delete(id);
    return wait.signal.aborted ? undefined : answer;
  }

  /** For an event that is over in a moment. The hook gets these in order. */
  #tell(event: EventName, fields: object = {}): Promise<Answer> {
    const answer = this.#ask(event, fields);
    this.#told = answer;
    return answer;
  }

  async #ask(event: EventName, fields: object, signal?: AbortSignal): Promise<Answer> {
    await this.#told;
    const subagent = this.id === this.root ? undefined : this.id.slice(-8);
    const answer = await this.runHook(event, { ...fields, session_id: this.root, agent_id: subagent }, signal);
    if (answer.warning)
      this.client.tui.showToast({ body: { message: answer.warning, variant: "warning" } }).catch(() => {});
    return answer;
  }
}
