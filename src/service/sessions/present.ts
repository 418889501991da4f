import { counted } from "../../base/figures.ts";
import { visibleLine } from "../../base/visible.ts";
import type { Call } from "../../store/record/queries/latest-calls.ts";
import type { Delivery, SessionState, SessionSummary } from "../../wire/sessions.ts";
import type { Missed } from "../approvals/absence.ts";
import type { Notice } from "../approvals/channels.ts";
import { agentText } from "../view/agent-text.ts";
import { type Block, bold, code, inRows, line } from "../view/blocks.ts";
import { changedFiles, turnButtons } from "../view/diff.ts";
import { describePlace, describeSpan, describeTask } from "../view/wording.ts";
import { callLines, currentCall, describeCurrent } from "./calls.ts";
import { hasWorkLeft, isMidTurn, type Session } from "./session.ts";

/** A longer message keeps its start and its end, where the question usually is. */
const KEPT_AT_EACH_END = 1500;
const ROOM_FOR_TEXT = 3400;
const ROOM_FOR_DOINGS = 750;
const MISSED_SHOWN = 3;

/** A session's last calls, latest first, and its requests that wait for a late approval. */
export interface Doings {
  calls: Call[];
  missed: Missed[];
}

/** Those that need the owner come first. */
const STATES: Record<SessionState, string> = {
  waiting: "⏸",
  failed: "💥",
  finished: "🏁",
  stopped: "⏹",
  working: "⚙️",
  idle: "💤",
  gone: "⚫",
};

const NOT_SENT = "Not delivered:";
const DELIVERIES: Record<Delivery, string> = {
  delivered: "Delivered. The agent has your message.",
  queued: "Sent to the agent's inbox. It is busy, and reads that between tool calls.",
  unknown: "Sent, but there is no word that the agent took it up. It is not sent again.",
  ended: `${NOT_SENT} that session has ended.`,
  cleared: `${NOT_SENT} that conversation was cleared.`,
  stopped: `${NOT_SENT} that session stays stopped. Only a later message that does not begin with "stop" sets it going.`,
  refused: `${NOT_SENT} the agent's settings refuse messages. Setting crossSessionInbound to "accept" there lets them in.`,
  "no-inbox": `${NOT_SENT} that agent has no inbox. Only a running Claude Code or OpenCode takes messages.`,
  "switched-off": `${NOT_SENT} replies are switched off by the relay setting.`,
  unreachable: `${NOT_SENT} that session has ended, or its machine is not in touch with the service.`,
};

const RESUMES = "It will go on by itself at the reset.";
const STAYS_AT_LIMIT = "It will not go on by itself. Its terminal asks whether to wait for the reset.";

const BEHIND_PROMPT =
  "Sent to the agent's inbox. It waits at a prompt, and reads that only once the prompt is answered.";

export function describeDelivery(delivery: Delivery, state?: SessionState): string {
  return delivery === "queued" && state === "waiting" ? BEHIND_PROMPT : DELIVERIES[delivery];
}

export function summariseSession(session: Session, now: { hasCard: boolean; isStopped: boolean }): SessionSummary {
  const { key, machine, agent, project, branch, task, changedAt, changed } = session;
  const state = stateOf(session, now);
  return { key, machine, session: session.session, agent, project, branch, task, changedAt, changed, state };
}

function stateOf({ turn, gone }: Session, now: { hasCard: boolean; isStopped: boolean }): SessionState {
  if (gone) return "gone";
  if (now.hasCard) return "waiting";
  if (now.isStopped) return "stopped";
  return turn === "background" ? "working" : turn;
}

export function byUrgency(a: SessionSummary, b: SessionSummary): number {
  const order = Object.keys(STATES);
  return order.indexOf(a.state) - order.indexOf(b.state) || b.changedAt - a.changedAt;
}

