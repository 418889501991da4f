import { jsonLine } from "../base/json-line.ts";

/** Small enough to cross a slow link in the second that a hook can spare. */
export const MAX_EVENT_BYTES = 64 * 1024;

const LONGEST_TEXT = 60_000;
/** Lists are shortened in step with texts, by about what one of their items takes. */
const CHARACTERS_PER_ITEM = 32;

/** The event itself where it fits, or else a copy whose longest texts and lists are cut until it does. */
export function bounded<Event extends object>(event: Event): Event {
  let fitted = event;
  for (let length = LONGEST_TEXT; Buffer.byteLength(jsonLine(fitted)) > MAX_EVENT_BYTES; length /= 2) {
    fitted = shortened(event, length) as Event;
  }
  return fitted;
}

/** Keeps both ends, since padding at the front must not hide what a command went on to do. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = Math.floor(length / 2);
  return `${text.slice(0, kept)}… (${text.length - 2 * kept} characters left out) …${text.slice(text.length - kept)}`;
}

function shortened(value: unknown, length: number): unknown {
  if (typeof value === "string") return cutMiddle(value, length);
  if (Array.isArray(value)) return value.slice(0, length / CHARACTERS_PER_ITEM).map((item) => shortened(item, length));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shortened(field, length)]));
}
