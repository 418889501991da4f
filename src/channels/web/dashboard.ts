import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import * as z from "zod/mini";
import { messageOf, UserError } from "../../base/errors.ts";
import { answerSchema, type Inbox } from "../../service/approvals/answer.ts";
import type { Channel } from "../../service/approvals/channels.ts";
import { type ApiSources, recordRoutes } from "./api.ts";
import { cardChanges, streamPending } from "./pending.ts";
import { createSignIns } from "./sign-ins.ts";

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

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

const signIn = z.object({ ticket: z.string() });

export interface Dashboard {
  channel: Channel;
  routes: Hono;
  /** A link that signs one page in, once. From then on the host of `origin` is served, as loopback always is. */
  signInLink(origin: string): string;
}

/** Calls carry a bearer token rather than a cookie, which any other server on the same host would receive too. */
export function createDashboard({ inbox, ...sources }: ApiSources & { inbox: Inbox }): Dashboard {
  const signIns = createSignIns();
  const linkedHosts = new Set<string>();
  const tokenOf = (c: Context) => c.req.header("Authorization")?.match(/^Bearer (.+)$/)?.[1] ?? "";

  const ownSiteOnly: MiddlewareHandler = async (c, next) => {
    c.header("Cache-Control", "no-store");
    const host = c.req.header("Host")?.toLowerCase() ?? "";
    const origin = c.req.header("Origin");
    const known = LOOPBACK.test(host) || linkedHosts.has(host);
    const sameSite = origin === undefined || origin.replace(/^https?:\/\//, "") === host;
    return known && sameSite ? next() : c.json({ error: "The dashboard answers only its own page." }, 403);
  };

  const api = new Hono()
    .onError((error, c) => {
      const callersFault = error instanceof UserError && error.cause === undefined;
      return c.json({ error: messageOf(error) }, callersFault ? 400 : 500);
    })
    .use(
      securityHeaders,
      ownSiteOnly,
      bodyLimit({ maxSize: 8192, onError: (c) => c.json({ error: "The body is too large." }, 413) }),
    )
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
      const answer = answerSchema.safeParse(await jsonOf(c)).data;
      if (!answer) throw new UserError('Expected an answer such as { "choice": "deny", "note": "a short reason" }.');
      const result = await inbox.answer(c.req.param("id"), { ...answer, by: "dashboard" });
      return result.accepted ? c.json({ message: await result.message }) : c.json({ error: result.why }, 409);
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

function jsonOf(c: Context): Promise<unknown> {
  return c.req.json().catch(() => undefined);
}

function readAsset(file: string): Promise<string> {
  const packageRoot = dirname(createRequire(import.meta.url).resolve("tapgate/package.json"));
  return readFile(join(packageRoot, "dist", "dashboard", file), "utf8");
}
