// The requests on the page, with what the owner has typed and ticked on each.
import { messageOf } from "../../../base/errors.ts";
import type { Card, CardButton } from "../../../service/approvals/card.ts";
import type { CardChanges } from "../pending.ts";
import { call, NO_ANSWER } from "./client.ts";
import { state, update } from "./state.ts";

const OUTCOME_SHOWN_MS = 3000;
const BUTTONS_SHOWN_MS = 60_000;
const NO_REPLY = "No reply came. If this is still open once the link is back, answer again.";

export interface ShownCard {
  id: string;
  version: string;
  risk: string;
  card: Card;
  /** Typed words, by the question that they are for. Each stays until the service has it, or it is dismissed. */
  drafts: Map<number, { prompt: string; text: string }>;
  /** By the button's `keyOf`. They leave with Done, all in one answer. */
  ticks: Map<string, boolean>;
  /** Set once it takes no more answers. It is empty where the card itself says how it ended. */
  ending?: string;
  endedAt?: number;
  remark?: string;
  /** The button of which the owner was told that it leaves the words behind. */
  warnedOf?: string;
  isSending?: boolean;
  /** An ended card that stays goes below those that wait. A dismissed one is a gap until the mouse has left. */
  place?: "aside" | "gap";
}

export const cards = new Map<string, ShownCard>();

export const keyOf = ({ answer }: CardButton) => JSON.stringify(answer);
export const turnOf = ({ card }: ShownCard) => card.writeIn && (card.writeIn.question ?? 0);
export const isTicked = ({ ticks }: ShownCard, button: CardButton) => ticks.get(keyOf(button)) ?? button.ticked;
export const wordsOf = (shown: ShownCard) => shown.drafts.get(turnOf(shown) ?? -1)?.text.trim() ?? "";
const closed = (card: Card): Card => ({ ...card, buttons: [], writeIn: undefined });

export function change(shown: ShownCard, fields: Partial<ShownCard> = {}): void {
  Object.assign(shown, fields);
  update();
}

export async function refreshCards(stop: AbortSignal): Promise<void> {
  const followed = [...cards.values()].filter(({ endedAt, card }) => !endedAt || card.buttons.length > 0);
  const path = `cards?shown=${followed.map(({ version }) => version).join()}`;
  const { total, pending, ended } = await call<CardChanges>("GET", path, undefined, stop);
  for (const { id, version, risk, card, words } of pending) {
    if (!card) continue;
    const { drafts = new Map(), ticks = new Map() } = cards.get(id) ?? {};
    cards.set(id, withoutSent({ id, version, risk, card, drafts, ticks }, words));
  }
  for (const { id, version, card, words, text, isFinal } of ended) {
    const old = cards.get(id);
    if (!old || old.version === version) continue;
    const endedAt = isFinal ? performance.now() : undefined;
    const shown = { ...old, version, endedAt, card: card ?? closed(old.card), ending: card ? "" : text };
    cards.set(id, withoutSent({ ...shown, isSending: false, remark: old.endedAt ? old.remark : undefined }, words));
    state.endedAt = endedAt ?? state.endedAt;
  }
  tidy();
  update({ waiting: total, offline: undefined });
}

/** The service's own record says which words arrived, as the reply to an answer can be lost. */
function withoutSent(shown: ShownCard, words: string[][]): ShownCard {
  for (const [turn, { text }] of shown.drafts) {
    const pieces = words[turn] ?? [""];
    const wasSent = pieces.length > 1 ? pieces.every((piece) => text.includes(piece)) : pieces[0] === text.trim();
    if (wasSent) shown.drafts.delete(turn);
  }
  return shown;
}

function tidy(): void {
  if (state.aimedAt) return;
  for (const shown of cards.values()) {
    const age = shown.endedAt ? performance.now() - shown.endedAt : 0;
    const stays = shown.drafts.size > 0 || (shown.card.buttons.length > 0 && age < BUTTONS_SHOWN_MS);
    if (shown.place === "gap" || (age > OUTCOME_SHOWN_MS && !stays)) cards.delete(shown.id);
    else if (age > OUTCOME_SHOWN_MS) shown.place = "aside";
  }
}

/** Keeps only the cards with typed words. One that is still pending after the next sign-in opens again. */
export function closeCards(): void {
  const ending = "You were signed out. Open a new link in this tab to answer.";
  for (const [id, shown] of cards) {
    if (shown.drafts.size === 0) cards.delete(id);
    else if (!shown.endedAt) cards.set(id, { ...shown, version: `${id}.outdated`, card: closed(shown.card), ending });
  }
  update({ waiting: undefined, offline: undefined, aimedAt: undefined });
}

export function dismiss(shown: ShownCard): void {
  for (const turn of shown.drafts.keys()) if (turn !== turnOf(shown)) shown.drafts.delete(turn);
  change(shown, shown.ending === undefined ? {} : { place: "gap" });
}

export function press(shown: ShownCard, button: CardButton): void {
  const { answer, label } = button;
  const words = wordsOf(shown);
  if (button.ticked !== undefined) {
    change(shown, { ticks: shown.ticks.set(keyOf(button), !isTicked(shown, button)) });
  } else if (answer.choice === "deny") {
    void send(shown, { ...answer, note: words });
  } else if (answer.choice === "next" && tickedOptions(shown)) {
    void (words ? sendWords(shown) : send(shown, { ...answer, options: tickedOptions(shown) }));
  } else if (words && shown.warnedOf !== keyOf(button)) {
    const remark = `Your text is not sent with “${label}”. Press it again to go on without the text.`;
    change(shown, { warnedOf: keyOf(button), remark });
  } else {
    void send(shown, answer);
  }
}

export async function sendWords(shown: ShownCard): Promise<void> {
  const [text, question] = [wordsOf(shown), shown.card.writeIn?.question];
  if (text) await send(shown, { choice: "text", question, text, options: tickedOptions(shown) });
}

/** Undefined where the card has no boxes to tick. */
function tickedOptions(shown: ShownCard): number[] | undefined {
  const boxes = shown.card.buttons.flat().filter(({ ticked }) => ticked !== undefined);
  const ticked = boxes.filter((box) => isTicked(shown, box));
  return boxes.length > 0 ? ticked.flatMap(({ answer }) => ("option" in answer ? answer.option : [])) : undefined;
}

async function send(shown: ShownCard, answer: CardButton["answer"]): Promise<void> {
  if (shown.isSending) return;
  change(shown, { isSending: true, remark: undefined });
  try {
    const { message } = await call<{ message: string }>("POST", `requests/${shown.id}`, answer);
    shown.drafts.delete(turnOf(shown) ?? -1);
    if (shown.endedAt) change(cards.get(shown.id) ?? shown, { remark: message });
    state.answeredAt = performance.now();
  } catch (error) {
    // Where a poll has replaced `shown` meanwhile, the newer card says what came of it.
    shown.remark = messageOf(error) === NO_ANSWER ? NO_REPLY : messageOf(error);
  }
  change(shown, { isSending: false });
}
