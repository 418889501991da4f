// What the Bot API refuses, and what it does to text.

export class Refused extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: object,
  ) {
    super(description);
  }
}

/** A refusal that a correct bot never earns. */
export class Violation extends Refused {
  constructor(description: string) {
    super(400, `Bad Request: ${description}`);
  }
}

export function demand(holds: unknown, description: string) {
  if (!holds) throw new Violation(description);
}

/** Carriage returns, direction marks and three combining marks are dropped, and other controls become spaces. */
export function asShown(text: string) {
  return text.replace(/[\r\u200e\u200f\u2028-\u202e]|\u030a|\u0333|\u033f/g, "").replace(/(?!\n)\p{Cc}/gu, " ");
}

export function checkText({ text, entities = [], parse_mode, reply_markup }) {
  demand(typeof text === "string" && text.trim(), "message text is empty");
  demand(text.length <= 4096, "message is too long");
  demand(text.isWellFormed(), "strings must be encoded in UTF-8");
  demand(!parse_mode, "this server takes entities, not markup");
  demand(entities.length <= 100, "too many entities");
  for (const entity of entities) {
    demand(
      entity.offset >= 0 && entity.length > 0 && entity.offset + entity.length <= text.length,
      "bad entity bounds",
    );
    const overlaps = (other) =>
      other.offset < entity.offset + entity.length && entity.offset < other.offset + other.length;
    const isCode = ["pre", "code"].includes(entity.type);
    demand(!isCode || !entities.some((other) => other !== entity && overlaps(other)), "styles inside code");
  }
  const buttons = reply_markup?.inline_keyboard.flat() ?? [];
  demand(buttons.length <= 100, "too many buttons");
  for (const { text: label, callback_data, style } of buttons) {
    demand(label && callback_data && Buffer.byteLength(callback_data) <= 64, "BUTTON_DATA_INVALID");
    demand([undefined, "success", "danger", "primary"].includes(style), "BUTTON_STYLE_INVALID");
  }
}

export function checkCommands(commands) {
  for (const { command, description } of commands) {
    demand(/^[a-z\d_]{1,32}$/.test(command), "BOT_COMMAND_INVALID");
    demand(description.length > 0 && description.length <= 256, "BOT_COMMAND_DESCRIPTION_INVALID");
  }
}

/** One message a second in a chat, and twenty a minute in a group. */
export function createPace() {
  const sent = new Map<number, number[]>();
  return (chatId: number) => {
    const now = performance.now();
    const times = (sent.get(chatId) ?? []).filter((time) => now - time < 60_000);
    const tooSoon = now - (times.at(-1) ?? -Infinity) < 990;
    if (tooSoon || (chatId < 0 && times.length >= 20)) {
      const retry_after = tooSoon ? 1 : Math.ceil((times[0] + 60_000 - now) / 1000);
      throw new Refused(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
    }
    sent.set(chatId, [...times, now]);
  };
}
