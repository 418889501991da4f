// A strict stand-in for Telegram on loopback: the Bot API on one side, the people in the chat on the other.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { until } from "../sandbox.ts";
import { createBotApi } from "./bot-api.ts";
import { asSent, chatOf, createChats, type Settings } from "./chats.ts";
import { createFiles } from "./files.ts";
import { demand, Refused, Violation } from "./rules.ts";
import { createUpdates } from "./updates.ts";

export const TOKEN = "7000001:AAtest-token-that-no-real-bot-has_0123456";
export const OWNER = { id: 1001, is_bot: false, first_name: "Owner" };
export const COLLEAGUE = { id: 1002, is_bot: false, first_name: "Colleague" };
export const STRANGER = { id: 6666, is_bot: false, first_name: "Stranger" };
export const GROUP = -5001;
/** What a message from any anonymous admin of the group carries. */
export const ANONYMOUS = {
  from: { id: 1087968824, is_bot: true, first_name: "Group" },
  chat: GROUP,
  sender_chat: chatOf(GROUP),
};

/** `hang` never answers, `drop` cuts the connection, and `lose-answer` does the work and then cuts it. */
type Fault = "hang" | "drop" | "lose-answer" | Refused;

export const buttonsOf = (message): string[] =>
  message.reply_markup?.inline_keyboard.flat().map(({ text }) => text) ?? [];

