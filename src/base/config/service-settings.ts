import { resolve } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../errors.ts";
import { readEnvFile } from "./env-file.ts";
import type { Home } from "./home.ts";

const DEFAULT_PORT = 7377;
export const BOT_TOKEN = /^\d+:[\w-]+$/;

const matching = (pattern: RegExp, expected: string) => z.optional(z.string().check(z.regex(pattern, expected)));
const address = (protocol: RegExp, expected: string) => z.optional(z.url({ protocol, error: expected }));

const variablesSchema = z.object({
  TELEGRAM_BOT_TOKEN: matching(BOT_TOKEN, "the token from @BotFather, such as 123456:ABC-def"),
  TELEGRAM_CHAT_ID: matching(/^-?\d+$/, "a number; `tapgate setup` finds it for you"),
  TELEGRAM_APPROVER_IDS: matching(/^\d+([\s,]+\d+)*[\s,]*$/, "Telegram user ids, separated by commas"),
  TELEGRAM_TOPIC_ID: matching(/^[1-9]\d{0,9}$/, "a topic's id: the last number in the link to the topic"),
  TELEGRAM_API_ROOT: address(/^https?$/, "an address such as https://api.telegram.org"),
  // Other programs read these too, so they are checked only when a bot needs them.
  HTTPS_PROXY: z.optional(z.string()),
  ALL_PROXY: z.optional(z.string()),
  NO_PROXY: z.optional(z.string()),
  NODE_EXTRA_CA_CERTS: z.optional(z.string()),
  TAPGATE_PORT: z.optional(z.string().check(z.refine(isPort, "a port from 0 to 65535"))),
  TAPGATE_BIND: z.optional(z.string()),
  TAPGATE_PRIVATE_NETWORK: matching(/^(0|1|true|false)$/, "1 or 0"),
  TAPGATE_STORE: address(/^rediss?$/, "an address such as redis://127.0.0.1:6379"),
});

export const SERVICE_VARIABLES = Object.keys(variablesSchema.shape);

type Variables = z.output<typeof variablesSchema>;

const proxySchema = z.url({ protocol: /^(https?|socks(4a?|5h?)?)$/ });

/** How to reach the Bot API. */
export interface TelegramRoute {
  apiRoot?: string;
  proxy?: string;
  /** The hosts that are reached without the proxy. */
  noProxy?: string;
}

export interface TelegramAccess extends TelegramRoute {
  token: string;
}

export interface TelegramSettings extends TelegramAccess {
  chatId: number;
  approverIds: number[];
  /** The one topic that takes everything, in place of a topic for each project. */
  topicId?: number;
}

export interface ServiceSettings {
  telegram?: TelegramSettings;
  port: number;
  bind: string;
  /** The owner accepts plain HTTP beyond loopback. */
  privateNetwork: boolean;
  redisUrl?: string;
}

/** Each variable comes from the environment, else the home's `.env`, else `extraFile`. Empty counts as unset. */
export function readServiceVariables(home: Home, extraFile?: string) {
  const files = extraFile ? [home.env, extraFile] : [home.env];
  // Sorted, so that HTTPS_PROXY wins over https_proxy.
  const environment = Object.entries(process.env)
    .sort()
    .map(([name, value = ""]) => ({ name, value, place: "In the environment" }));
  const settings = [...environment, ...files.flatMap((file) => readEnvFile(file).reverse())];
  const settingOf = (wanted: string) => {
    const spellings = wanted.endsWith("_PROXY") ? [wanted, wanted.toLowerCase()] : [wanted];
    return settings.find(({ name, value }) => spellings.includes(name) && value.trim());
  };

  const result = variablesSchema.safeParse(
    Object.fromEntries(SERVICE_VARIABLES.map((name) => [name, settingOf(name)?.value.trim()])),
  );
  if (result.success) return result.data;

  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const name = String(issue.path[0]);
  throw new UserError(`${settingOf(name)?.place}: ${name} must be ${issue.message}.`);
}

export function loadServiceSettings(home: Home, extraFile?: string): ServiceSettings {
  const variables = readServiceVariables(home, extraFile);
  return {
    telegram: telegramSettings(variables),
    port: Number(variables.TAPGATE_PORT ?? DEFAULT_PORT),
    bind: variables.TAPGATE_BIND ?? "127.0.0.1",
    privateNetwork: ["1", "true"].includes(variables.TAPGATE_PRIVATE_NETWORK ?? ""),
    redisUrl: variables.TAPGATE_STORE,
  };
}

function telegramSettings(variables: Variables): TelegramSettings | undefined {
  const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_CHAT_ID: chat, TELEGRAM_APPROVER_IDS: approvers } = variables;
  if (!token) return undefined;
  if (!chat) throw new UserError("TELEGRAM_BOT_TOKEN is set but TELEGRAM_CHAT_ID is not. Run `tapgate setup` to pair.");
  const chatId = Number(chat);
  if (chatId < 0 && !approvers) {
    throw new UserError("TELEGRAM_CHAT_ID is a group. Set TELEGRAM_APPROVER_IDS to the user ids that may answer.");
  }
  const approverIds = approvers?.match(/\d+/g)?.map(Number) ?? [chatId];
  const topicId = variables.TELEGRAM_TOPIC_ID ? Number(variables.TELEGRAM_TOPIC_ID) : undefined;
  return { token, chatId, approverIds, topicId, ...routeFrom(variables) };
}

export function routeFrom({ TELEGRAM_API_ROOT: apiRoot, HTTPS_PROXY, ALL_PROXY, NO_PROXY }: Variables): TelegramRoute {
  const given = HTTPS_PROXY ?? ALL_PROXY;
  if (!given) return { apiRoot };
  const proxy = given.includes("://") ? given : `http://${given}`;
  if (proxySchema.safeParse(proxy).success) return { apiRoot, proxy, noProxy: NO_PROXY };
  const name = HTTPS_PROXY ? "HTTPS_PROXY" : "ALL_PROXY";
  throw new UserError(`${name} must be an address such as http://proxy.example:3128 or socks5h://127.0.0.1:1080.`);
}

/** What the way to Telegram depends on, in a form that holds in any shell and folder. */
export function networkVariables({ HTTPS_PROXY, ALL_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS: certificates }: Variables) {
  return { HTTPS_PROXY, ALL_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS: certificates && resolve(certificates) };
}

function isPort(text: string): boolean {
  return /^\d+$/.test(text) && Number(text) <= 65_535;
}
