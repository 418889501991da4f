import { Bot, GrammyError, HttpError } from "grammy";
import type { TelegramAccess } from "../../base/config/service-settings.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import { agentFor } from "./network.ts";

/** grammY ignores proxy variables, and by itself waits 500 s for an answer. */
export function createBot(access: TelegramAccess, timeoutSeconds = 10): Bot {
  const apiRoot = access.apiRoot?.replace(/\/+$/, "");
  return new Bot(access.token, { client: { apiRoot, timeoutSeconds, baseFetchConfig: { agent: agentFor(access) } } });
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
