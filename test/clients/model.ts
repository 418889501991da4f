import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ToolCall {
  name: string;
  /** A string is the input of a free-form tool, such as Codex's apply_patch. */
  input: object | string;
}

/** Only Anthropic's API is spoken with several calls at once. None ends the turn. */
type Calls = ToolCall | ToolCall[];

/** A turn is a call, or a function that may do something first and then gives one. */
export type Turn = Calls | ((request: object) => Calls | Promise<Calls>);

type Speaker = (response: ServerResponse, id: string, calls: ToolCall[], streaming: boolean) => void;

/** A model on loopback that makes one tool call a turn and then says "done", in the API that the client speaks. */
export async function startModel() {
  let script: Turn[] = [];
  let finished = false;
  let failure: string | undefined;
  let limitedUntil = 0;
  const requests: { tools?: unknown[]; stream?: boolean }[] = [];

  const server = createServer(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const speak = Object.entries(speakers).find(([ending]) => path.endsWith(ending))?.[1];
    if (!speak || request.method !== "POST") return void response.writeHead(404).end("{}");
    if (failure) return refuse(response, failure);
    if (Date.now() < limitedUntil) return refuseUntil(response, limitedUntil);
    const body = (await json(request)) as (typeof requests)[number];
    const id = `call_${requests.push(body)}`;
    // Requests without tools are the client's own errands, such as naming the session.
    const turn = body.tools?.length ? script.shift() : undefined;
    if (body.tools?.length && !turn) finished = true;
    const calls = typeof turn === "function" ? await turn(body) : (turn ?? []);
    speak(response, id, [calls].flat(), body.stream === true);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    play(turns: Turn[]) {
      script = [...turns];
      finished = false;
    },
    /** From now on every request fails with this message. */
    fail(message: string) {
      failure = message;
    },
    /** Until then every request meets a subscription's usage limit. */
    limitUntil(time: number) {
      limitedUntil = time;
    },
    /** The client has made every call and come back for more. */
    finished: () => finished,
    /** Everything that the client has shown the model. */
    heard: () => JSON.stringify(requests),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function refuse(response: ServerResponse, message: string): void {
  response.writeHead(400, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }));
}

function refuseUntil(response: ServerResponse, time: number): void {
  response.writeHead(429, {
    "content-type": "application/json",
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-reset": Math.ceil(time / 1000),
  });
  response.end(JSON.stringify({ type: "error", error: { type: "rate_limit_error", message: "Usage limit reached" } }));
}

function stream(response: ServerResponse, events: ({ type?: string } & Record<string, unknown>)[]): void {
  const frames = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { "content-type": "text/event-stream" }).end(frames.join(""));
}

const anthropic: Speaker = (response, id, calls, streaming) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", usage };
  const ending = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" };
  const uses = calls.map((call, index) => ({ type: "tool_use", id: `${id}_${index}`, ...call }));
  const blocks = uses.length > 0 ? uses : [{ type: "text", text: "done" }];
  if (!streaming) {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ ...message, ...ending, content: blocks }));
    return;
  }
  const events = blocks.flatMap((block, index) => {
    const [empty, delta] =
      "input" in block
        ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
        : [{ text: "" }, { type: "text_delta", text: block.text }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  });
  stream(response, [
    { type: "message_start", message: { ...message, content: [] } },
    ...events,
    { type: "message_delta", delta: ending, usage },
    { type: "message_stop" },
  ]);
};

const openAi: Speaker = (response, id, [call]) => {
  const callItem = ({ name, input }: ToolCall) =>
    typeof input === "string"
      ? { type: "custom_tool_call", call_id: id, name, input }
      : { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
  const done = {
    type: "message",
    role: "assistant",
    content: [{ type: "output_text", text: "done", annotations: [] }],
  };
  const item = { id: `item_${id}`, status: "completed", ...(call ? callItem(call) : done) };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  stream(response, [
    { type: "response.created", response: { id, output: [] } },
    { type: "response.output_item.added", output_index: 0, item },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, status: "completed", output: [item], usage } },
  ]);
};

const google: Speaker = (response, _id, [call]) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "done" };
  stream(response, [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]);
};

const speakers = { "/messages": anthropic, "/responses": openAi, ":streamGenerateContent": google };
