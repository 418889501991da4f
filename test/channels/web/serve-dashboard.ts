import { once } from "node:events";
import { serve } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { createDashboard } from "../../../src/channels/web/dashboard.ts";
import { readSpool } from "../../../src/store/record/spool-reader.ts";
import { openLog } from "../../store/record/open-log.ts";

export const request = (id, command, fields = {}) => ({
  id,
  kind: "command",
  command,
  session: "session-1",
  project: "/srv/shop",
  digest: "keyed-digest",
  agent: "claude",
  machine: "laptop",
  cwd: "/srv/shop",
  parts: [{ risk: "medium", reason: "It pushes to a remote." }],
  previews: [],
  expiresAt: Date.now() + 3_600_000,
  ...fields,
});

/** The dashboard on a loopback port, over a real log and a list of pending requests that the test owns. */
export async function serveDashboard(events = [], pending = [], sessions = []) {
  const { box, home, log } = await openLog(events);
  const answers = [];
  const inbox = {
    pending: () => pending,
    find: async (id) => pending.find((each) => each.id === id),
    async answer(id, reply) {
      const index = pending.findIndex((each) => each.id === id);
      if (index < 0) return { accepted: false, why: "It is already settled." };
      answers.push({ id, ...reply });
      return { accepted: true, request: pending.splice(index, 1)[0] };
    },
  };
  const status = () => ({ ok: true, sessions, paused: false, problems: [], telegram: { state: "ok", queued: 0 } });
  const currentLog = () => readSpool(home, log).then(() => log);
  const dashboard = createDashboard({ home, currentLog, inbox, grants: () => [], status });
  const server = serve({ fetch: dashboard.routes.fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { ...dashboard, box, origin, pending, answers, link: () => dashboard.signInLink(origin) };
}
