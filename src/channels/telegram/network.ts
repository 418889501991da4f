import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { ProxyAgent, proxies } from "proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import type { TelegramRoute } from "../../base/config/service-settings.ts";
import { CONNECT_ATTEMPT_MS } from "../../base/time-limit.ts";

setDefaultAutoSelectFamilyAttemptTimeout(CONNECT_ATTEMPT_MS);

// Every URL holds the token, and proxies log the URLs that they are handed. So plain HTTP takes a tunnel, as HTTPS does.
for (const agents of [proxies.http, proxies.https]) agents[0] = agents[1];

export function agentFor(route: TelegramRoute): ProxyAgent {
  return new ProxyAgent({ keepAlive: true, getProxyForUrl: (url) => proxyFor(url, route) });
}

/** The library matches NO_PROXY, but reads only the environment, and our settings may come from a file. */
function proxyFor(url: string, { proxy, noProxy }: TelegramRoute): string {
  const { env } = process;
  process.env = { all_proxy: proxy, no_proxy: noProxy };
  try {
    return getProxyForUrl(url);
  } finally {
    process.env = env;
  }
}
