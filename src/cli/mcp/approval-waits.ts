import type { DirectAnswer } from "../../hook/direct.ts";

/**
 * How long one call may wait, by the client's name. Claude Code lets the model carry on without the result after two
 * minutes, and Gemini gives the call up after ten.
 */
const PATIENCE_MS = new Map([
  ["claude-code", 100_000],
  ["gemini-cli-mcp-client", 540_000],
]);

/** How long a request stays open after its call has returned, so that the next call can go on waiting for it. */
const RETURN_MS = 120_000;

const NOT_YET = {
  approved: false,
  pending: true,
  message:
    "The owner has not answered yet, so do not go ahead. " +
    "To keep waiting, call request_approval again now with the same `action`. The owner is not asked twice.",
};

interface Request {
  answer: Promise<DirectAnswer>;
  withdraw(): void;
}

interface Call {
  action: string;
  client: string;
  signal: AbortSignal;
  ask(signal: AbortSignal): Promise<DirectAnswer>;
}

/** Lets a client that cannot wait long wait for one request in several calls. An answer goes to one call only. */
export class ApprovalWaits {
  readonly #betweenCalls = new Map<string, Request & { expiry: NodeJS.Timeout }>();

  async wait({ action, client, signal, ask }: Call): Promise<DirectAnswer | typeof NOT_YET> {
    const request = this.#takeUp(action) ?? begin(ask);
    if (signal.aborted) request.withdraw();
    signal.addEventListener("abort", request.withdraw);
    const patience = PATIENCE_MS.get(client);
    if (patience === undefined) return request.answer;

    const answer = await new Promise<DirectAnswer | undefined>((resolve, reject) => {
      const timer = setTimeout(() => resolve(undefined), patience);
      request.answer.then(resolve, reject).finally(() => clearTimeout(timer));
    });
    if (answer) return answer;
    signal.removeEventListener("abort", request.withdraw);
    this.#takeUp(action)?.withdraw();
    const expiry = setTimeout(() => this.#takeUp(action)?.withdraw(), RETURN_MS);
    this.#betweenCalls.set(action, { ...request, expiry });
    return NOT_YET;
  }

  /** Withdraws the requests that no call is waiting for. */
  close(): void {
    for (const action of this.#betweenCalls.keys()) this.#takeUp(action)?.withdraw();
  }

  #takeUp(action: string): Request | undefined {
    const request = this.#betweenCalls.get(action);
    this.#betweenCalls.delete(action);
    clearTimeout(request?.expiry);
    return request;
  }
}

function begin(ask: Call["ask"]): Request {
  const withdrawal = new AbortController();
  return { answer: ask(withdrawal.signal), withdraw: () => withdrawal.abort() };
}
