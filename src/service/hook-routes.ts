import { setImmediate as nextTurn } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { messageOf, UserError } from "../base/errors.ts";
import { hookTotalsOf } from "../store/record/hook-stats.ts";
import { recentRefusals, unseenSubjects } from "../store/record/queries/precedents.ts";
import { courierReport } from "../wire/courier/orders.ts";
import {
  cancellation,
  listedGrant,
  MAX_BODY_BYTES,
  PROTOCOL_HEADER,
  type ServiceStatus,
  sessionNotice,
} from "../wire/protocol.ts";
import { type AskReply, type AskRequest, askRequest } from "../wire/request.ts";
import { streamAnswer, whileBusy } from "./answer-stream.ts";
import type { Placement } from "./approvals/approvals.ts";
import { isPending } from "./approvals/request.ts";
import { bodyOf, type CallerEnv, type Identify } from "./callers.ts";
import type { Core } from "./core.ts";
import type { Grants } from "./grants/grants.ts";
import { describeTerms } from "./grants/terms.ts";

const UNKNOWN_TOKEN =
  "This machine's token is missing or revoked. Get a new one with `tapgate machine add`, and join again.";
const CANCELLATION_NOTES = { "agent-gone": undefined, "answered-at-desk": "it was answered in the agent's terminal" };

/** All that the hook's side can do: submit, wait and report. No route here can say yes, or write to a session. */
export function hookRoutes(core: Core, identify: Identify, status: () => ServiceStatus) {
  const { log, approvals, sessions, supervisor } = core;

  async function withFirstTimes(ask: AskRequest): Promise<AskRequest> {
    const unseen = await unseenSubjects(log, ask.subjects).catch(() => []);
    if (unseen.length === 0) return ask;
    const names = unseen.map(({ kind, value }) => `${kind} ${value}`).join(", ");
    return { ...ask, previews: [`First time for ${names}`, ...ask.previews] };
  }

  async function submit(ask: AskRequest, machine: string) {
    // Its card names the session's task, which the hook may have reported only a moment ago.
    await supervisor.catchUp().catch(core.report);
    sessions.setWaiting({ machine, session: ask.session }, false);
    return approvals.submit(await withFirstTimes(ask), placementOf(ask, machine, core));
  }

  return new Hono<CallerEnv>()
    .onError((error, c) => {
      const callersFault = error instanceof UserError && error.cause === undefined;
      if (!callersFault) core.report(error);
      return c.text(messageOf(error), callersFault ? 400 : 500);
    })
    .use(async (c, next) => {
      const caller = await identify(c.req.header("Authorization"));
      if (!caller) return c.text(UNKNOWN_TOKEN, 401);
      c.set("caller", caller);
      // What only reads may be `status` or `doctor`, which must work in order to say what is wrong.
      const refusal = c.req.method === "POST" && core.refusedHooks.check(caller, Number(c.req.header(PROTOCOL_HEADER)));
      // At a 400 a hook stops waiting. At any other status it keeps what it meant to deliver.
      return refusal ? c.text(refusal, c.req.path.endsWith("/requests") ? 400 : 426) : next();
    })
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.text("The request is too large.", 413) }))
    .post("/requests", async (c) => {
      const { caller } = c.var;
      const ask = await bodyOf(c, askRequest);
      const request = await whileBusy(c.env.outgoing, caller, submit(ask, caller.machine));
      if (ask.canPrompt && request.atDesk && isPending(request)) {
        return c.json({ state: "at-desk" } satisfies AskReply);
      }
      streamAnswer(c.env.outgoing, approvals, request, caller);
      return RESPONSE_ALREADY_SENT;
    })
    .post("/requests/:id/cancel", async (c) => {
      const { why } = await bodyOf(c, cancellation);
      const request = await approvals.find(c.req.param("id"));
      if (request?.machine !== c.var.caller.machine) return c.text("This machine has no such request.", 404);
      if (why === "answered-at-desk") core.absence.noteSign();
      await approvals.endAll((each) => each === request, { outcome: "cancelled", note: CANCELLATION_NOTES[why] });
      return c.json({});
    })
    .post("/requests/:id/confirm", async (c) => {
      // A service that was suspended reads a confirmation just before it sees that its sender gave up.
      await nextTurn();
      const holds =
        !c.env.incoming.socket.destroyed && (await approvals.confirm(c.req.param("id"), c.var.caller.machine));
      return holds ? c.json({}) : c.text("No approval holds for that request.", 409);
    })
    .post("/notices", async (c) => {
      const notice = { ...(await bodyOf(c, sessionNotice)), machine: c.var.caller.machine };
      await supervisor.catchUp();
      const isNews = core.hookNotices.add({ ...notice, task: sessions.find(notice)?.task });
      if (isNews && notice.kind === "waiting") sessions.setWaiting(notice, true);
      return c.json({});
    })
    .post("/events", async (c) => {
      await core.spool.deliver((await c.req.text()).split("\n"), c.var.caller.machine);
      return c.json({});
    })
    .post("/courier", async (c) => {
      const { machine, isLocal } = c.var.caller;
      if (isLocal) return c.text("The service is its own machine's courier.", 400);
      const report = await bodyOf(c, courierReport);
      supervisor.takeReport(machine, report);
      return c.json(await supervisor.couriers.exchange(machine, report, c.req.raw.signal));
    })
    .get("/hook-stats", async (c) => c.json(await hookTotalsOf(log, c.var.caller.machine)))
    .get("/refusals", async (c) => {
      return c.json(
        await recentRefusals(log, { machine: c.var.caller.machine, project: c.req.query("project") ?? "" }),
      );
    })
    .get("/status", (c) => {
      const { machine, isLocal } = c.var.caller;
      if (isLocal) return c.json(status());
      // Another machine learns only whether its own requests can get through.
      const { ok, startedAt, paused, version, telegram } = status();
      const pending = approvals.pending().filter((request) => request.machine === machine).length;
      const own = { pending, sessions: supervisor.list().filter((session) => session.machine === machine) };
      return c.json({
        ok,
        startedAt,
        paused,
        version,
        ...own,
        problems: [],
        telegram: { state: telegram.state, queued: 0 },
      });
    });
}

/** For `tapgate rules`, on the home's socket only. No route adds a grant: only an answer to a card does. */
export function grantRoutes(grants: Grants): Hono {
  return new Hono()
    .get("/", (c) =>
      c.json(grants.list().map((grant) => listedGrant.parse({ ...grant, allows: describeTerms(grant) }))),
    )
    .post("/:id/revoke", async (c) => {
      await grants.revoke(c.req.param("id"), "The command line");
      return c.json({});
    });
}

/** Whether the agent's own dialog opens for a new request, and how long it has before the card follows. */
function placementOf(ask: AskRequest, machine: string, { switches, sessions, configWatch }: Core): Placement {
  const ref = { machine, session: ask.session };
  const presence = switches.presence(machine);
  const atDesk = ask.canPrompt && presence !== "away";
  const isSomeoneThere = presence === "desk" || (presence === "auto" && sessions.typedRecently(ref));
  const holdMs = (atDesk || ask.dialog) && isSomeoneThere ? configWatch.config.deskGraceSeconds * 1000 : 0;
  return { machine, task: sessions.find(ref)?.task, atDesk, holdMs };
}
