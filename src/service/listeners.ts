import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo, ListenOptions } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { checkSocketPath, type Home, PRIVATE_FILE } from "../base/config/home.ts";
import type { ServiceSettings } from "../base/config/service-settings.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { isLoopbackHost } from "../base/loopback.ts";

/** Room for every session of a busy machine to connect at once. */
const BACKLOG = 4096;

export function checkAddresses(home: Home, { bind, privateNetwork }: ServiceSettings): void {
  checkSocketPath(home);
  if (!isLoopbackHost({ value: bind }) && !privateNetwork) {
    throw new UserError(
      `TAPGATE_BIND=${bind} would serve plain HTTP beyond this machine. Use an SSH tunnel or a TLS proxy, or set TAPGATE_PRIVATE_NETWORK=1 if you trust the network.`,
    );
  }
}

/** The caller holds the home's lock, so a socket that is already there is a dead service's. */
export async function listenOnSocket(app: Hono, home: Home): Promise<Server> {
  rmSync(home.socket, { force: true });
  const server = await listen(app, { path: home.socket }, `${home.socket}. Check that its folder is writable`);
  chmodSync(home.socket, PRIVATE_FILE);
  return server;
}

export async function listenOnPort(app: Hono, { bind, port }: ServiceSettings) {
  const server = await listen(app, { host: bind, port }, `${bind}:${port}. Set TAPGATE_PORT to another port, or to 0`);
  const host = ["0.0.0.0", "::"].includes(bind) ? "127.0.0.1" : bind.includes(":") ? `[${bind}]` : bind;
  return { server, origin: `http://${host}:${(server.address() as AddressInfo).port}` };
}

async function listen(app: Hono, address: ListenOptions, whereAndFix: string): Promise<Server> {
  const server = createServer(getRequestListener(app.fetch)).listen({ ...address, backlog: BACKLOG });
  await once(server, "listening").catch((error: unknown) => {
    throw new UserError(`Cannot listen on ${whereAndFix} (${messageOf(error)}).`);
  });
  return server;
}
