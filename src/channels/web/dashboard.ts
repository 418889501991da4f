import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import * as z from "zod/mini";
import { messageOf, UserError } from "../../base/errors.ts";
import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Absence } from "../../service/approvals/absence.ts";
import { type Answer, type AnswerResult, answerSchema } from "../../service/approvals/answer.ts";
import type { Channel } from "../../service/approvals/channels.ts";
import { type EndedPress, endedPress } from "../../service/approvals/ended-card.ts";
import type { ButtonActions } from "../../service/commands/command.ts";
import { textView } from "../../service/view/blocks.ts";
import { type ApiSources, recordRoutes } from "./api.ts";
import { cardChanges, streamPending } from "./pending.ts";
import { createSignIns } from "./sign-ins.ts";

const SELF = ["'self'"];
const NONE = ["'none'"];

const securityHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  // With none at all, a browser would not name the page's origin.
  referrerPolicy: "same-origin",
  // It is served over plain HTTP on loopback.
  strictTransportSecurity: false,
});

const ASSETS = [
  { route: "/", file: "index.html", type: "text/html" },
  { route: "/main.js", file: "main.js", type: "text/javascript" },
  { route: "/keeper.js", file: "keeper.js", type: "text/javascript" },
  { route: "/style.css", file: "style.css", type: "text/css" },
  { route: "/icon.svg", file: "icon.svg", type: "image/svg+xml" },
];

const press = z.object({ subject: z.string() });
const signIn = z.object({ ticket: z.string() });

const BY = "dashboard";
const TOO_LONG = "That is too long, so nothing was sent. A text may have 4,096 characters, and 8 KB.";

interface DashboardDependencies extends ApiSources {
  /** What the Undo and Diff buttons do. */
  work: ButtonActions;
  absence: Pick<Absence, "noteSign">;
  pressEnded(id: string, press: EndedPress, by: string): Promise<AnswerResult>;
}

export interface Dashboard {
  channel: Channel;
  routes: Hono;
  /** A link that signs one page in, once. From then on the host of `origin` is served, as loopback always is. */
  signInLink(origin: string): string;
}

/** Calls carry a bearer token rather than a cookie, which any other server on the same host would receive too. */
export function createDashboard({ pressEnded, work, absence, ...sources }: DashboardDependencies): Dashboard {
  const { inbox } = sources;
  const signIns = createSignIns();
  const linkedHosts = new Set<string>();
  const tokenOf = (c: Context) => c.req.header("Authorization")?.match(/^Bearer (.+)$/)?.[1] ?? "";

  const ownSiteOnly: MiddlewareHandler = async (c, next) => {
    c.header("Cache-Control", "no-store");
    const host = c.req.header("Host")?.toLowerCase() ?? "";
    const origin = c.req.header("Origin");
    const known = isLoopbackUrl(host) || linkedHosts.has(host);
    const sameSite = origin === undefined || origin.replace(/^https?:\/\//, "") === host;
    return known && sameSite ? next() : c.json({ error: "The dashboard answers only its own page." }, 403);
  };

  const api = new Hono()
    .onError((error, c) => {
      const callersFault = error instanceof UserError && error.cause === undefined;
      return c.json({ error: messageOf(error) }, callersFault ? 400 : 500);
    })
    .use(securityHeaders, ownSiteOnly, bodyLimit({ maxSize: 8192, onError: (c) => c.json({ error: TOO_LONG }, 413) }))
    .post("/session", async (c) => {
      const token = signIns.redeem(signIn.safeParse(await jsonOf(c)).data?.ticket ?? "");
      return token ? c.json({ token }) : c.json({ error: "That link was used already, or has expired." }, 401);
    })
    .use(async (c, next) => (signIns.isLive(tokenOf(c)) ? next() : c.json({ error: "You are not signed in." }, 401)))
    .delete("/session", (c) => {
      signIns.end(tokenOf(c));
      return c.json({});
    })
    .get("/requests", (c) => streamPending(c, inbox, () => signIns.watch(tokenOf(c))))
    .get("/cards", async (c) => {
      signIns.watch(tokenOf(c));
      return c.json(await cardChanges(inbox, c.req.query("shown")?.split(",").filter(Boolean) ?? []));
    })
    .post("/requests/:id", async (c) => {
      const [id, body] = [c.req.param("id"), await jsonOf(c)];
      const ended = endedPress.safeParse(body).data;
      const result = await (ended ? pressEnded(id, ended, BY) : inbox.answer(id, { ...parseAnswer(body), by: BY }));
      return result.accepted ? c.json({ message: await result.message }) : c.json({ error: result.why }, 409);
    })
    .post("/work/:action", async (c) => {
      const [action, subject] = [c.req.param("action"), press.safeParse(await jsonOf(c)).data?.subject];
      const result = subject && Object.hasOwn(work, action) ? await work[action]?.(subject, BY) : undefined;
      if (!result) throw new UserError("There is no such button.");
      absence.noteSign();
      const view = (await (result.replace ?? result.send)) ?? textView(result.toast);
      return c.json({ ...view, file: undefined });
    })
    .route("/", recordRoutes(sources));

  const routes = new Hono().route("/api", api);
  for (const { route, file, type } of ASSETS) {
    routes.get(route, securityHeaders, ownSiteOnly, async (c) =>
      c.body(await readAsset(file), 200, { "Content-Type": `${type}; charset=utf-8` }),
    );
  }

  return {
    channel: { attended: signIns.isWatched },
    routes,
    signInLink(origin) {
      const link = new URL("/", origin);
      linkedHosts.add(link.host);
      // A fragment is never sent in a request, so neither a link preview nor a proxy's log gets the ticket.
      link.hash = signIns.issueTicket();
      return link.href;
    },
  };
}

function parseAnswer(body: unknown): Answer {
  const result = answerSchema.safeParse(body);
  if (result.success) return result.data;
  if (result.error.issues.some(({ code }) => code === "too_big")) throw new UserError(TOO_LONG);
  throw new UserError('Expected an answer such as { "choice": "deny", "note": "a short reason" }.');
}

function jsonOf(c: Context): Promise<unknown> {
  return c.req.json().catch(() => undefined);
}

function readAsset(file: string): Promise<string> {
  const packageRoot = dirname(createRequire(import.meta.url).resolve("tapgate/package.json"));
  return readFile(join(packageRoot, "dist", "dashboard", file), "utf8");
}
