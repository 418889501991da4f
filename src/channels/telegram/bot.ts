import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { Bot, GrammyError, HttpError } from "grammy";
import { ProxyAgent, proxies } from "proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import type { TelegramAccess, TelegramRoute } from "../../base/config/service-settings.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import { CONNECT_ATTEMPT_MS } from "../../base/time-limit.ts";

setDefaultAutoSelectFamilyAttemptTimeout(CONNECT_ATTEMPT_MS);

// Every URL holds the token, and proxies log the URLs that they are handed. So plain HTTP takes a tunnel, as HTTPS does.
for (const agents of [proxies.http, proxies.https]) agents[0] = agents[1];

export function proxyAgentFor(route: TelegramRoute): ProxyAgent {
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

export function apiRootOf({ apiRoot }: TelegramAccess): string {
  return apiRoot?.replace(/\/+$/, "") || "https://api.telegram.org";
}

/** grammY ignores proxy variables, and by itself waits 500 s for an answer. */
export function createBot(access: TelegramAccess, timeoutSeconds = 10): Bot {
  return new Bot(access.token, {
    client: { apiRoot: apiRootOf(access), timeoutSeconds, baseFetchConfig: { agent: proxyAgentFor(access) } },
  });
}

/** Telegram's code for a failed call, or 0 where it did not answer. */
export function statusOf(error: unknown): number {
  return error instanceof GrammyError ? error.error_code : 0;
}

export function isBadToken(error: unknown): boolean {
  return [401, 404].includes(statusOf(error));
}

/** Safe to show and to store. The error itself is not: it holds the token. */
export function describeFailure(error: unknown): string {
  if (error instanceof GrammyError) return `Telegram answered ${error.error_code} (${error.description})`;
  if (error instanceof HttpError) return `Telegram cannot be reached (${codeOf(error.error) ?? "no answer"})`;
  return messageOf(error);
}

/** How long to leave Telegram alone after so many failures in a row. */
export function pauseAfter(error: unknown, failures: number): number {
  const asked = error instanceof GrammyError ? error.parameters.retry_after : undefined;
  return asked === undefined ? Math.min(500 * 2 ** failures, 8000) : asked * 1000;
}