/** Two lines for a list. */
export function describeSession(summary: SessionSummary): string {
  const { state, agent, changedAt } = summary;
  const since = describeSpan(Date.now() - changedAt);
  const where = `${describePlace(summary)}, ${visibleLine(agent, 20)}`;
  return `${STATES[state]} ${describeTask(summary)}\n${state} (${since}), ${where}`;
}

/** How a session's turn stands, as a message that the owner can reply to. Opening it gives its `state`, and shows more. */
export function presentSession(session: Session, doings?: Doings, state?: SessionState): Notice {
  const { machine, project, lastText, turnStartedAt = 0 } = session;
  const { calls = [], missed: all = [] } = doings ?? {};
  const missed = all.filter(({ askedAt }) => state || askedAt >= turnStartedAt);
  const stalledAt = !state && session.turn === "waiting" && currentCall(session, calls);
  const showsText = lastText && (state || !isMidTurn(session));
  const blocks: Block[] = [
    line(bold(`${headline(session, missed.length, state)}: ${describeTask(session)}`)),
    ...missed.slice(0, MISSED_SHOWN).map(({ subject }) => line("⌛ ", code(subject))),
    ...(stalledAt ? [line(describeCurrent(stalledAt))] : []),
    ...(state ? callLines(session, calls) : []),
    ...(showsText && state ? [line("Last message:")] : []),
    ...(showsText ? agentText(shortened(lastText), ROOM_FOR_TEXT - (state || missed[0] ? ROOM_FOR_DOINGS : 0)) : []),
    ...changedFiles(session.changed),
    { type: "fold", lines: [[`📁 ${describePlace(session)}, ${visibleLine(session.agent, 20)}`]] },
    ...nextStep(session, state),
  ];
  const show =
    missed.length > 1 ? { action: "run", subject: "pending" } : { action: "show", subject: missed[0]?.id ?? "" };
  const buttons = [...(missed.length > 0 ? [{ label: "⌛ Show", ...show }] : []), ...turnButtons(session)];
  return { blocks, buttons: inRows(buttons), about: { machine, session: session.session, project } };
}

function nextStep({ turn, gone, headless, agent, resumesAtReset }: Session, state?: SessionState): Block[] {
  if (gone) return [];
  if (turn === "failed" && resumesAtReset !== undefined) return [line(resumesAtReset ? RESUMES : STAYS_AT_LIMIT)];
  if (turn === "waiting") return [line("Only its terminal can answer that.")];
  if (state === "waiting") return [line('"pending" shows what it asks.')];
  return agent === "claude" && !headless ? [line("↩️ Reply to tell it what to do next.")] : [];
}

function headline(session: Session, missed: number, state?: SessionState): string {
  const { turn, gone, ranMs } = session;
  const after = ranMs === undefined ? "" : ` after ${describeSpan(ranMs)}`;
  if (gone && hasWorkLeft(session)) {
    return `${STATES.gone} ${gone === "lost" ? "Gone in the middle of its work" : "Ended"}`;
  }
  if (state === "stopped") return `${STATES.stopped} Stopped`;
  if (state === "waiting" && turn !== "waiting") return `${STATES.waiting} Waiting for your answer`;
  switch (turn) {
    case "finished":
      if (missed > 0) return `${STATES.waiting} Done but for ${counted(missed, "request")} to approve`;
      return `${STATES.finished} Finished${after}`;
    case "failed":
      return session.resumesAtReset === undefined ? `${STATES.failed} Failed${after}` : `⏳ Usage limit${after}`;
    case "background":
      return `${STATES.finished} Only background tasks still run`;
    case "waiting":
      return `${STATES.waiting} Waiting at its own prompt`;
    case "working":
      return `${STATES.working} Working`;
    case "idle":
      return `${STATES.idle} Idle`;
  }
}

function shortened(text: string): string {
  const characters = [...text];
  if (characters.length <= 2 * KEPT_AT_EACH_END) return text;
  return `${characters.slice(0, KEPT_AT_EACH_END).join("")}\n[…]\n${characters.slice(-KEPT_AT_EACH_END).join("")}`;
}
