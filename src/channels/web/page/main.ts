import type { AgentActivity, Stats } from "../../../audit/queries/stats.ts";
import type { ServiceStatus } from "../../../wire/protocol.ts";
import type { RateLimits } from "../api.ts";
import type { Pending } from "../pending.ts";
import { type Client, createClient } from "./client.ts";
import { byId, element, showError } from "./dom.ts";
import { showAgents, showHealth, showStats } from "./overview.ts";
import { requestList } from "./requests.ts";
import { offerAgents, runList } from "./runs.ts";
import { signIn } from "./sign-in.ts";

const REFRESH_MS = 10_000;
const RECONNECT_MS = 2000;

function showSignedIn(signedIn: boolean): void {
  byId("main").hidden = !signedIn;
  byId("tools").hidden = !signedIn;
  byId("signed-out").hidden = signedIn;
  document.title = "tapgate";
}

async function downloadExport(client: Client): Promise<void> {
  const response = await client.call("POST", "health/export");
  const download = response.headers.get("Content-Disposition")?.split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(element("a", ""), { href, download }).click();
  URL.revokeObjectURL(href);
}

async function run(client: Client): Promise<void> {
  const period = byId<HTMLSelectElement>("period");
  const exportButton = byId<HTMLButtonElement>("export");
  const showPending = requestList(client);
  const refreshRuns = runList(client);
  const signedIn = () => !byId("main").hidden;
  let refreshing = false;

  async function refreshOverview(): Promise<void> {
    showHealth(await client.get<ServiceStatus>("health"), await client.get<RateLimits>("health/rate-limits"));
    showStats(await client.get<Stats>(`process/stats?period=${period.value}`));
    const agents = await client.get<AgentActivity[]>(`process/agents?period=${period.value}`);
    showAgents(agents);
    offerAgents(agents.map(({ agent }) => agent));
  }

  async function refresh(): Promise<void> {
    if (refreshing || document.hidden || !signedIn() || !byId("offline").hidden) return;
    refreshing = true;
    await Promise.all([refreshRuns(), refreshOverview()]).catch(showError);
    refreshing = false;
  }

  period.addEventListener("change", () => refreshOverview().catch(showError));
  exportButton.addEventListener("click", async () => {
    exportButton.disabled = true;
    await downloadExport(client).catch(showError);
    exportButton.disabled = false;
  });
  byId("sign-out").addEventListener("click", () =>
    client.call("DELETE", "session").then(() => location.reload(), showError),
  );
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MS);

  while (signedIn()) {
    const following = client.follow<Pending>("requests", (pending) => {
      byId("offline").hidden = true;
      showPending(pending);
      void refresh();
    });
    // However the stream ended, the banner says so.
    await following.catch(() => {});
    byId("offline").hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

// A new link that is pasted into this tab changes only the fragment.
addEventListener("hashchange", () => location.reload());

const token = await signIn().catch(showError);
showSignedIn(Boolean(token));
if (token) await run(createClient(token, () => showSignedIn(false)));
