import { messageOf } from "../../../base/errors.ts";
import type { AgentActivity, Stats } from "../../../store/record/queries/stats.ts";
import type { ServiceStatus } from "../../../wire/protocol.ts";
import type { RateLimits } from "../api.ts";
import { Client, latestOnly } from "./client.ts";
import { byId, element, fill, showError } from "./dom.ts";
import { showAgents, showLimits, showStats, showStatus } from "./overview.ts";
import { RequestList } from "./requests.ts";
import { offerAgents, runList } from "./runs.ts";
import { keptToken, tokenFromLink } from "./sign-in.ts";

const POLL_MS = 700;
const RECORD_REFRESH_MS = 10_000;

const client = new Client(() => setToken(undefined, "The service has restarted, or this sign-in has ended."));
const requests = new RequestList(client);
const refreshRuns = runList(client);
const period = byId<HTMLSelectElement>("period");
const latestFigures = latestOnly();
let recordShownAt = Number.NEGATIVE_INFINITY;

function setToken(token: string | undefined, whyNot = ""): void {
  client.token = token;
  document.body.dataset.state = token ? "signed-in" : "signed-out";
  fill(byId("signed-out-why"), whyNot);
  byId("offline").hidden = true;
  if (!token) requests.signOut();
}

async function signIn(): Promise<void> {
  try {
    setToken((await tokenFromLink(client)) ?? (await keptToken()));
  } catch (error) {
    setToken(client.token ?? (await keptToken()), messageOf(error));
  }
}

function refreshFigures(): Promise<void> {
  const query = `period=${period.value}`;
  const figures = Promise.all([
    client.get<Stats>(`process/stats?${query}`),
    client.get<AgentActivity[]>(`process/agents?${query}`),
  ]);
  return latestFigures(figures, ([stats, agents]) => {
    showStats(stats);
    showAgents(agents);
    offerAgents(agents.map(({ agent }) => agent));
  });
}

async function refreshRecord(): Promise<void> {
  recordShownAt = performance.now();
  await Promise.all([refreshRuns(), refreshFigures(), client.get<RateLimits>("health/rate-limits").then(showLimits)]);
}

async function poll(): Promise<void> {
  try {
    const anyEnded = await requests.refresh();
    byId("offline").hidden = true;
    if (document.hidden) return;
    showStatus(await client.get<ServiceStatus>("health"));
    if (anyEnded || performance.now() - recordShownAt > RECORD_REFRESH_MS) refreshRecord().catch(showError);
  } catch (error) {
    if (!client.token) return;
    fill(byId("offline"), `${messageOf(error)} Trying again…`).hidden = false;
    requests.showUnknown();
  }
}

async function downloadExport(button: HTMLButtonElement): Promise<void> {
  button.disabled = true;
  try {
    const response = await client.fetch("POST", "health/export");
    const download = response.headers.get("Content-Disposition")?.split('"')[1];
    const href = URL.createObjectURL(await response.blob());
    Object.assign(element("a", ""), { href, download }).click();
    URL.revokeObjectURL(href);
  } finally {
    button.disabled = false;
  }
}

period.addEventListener("change", () => {
  for (const id of ["chart", "agents"]) fill(byId(id), element("p", "quiet", "Loading…"));
  refreshFigures().catch(showError);
});
byId("waiting").addEventListener("click", () => requests.reveal());
byId("export").addEventListener("click", () => downloadExport(byId("export")).catch(showError));
byId("sign-out").addEventListener("click", () =>
  client.call("DELETE", "session").then(() => setToken(undefined), showError),
);
// A new link that is pasted into this tab changes only the fragment.
addEventListener("hashchange", signIn);

await signIn();
for (;;) {
  if (client.token) await poll();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
