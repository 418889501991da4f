// As much of OpenCode's plugin interface, version 1, as tapgate uses.

export type Args = Record<string, unknown>;

export interface Client {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    abort(request: { path: { id: string } }): Promise<unknown>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
  tui: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
  /** Its methods lack the route that takes a refusal's reason. */
  _client: { post(request: { url: string; body: object }): Promise<unknown> };
}

export interface CallId {
  tool: string;
  sessionID: string;
  callID: string;
}

export interface UserMessage {
  message: { agent: string; model: { variant?: string } };
  parts: { type: string; text?: string; synthetic?: boolean }[];
}

export interface Permission {
  id: string;
  permission: string;
  metadata: Args;
  tool?: { callID: string };
}

export interface Part {
  callID?: string;
  state?: { status: string; error?: string; metadata?: { exit?: number | null } };
}

export type BusEvent = { properties: { sessionID?: string } } & (
  | { type: "message.part.updated"; properties: { part: Part } }
  | { type: "permission.asked"; properties: Permission }
  | { type: "permission.replied"; properties: { requestID: string } }
  | { type: "question.asked"; properties: { questions: { question: string }[] } }
  | { type: "session.error"; properties: { error?: { name: string; data?: { message?: string } } } }
  | { type: "session.idle" }
);
