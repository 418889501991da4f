import { type IncomingMessage, request as plainRequest } from "node:http";
import { createInterface } from "node:readline";
import { json, text } from "node:stream/consumers";
import * as z from "zod/mini";
import type { Home } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { codeOf, messageOf, UserError } from "../base/errors.ts";
import { CONNECT_ATTEMPT_MS } from "../base/time-limit.ts";
import { type CourierReport, courierOrders } from "./courier/orders.ts";
import {
  type Cancellation,
  HEARTBEAT_MS,
  hookTotals,
  listedGrant,
  PROTOCOL,
  PROTOCOL_HEADER,
  refusals,
  type SessionNotice,
  serviceStatus,
} from "./protocol.ts";
import { type Remote, refusePlainHttp, remoteSchema } from "./remote.ts";
import { type AskReply, type AskRequest, askReply } from "./request.ts";

const FIRST_BYTE_MS = 8000;
/** The service's own. A proxy answers much else, 404 included, while the service behind it restarts. */
const REFUSALS = [400, 401, 413];

/** The service understood and said no, so trying again is pointless. */
export class Refusal extends UserError {}

export type ServiceClient = ReturnType<typeof serviceClient>;

/** Talks to this home's service, or to the one that the machine joined. Each error names its cause and fix. */
export function serviceClient(home: Home, remote: Remote | undefined = readJsonFile(home.remote, remoteSchema)) {
  if (remote) refusePlainHttp(remote);

  async function open(method: string, path: string, body: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const url = remote ? `${remote.url.replace(/\/+$/, "")}${path}` : `http://localhost${path}`;
    const send = url.startsWith("https:") ? (await import("node:https")).request : plainRequest;
    const headers = { [PROTOCOL_HEADER]: PROTOCOL, ...(remote && { authorization: `Bearer ${remote.token}` }) };
    const target = remote ? { autoSelectFamilyAttemptTimeout: CONNECT_ATTEMPT_MS } : { socketPath: home.socket };
    // A repository can set this process's environment, which must choose neither a proxy nor lax certificates.
    const options = {
      ...target,
      method,
      headers,
      signal,
      agent: false,
      rejectUnauthorized: true,
      timeout: FIRST_BYTE_MS,
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = send(url, options, resolve).on("error", reject);
      request.on("timeout", () => request.destroy(new Error("it does not answer"))).end(body);
    }).catch((error: unknown) => {
      const cause = codeOf(error) ?? messageOf(error);
      throw new UserError(
        remote
          ? `The tapgate service at ${remote.url} cannot be reached (${cause}). Check that \`tapgate serve\` runs there.`
          : `The tapgate service is not running (${cause}). Start it with \`tapgate serve\`.`,
      );
    });
    const status = response.statusCode ?? 0;
    if (status === 200) return response;
    const message = `The tapgate service answered ${status}: ${(await text(response)).slice(0, 300)}`;
    throw REFUSALS.includes(status) ? new Refusal(message) : new UserError(message);
  }

  const get = async (path: string, signal?: AbortSignal) => json(await open("GET", path, "", signal));
  const post = async (path: string, body: string, signal?: AbortSignal) => {
    (await open("POST", path, body, signal)).resume();
  };

  return {
    isRemote: remote !== undefined,

    /** Submits or rejoins, and yields replies for as long as the connection lasts. */
    async *ask(request: AskRequest, signal: AbortSignal): AsyncGenerator<AskReply> {
      const response = await open("POST", "/v1/requests", JSON.stringify(request), signal);
      response.setTimeout(3 * HEARTBEAT_MS);
      try {
        // The status line says that it is stored. A connection that breaks can take the lines after it along.
        yield { state: "pending" };
        for await (const line of createInterface({ input: response })) yield askReply.parse(JSON.parse(line));
      } finally {
        response.destroy();
      }
    },
    /** Throws unless the approval holds. */
    confirm: (id: string, signal: AbortSignal) => post(`/v1/requests/${id}/confirm`, "", signal),
    cancel: (id: string, why: Cancellation["why"], signal: AbortSignal) =>
      post(`/v1/requests/${id}/cancel`, JSON.stringify({ why }), signal),
    notify: (notice: SessionNotice, signal: AbortSignal) => post("/v1/notices", JSON.stringify(notice), signal),
    /** Waits a few seconds where there is nothing new. */
    takeOrders: async (report: CourierReport, signal: AbortSignal) =>
      courierOrders.parse(await json(await open("POST", "/v1/courier", JSON.stringify(report), signal))),
    /** Lines as they stand in the spool. */
    deliver: (lines: string, signal?: AbortSignal) => post("/v1/events", lines, signal),
    refusals: async (project: string, signal: AbortSignal) =>
      refusals.parse(await get(`/v1/refusals?${new URLSearchParams({ project })}`, signal)),
    hookStats: async () => z.array(hookTotals).parse(await get("/v1/hook-stats")),
    grants: async () => z.array(listedGrant).parse(await get("/v1/grants")),
    revokeGrant: (id: string) => post(`/v1/grants/${encodeURIComponent(id)}/revoke`, ""),
    status: async (signal?: AbortSignal) => serviceStatus.parse(await get("/v1/status", signal)),
  };
}
