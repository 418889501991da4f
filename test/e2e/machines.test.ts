import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { decisionOn } from "../../src/wire/decision.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { freePort } from "../support/ports.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";

const INSTALL = "npm install express";

const HOOK_ROUTES = [
  "POST /v1/requests",
  "POST /v1/requests/x/cancel",
  "POST /v1/notices",
  "POST /v1/events",
  "GET /v1/hook-stats",
  "POST /v1/courier",
  "GET /v1/refusals",
  "GET /v1/status",
];
const OWNER_ROUTES = [
  ...[
    "GET /api/requests",
    "POST /api/requests/x",
    "GET /api/process/runs",
    "GET /api/process/trail/x",
    "GET /api/process/agents",
  ],
  ...["GET /api/process/stats", "GET /api/health", "GET /api/health/rate-limits", "POST /api/health/export"],
];

test("a joined machine decides locally, asks through the one service, and is named on cards and in the record", async () => {
  const { box, telegram, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  expect((await server.run("ls").answer).decision).toBe("allow");
  await until("its courier to deliver that", async () => (await decisions(box)).length === 1);

  const { answer } = server.run(INSTALL);
  const card = await telegram.card("on server");
  expect((await telegram.ask("status")).text).toContain("server, presence away, waiting now");
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  await server.run("pwd").answer;
  await server.run("", { hook_event_name: "SessionEnd" }).answer;
  expect((await decisions(box)).map(({ command, machine }) => `${command} on ${machine}`)).toEqual(
    ["ls", INSTALL, "pwd"].map((command) => `${command} on server`),
  );
  expect((await telegram.ask("stats")).text).toContain("server");

  expect(JSON.parse((await box.cli(["machine", "list", "--json"])).stdout)).toMatchObject([{ name: "server" }]);
  const files = readdirSync(box.home.dir, { recursive: true }).map((name) => join(box.home.dir, name));
  for (const file of files.filter((each) => statSync(each).isFile())) {
    expect(readFileSync(file, "latin1")).not.toContain(server.token);
    expect([file, statSync(file).mode & 0o777]).toEqual([file, 0o600]);
  }
});

test("a grant on one machine does not hold on another", async () => {
  const { box, telegram, service, ask } = await gate();
  await telegram.tap((await ask("docker compose up -d")).card, "Always");
  (await joinMachine(box, service.origin, "server")).run("docker compose up -d", { cwd: box.project });
  expect((await telegram.card()).text).toContain("on server");
});

test("each route takes only its own kind of token, and no revoked one", async () => {
  const { box, telegram, service } = await gate();
  const { token } = await joinMachine(box, service.origin, "server");
  const revoked = (await joinMachine(box, service.origin, "retired")).token;
  await box.cli(["machine", "remove", "retired"]);
  const ticket = /#(\S+)/.exec((await telegram.ask("dashboard")).text)[1];
  const signedIn = await fetch(`${service.origin}/api/session`, { method: "POST", body: JSON.stringify({ ticket }) });
  const { token: ownersToken } = await signedIn.json();

  async function statusOf(route: string, bearer?: string) {
    const [method, path] = route.split(" ");
    const headers = bearer ? { authorization: `Bearer ${bearer}` } : {};
    const response = await fetch(service.origin + path, {
      method,
      headers,
      body: method === "POST" ? "{}" : undefined,
    });
    await response.body.cancel();
    return response.status;
  }
  for (const [routes, right, wrong] of [
    [HOOK_ROUTES, token, ownersToken],
    [OWNER_ROUTES, ownersToken, token],
  ]) {
    for (const route of routes) {
      for (const bearer of [undefined, "guess", wrong, revoked])
        expect([route, await statusOf(route, bearer)]).toEqual([route, 401]);
      expect(await statusOf(route, right)).not.toBe(401);
    }
  }
});

test("a machine cannot rejoin, cancel or decide another's request, nor record an approval", async () => {
  const { box, telegram, service } = await gate();
  const other = serviceClient((await joinMachine(box, service.origin, "server")).box.home);
  const request = askRequestFor(INSTALL);
  const reply = finalReply(serviceClient(box.home), request);
  const card = await telegram.card();

  await expect(finalReply(other, request)).rejects.toThrow(/400/);
  await expect(other.cancel(request.id, "agent-gone")).rejects.toThrow(/404/);
  await other.deliver(JSON.stringify(decisionOn(request, { outcome: "approved", at: Date.now(), waitedMs: 1 })));
  expect((await other.status()).pending).toBe(0);
  await telegram.tap(card, "Deny");
  expect((await reply).state).toBe("denied");
  expect(await decisions(box)).toMatchObject([{ outcome: "denied" }]);
});

test("a machine that is removed while it waits gets no yes", async () => {
  const { box, telegram, service } = await gate();
  const { answer } = (await joinMachine(box, service.origin, "server")).run(INSTALL);
  const card = await telegram.card();
  await box.cli(["machine", "remove", "server"]);
  await telegram.tap(card, "Approve");
  expect(await answer).toMatchObject({ code: 2, reason: expect.stringContaining("revoked") });
});

test("a wait survives a proxy that cuts idle connections", async () => {
  const { box, telegram, service } = await gate();
  let cuts = 0;
  const proxy = createServer((client) => {
    const upstream = connect(Number(new URL(service.origin).port), "127.0.0.1");
    for (const socket of [client, upstream]) socket.on("error", () => {});
    client.pipe(upstream).pipe(client);
    client.setTimeout(400, () => {
      cuts++;
      client.destroy();
      upstream.destroy();
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const { answer } = (await joinMachine(box, `http://127.0.0.1:${proxy.address().port}`, "server")).run(INSTALL);
  const card = await telegram.card();
  await until("several cuts", () => cuts >= 4);
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  expect(telegram.messages).toHaveLength(1);
});

test("a wait survives a proxy that answers 404 while the service is away", async () => {
  const port = await freePort();
  const { box, telegram, service, serve } = await gate({ env: { TAPGATE_PORT: port } });
  const { answer } = (await joinMachine(box, service.origin, "server")).run(INSTALL);
  const card = await telegram.card();
  await service.stop();
  const proxy = createHttpServer((_, response) => response.writeHead(404).end()).listen(Number(port), "127.0.0.1");
  await once(proxy, "request");
  await once(proxy.close(), "close");
  await serve();
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
});

test("join refuses plain HTTP beyond loopback, a wrong token and a non-address, and stores nothing", async () => {
  const { service } = await gate();
  const other = sandbox();
  for (const [url, message] of [
    ["http://service.invalid:7377", /plain HTTP/],
    [service.origin, /401/],
    ["server", /not an address/],
    [`${service.origin}/#sign-in-link`, /^tapgate: .*not a tapgate service/],
  ]) {
    expect(await other.cli(["machine", "join", url], { input: "wrong" })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  }
  expect(existsSync(other.home.remote)).toBe(false);
});

test("a joined machine runs no service of its own until it leaves", async () => {
  const { box, service } = await gate();
  const other = (await joinMachine(box, service.origin, "server")).box;
  expect((await other.cli(["serve"])).stderr).toContain("machine leave");
  expect((await other.cli(["machine", "add", "third"])).stderr).toContain("Run this there");
  expect((await box.cli(["machine", "add", "Server"])).stderr).toContain("machine remove");
  expect((await other.cli(["machine", "leave"])).code).toBe(0);
  expect(existsSync(other.home.remote)).toBe(false);
});
