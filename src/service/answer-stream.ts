import type { ServerResponse } from "node:http";
import { jsonLine } from "../base/json-line.ts";
import { within } from "../base/time-limit.ts";
import { HEARTBEAT_MS } from "../wire/protocol.ts";
import type { AskReply } from "../wire/request.ts";
import type { Approvals } from "./approvals/approvals.ts";
import { REJOIN_GRACE_MS } from "./approvals/open-request.ts";
import type { ApprovalRequest } from "./approvals/request.ts";
import type { Caller } from "./callers.ts";

/** A Unix socket does not break by itself, so its hook is gone. */
const LOCAL_GRACE_MS = 1000;
const BUSY_SIGNAL_MS = 2000;
const LONGEST_BUSY_MS = 60_000;

/** Tells a local hook that the service is busy rather than stuck, until `work` is done. Proxies mishandle a 102. */
export function whileBusy<Result>(response: ServerResponse, caller: Caller, work: Promise<Result>): Promise<Result> {
  const signal = caller.isLocal ? setInterval(() => response.writeProcessing(), BUSY_SIGNAL_MS) : undefined;
  return within(LONGEST_BUSY_MS, work).finally(() => clearInterval(signal));
}

/** Holds a hook's connection until its request ends. */
export function streamAnswer(response: ServerResponse, approvals: Approvals, request: ApprovalRequest, caller: Caller) {
  async function write(reply: AskReply): Promise<void> {
    // Cut off, the hook comes back and is told why.
    if (!(await caller.stillWelcome().catch(() => false))) response.destroy();
    else if (response.writableEnded) return;
    else if (reply.state === "pending") response.write(jsonLine(reply));
    else response.end(jsonLine(reply));
  }

  async function tell(): Promise<void> {
    const ending = request.settlement ?? request.approval;
    if (!ending) return;
    const { outcome, by, note, answers, forSession, stopped } = ending;
    const confirm = request.settlement ? undefined : true;
    await write({ state: outcome, by, note, answers, forSession, stopped, confirm });
  }

  // The last header stops nginx from holding back the heartbeats.
  response.writeHead(200, {
    "Content-Type": "application/x-ndjson",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
  });
  response.flushHeaders();
  void write({ state: "pending" });
  const heartbeat = setInterval(() => void write({ state: "pending" }), HEARTBEAT_MS);
  const graceMs = caller.isLocal ? LOCAL_GRACE_MS : REJOIN_GRACE_MS;
  const leave = approvals.join(request, () => tell().catch(() => response.destroy()), graceMs);

  function close(): void {
    clearInterval(heartbeat);
    leave();
  }
  if (response.destroyed) close();
  else response.once("close", close);
}
