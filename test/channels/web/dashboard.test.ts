import { request as httpRequest } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { appendToSpool } from "../../../src/wire/spool.ts";
import { decision, step, telegramCall } from "../../store/record/samples.ts";
import { until } from "../../support/sandbox.ts";
import { request, serveDashboard } from "./serve-dashboard.ts";

const ticketOf = (link) => new URL(link).hash.slice(1);

async function signedIn(events, pending) {
  const served = await serveDashboard(events, pending);
  const redeem = (ticket) =>
    fetch(`${served.origin}/api/session`, { method: "POST", body: JSON.stringify({ ticket }) });
  const credentials = await (await redeem(ticketOf(served.link()))).json();
  const headers = { Authorization: `Bearer ${credentials.token}` };
  const call = (path, options) => fetch(`${served.origin}/api/${path}`, { headers, ...options });
  return { ...served, ...credentials, headers, redeem, call, get: async (path) => (await call(path)).json() };
}

function skipAhead(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

/** `fetch` would not send a Host of our choosing. */
function statusOf(url, method, headers) {
  return new Promise((resolve, reject) => {
    httpRequest(url, { method, headers }, (response) => resolve(response.destroy().statusCode))
      .on("error", reject)
      .end();
  });
}

test("every route refuses no credentials, wrong ones, another site and another host", async () => {
  const { routes, origin, headers, link, answers } = await signedIn([], [request("r1", "git push")]);
  const all = routes.routes.filter(({ method }) => method !== "ALL");
  expect(all.length).toBeGreaterThan(12);
  for (const { method, path } of all) {
    const status = (sent) => statusOf(origin + path.replace(":id", "r1"), method, sent);
    for (const sent of [{ Host: "rebound.example" }, { Origin: "http://127.0.0.1:3000" }, { Origin: "null" }]) {
      expect(await status({ ...headers, ...sent }), `${method} ${path}`).toBe(403);
    }
    if (!path.startsWith("/api")) continue;
    expect(await status({}), `${method} ${path}`).toBe(401);
    for (const wrong of ["", "guess", ticketOf(link())]) {
      expect(await status({ Authorization: `Bearer ${wrong}` }), `${method} ${path}`).toBe(401);
    }
  }
  expect(answers).toEqual([]);
});

test("a link survives being fetched, signs in once, and expires", async () => {
  const { link, redeem } = await signedIn();
  const [used, late] = [link(), link()];
  const page = await fetch(used);
  expect([page.status, page.headers.get("Content-Security-Policy")]).toEqual([200, expect.stringContaining("'none'")]);
  const first = await redeem(ticketOf(used));
  expect([first.status, first.headers.get("Set-Cookie")]).toEqual([200, null]);
  expect((await redeem(ticketOf(used))).status).toBe(401);
  skipAhead(10 * 60_000);
  expect((await redeem(ticketOf(late))).status).toBe(401);
});

test("the host of a link is served from then on", async () => {
  const { origin, signInLink } = await serveDashboard();
  signInLink("https://gate.example");
  expect(await statusOf(origin, "GET", { Host: "gate.example", Origin: "https://gate.example" })).toBe(200);
});

test("a session ends after twelve hours, and its token buys no other", async () => {
  const { redeem, token, call } = await signedIn();
  skipAhead(11 * 3600_000);
  expect([(await redeem(token)).status, (await call("health")).status]).toEqual([401, 200]);
  skipAhead(3600_000);
  expect((await call("health")).status).toBe(401);
});

test("the dashboard is attended while a signed-in page follows the requests", async () => {
  const { channel, call } = await signedIn([], [request("r1", "git push")]);
  expect(channel.attended()).toBe(false);
  const reader = (await call("requests")).body.getReader();
  const line = new TextDecoder().decode((await reader.read()).value);
  expect(JSON.parse(line)).toMatchObject({ total: 1, requests: [{ command: "git push" }] });
  expect([channel.attended(), line.includes("keyed-digest")]).toEqual([true, false]);
  await reader.cancel();
  await until("the closed page to be noticed", () => !channel.attended());

  const second = await call("requests");
  await call("session", { method: "DELETE" });
  await second.text();
  expect(channel.attended()).toBe(false);
});

test("an answer settles its request once", async () => {
  const { call, answers } = await signedIn([], [request("r1", "git push")]);
  const answer = async (body) => (await call("requests/r1", { method: "POST", body })).status;
  expect([await answer("{"), await answer('{"choice":"maybe"}'), await answer(" ".repeat(9000))]).toEqual([
    400, 400, 413,
  ]);
  expect([await answer('{"choice":"deny","note":"No."}'), await answer('{"choice":"approve"}')]).toEqual([200, 409]);
  expect(answers).toEqual([{ id: "r1", choice: "deny", note: "No.", by: "dashboard" }]);
});

test("the API gives runs, trails, agents, rate limits and an export", async () => {
  const calls = [
    telegramCall(),
    telegramCall({ status: 429, retryAfter: 7 }),
    telegramCall({ method: "getMe", status: 0 }),
  ];
  const { box, get, call } = await signedIn([decision({ id: "a", at: Date.now() - 9, steps: [step()] }), ...calls]);
  appendToSpool(box.home, decision({ id: "b", agent: "codex", outcome: "blocked" }));
  expect(await get("process/runs?limit=1")).toMatchObject({ runs: [{ id: "b" }], next: "b" });
  expect(await get("process/runs?before=b&agent=")).toMatchObject({ runs: [{ id: "a" }], next: null });
  expect(await get("process/trail/a")).toMatchObject({ steps: [{ name: "classify" }] });
  expect(await get("process/agents")).toMatchObject([{ agent: "codex", counts: { blocked: 1 } }, { agent: "claude" }]);
  expect(await get("health/rate-limits")).toMatchObject({
    state: "ok",
    messagesLastMinute: 2,
    callsLastDay: 3,
    limitedLastDay: 1,
    failedLastDay: 1,
    limits: [{ method: "sendMessage", retryAfter: 7 }],
  });
  expect([(await call("process/trail/c")).status, (await call("process/runs?date=soon")).status]).toEqual([404, 400]);
  const inZone = async (name) => (await call(`process/stats?timeZone=${name}`)).status;
  expect([await inZone("Asia/Tokyo"), await inZone("Mars")]).toEqual([200, 400]);
  const archive = await call("health/export", { method: "POST" });
  expect([...new Uint8Array(await archive.arrayBuffer(), 0, 2)]).toEqual([0x1f, 0x8b]);
});