export async function startTelegram(chatId = OWNER.id, given: Partial<Settings> = {}) {
  const settings = { topics: false, admin: true, canManageTopics: true, olderServer: false, ...given };
  const chats = createChats(settings);
  const updates = createUpdates();
  const files = createFiles();
  const { state, call: callMethod } = createBotApi(settings, chats, updates, files);
  const calls: { method: string; status: number; at: number }[] = [];
  const violations: string[] = [];
  let faults: { method: string; fault: Fault; times: number }[] = [];

  const server = createServer(async (request, response) => {
    const [, isDownload, token, path] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url ?? "") ?? [];
    const method = isDownload ? "download" : path;
    const call = { method, status: 0, at: performance.now() };
    calls.push(call);
    const planned = faults.find((each) => [method, "*"].includes(each.method) && each.times > 0);
    if (planned) planned.times--;
    const fault = planned?.fault;
    const answer = (status: number, body: object) => {
      call.status = status;
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    };
    const body = await buffer(request).catch(() => undefined);
    if (!body || fault === "hang") return;
    try {
      if (fault === "drop") return void response.destroy();
      if (fault instanceof Refused) throw fault;
      if (token !== TOKEN) throw new Refused(401, "Unauthorized");
      if (isDownload) return void response.end(files.download(path));
      const result = await callMethod(method, payloadOf(request.headers["content-type"] ?? "", body));
      if (fault === "lose-answer") response.destroy();
      else answer(200, { ok: true, result });
    } catch (error) {
      if (error instanceof Violation || !(error instanceof Refused)) violations.push(`${method}: ${error.message}`);
      const { code = 500, message, parameters } = error;
      answer(code, { ok: false, error_code: code, description: message, parameters });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  let presses = 0;

  /** Presses a button, or with a string for `label` that holds a colon, forges one. Returns the query's id. */
  function press(message, label: string, from = OWNER) {
    const button = message.reply_markup?.inline_keyboard.flat().find(({ text }) => text.includes(label));
    if (!button && !label.includes(":")) throw new Error(`No button "${label}" among ${buttonsOf(message)}.`);
    const id = `query-${++presses}`;
    updates.happen({
      callback_query: {
        id,
        from,
        chat_instance: "1",
        message: asSent(message),
        data: button?.callback_data ?? label,
      },
    });
    return id;
  }

  /** `topic` is a topic's id. A reply goes to the topic of what it answers. */
  function say(text: string, { from = OWNER, chat = chatId, replyTo = undefined, topic = undefined, ...more } = {}) {
    demand(!more.quote || replyTo?.text.startsWith(more.quote.text, more.quote.position), "QUOTE_TEXT_INVALID");
    const message = chats.add(chat, { from, text, ...more }, { replyTo, topic });
    if (chats.botSees(message)) updates.happen({ message: asSent(message) });
    return message;
  }

  const after = (id: number, fits = (_) => true) => state.messages.find((each) => each.message_id > id && fits(each));
  const taken = new Set<number>();

  return {
    url,
    /** May be changed at any time. */
    settings,
    state,
    messages: state.messages,
    calls,
    /** Calls that the real Telegram would have refused as malformed. */
    violations,
    /** The service's settings for this server. */
    env: { TELEGRAM_BOT_TOKEN: TOKEN, TELEGRAM_CHAT_ID: String(chatId), TELEGRAM_API_ROOT: url },
    press,
    say,
    /** Each gives what a message with such a file holds, for `say` or `ask` with no text. */
    attach: files.attach,
    edit(message, text: string) {
      Object.assign(message, { text, edit_date: Math.floor(Date.now() / 1000) });
      if (chats.botSees(message)) updates.happen({ edited_message: asSent(message) });
    },
    happen: updates.happen,
    /** Lets time pass for what the bot has not fetched or answered yet. */
    age: updates.age,

    /** Takes up a chat where an earlier run left it. */
    continueFrom({ messages, lastMessageId, updatesSent }) {
      state.messages.push(...messages);
      chats.continueFrom(messages, lastMessageId);
      updates.history.length = updatesSent;
    },

    topics: chats.topics,
    /** The owner makes a topic. Returns its id. */
    createTopic: (name: string) => chats.createTopic(chatId, name, OWNER).id,
    closeTopic: (id: number) => chats.closeTopic(chatId, id),
    deleteTopic: (id: number) => chats.deleteTopic(chatId, id),

    /** The next card that holds `text` and that no earlier call returned. It changes as the bot edits it. */
    async card(text = "") {
      const isNew = (each) =>
        !taken.has(each.message_id) && buttonsOf(each)[0]?.includes("Approve") && each.text.includes(text);
      const card = await until(`a card with "${text}"`, () => after(0, isNew));
      taken.add(card.message_id);
      return card;
    },
    message: (pattern: RegExp) =>
      until(`a message like ${pattern}`, () => after(0, (each) => pattern.test(each.text ?? each.caption))),
    /** Resolves with the card's text once an edit has made it match. */
    shows: (card, pattern: RegExp) => until(`the card to show ${pattern}`, () => pattern.test(card.text) && card.text),

    /** Presses a button and resolves with the toast. */
    tap(message, label: string, from = OWNER): Promise<string> {
      const id = press(message, label, from);
      return until(`the toast for ${label}`, () => state.toasts.get(id));
    },
    /** Says something and resolves with the bot's next message that is not a card. */
    ask(text: string, options = {}) {
      const { message_id } = say(text, options);
      return until(`an answer to "${text}"`, () =>
        after(message_id, (each) => !buttonsOf(each)[0]?.includes("Approve")),
      );
    },
    /** Resolves once the bot has confirmed every update. */
    caughtUp: () => until("the bot to catch up", () => updates.waiting().length === 0),
    replay: updates.queue,

    /** `method` may be `*`, or `download` for the fetching of a file. */
    fail(method: string, fault: Fault, times = Infinity) {
      faults.push({ method, fault, times });
      if (["*", "getUpdates"].includes(method))
        updates.endPoll(fault instanceof Refused ? fault : new Refused(502, "Bad Gateway"));
    },
    recover() {
      faults = [];
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

const JSON_FIELDS = [
  "chat_id",
  "message_thread_id",
  "reply_parameters",
  "reply_markup",
  "caption_entities",
  "disable_notification",
];

function payloadOf(contentType: string, body: Buffer) {
  const boundary = /boundary=(.+)/.exec(contentType)?.[1];
  if (!boundary) return JSON.parse(body.toString() || "{}");
  const fields = {};
  const files = {};
  for (const part of body.toString("latin1").split(`--${boundary}`).slice(1, -1)) {
    const split = part.indexOf("\r\n\r\n");
    const [, name, filename] = /name="(.*?)"(?:;filename=(.*))?/.exec(part.slice(0, split)) ?? [];
    const bytes = Buffer.from(part.slice(split + 4, -2), "latin1");
    if (filename) files[`attach://${name}`] = { name: filename, bytes };
    else fields[name] = JSON_FIELDS.includes(name) ? JSON.parse(bytes.toString()) : bytes.toString();
  }
  return { ...fields, document: files[fields.document] };
}
