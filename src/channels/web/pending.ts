import type { Context } from "hono";
import { stream } from "hono/streaming";
import { MASK } from "../../policy/secrets/mask.ts";
import type { Inbox } from "../../service/approvals/answer.ts";
import { type Card, presentRequest } from "../../service/approvals/card.ts";
import { type ApprovalRequest, isPending } from "../../service/approvals/request.ts";
import { describeState } from "../../service/approvals/wording.ts";
import { summaryOf } from "../../wire/decision.ts";
import { HEARTBEAT_MS } from "../../wire/protocol.ts";

const CHECK_MS = 250;
const SHOWN = 50;

interface CardChange {
  id: string;
  version: string;
  /** Left out where the page has this version already. */
  card?: Card;
  /** The owner's own words that the service has, for each question, in the pieces that masking left. */
  words: string[][];
}

export interface CardChanges {
  total: number;
  /** The oldest pending requests. */
  pending: (CardChange & { risk: string })[];
  /** Those that the page has and that take no more answers. Until the agent has heard, one is not final and has no card. */
  ended: (CardChange & { text: string; isFinal: boolean })[];
}

/** What a page must change, given the `version` of each card that it has. */
export async function cardChanges(inbox: Inbox, versions: string[]): Promise<CardChanges> {
  const all = inbox.pending();
  const pending = all.slice(0, SHOWN).map((request) => {
    const version = versionOf(request);
    const card = versions.includes(version) ? undefined : presentRequest(request);
    return { id: request.id, version, risk: request.parts[0]?.risk ?? "low", card, words: wordsOf(request) };
  });
  const ended: CardChanges["ended"] = [];
  for (const [id = ""] of versions.map((version) => version.split("."))) {
    const request = await inbox.find(id);
    if (request && isPending(request)) continue;
    const card = endedCard(inbox, request);
    const stage = card ? `ended.${card.buttons.flat().length}` : request ? "unheard" : "unknown";
    const version = `${id}.${stage}`;
    ended.push({
      id,
      version,
      card: versions.includes(version) ? undefined : card,
      words: request ? wordsOf(request) : [],
      text: request ? describeState(request) : "This request has ended.",
      isFinal: stage !== "unheard",
    });
  }
  return { total: all.length, pending, ended };
}

export function endedCard(inbox: Inbox, request: ApprovalRequest | undefined): Card | undefined {
  return request?.settlement && presentRequest(request, inbox.grantStands(request));
}

/** A denial's reason follows the answers that came before it. */
function wordsOf({ settlement, approval, progress }: ApprovalRequest): string[][] {
  const answers = settlement?.answers ?? approval?.answers ?? progress?.answers ?? [];
  const reason = settlement?.outcome === "denied" ? settlement.note : undefined;
  return [...answers.map(({ text }) => text), reason].map((words = "") => words.split(MASK));
}

/** For programs: a line of JSON now and at each change, for as long as `goesOn` says. */
export function streamPending(c: Context, inbox: Inbox, goesOn: () => boolean): Response {
  c.header("Content-Type", "application/x-ndjson");
  return stream(c, async (reader) => {
    let sent = { versions: "unsent", at: 0 };
    while (!reader.aborted && !c.req.raw.signal.aborted && goesOn()) {
      const pending = inbox.pending();
      const versions = pending.map(versionOf).join();
      const changed = versions !== sent.versions;
      if (changed || performance.now() - sent.at >= HEARTBEAT_MS) {
        const update = () => JSON.stringify({ total: pending.length, requests: pending.slice(0, SHOWN).map(shown) });
        await reader.writeln(changed ? update() : "");
        sent = { versions, at: performance.now() };
      }
      await reader.sleep(CHECK_MS);
    }
  });
}

function versionOf({ id, progress }: ApprovalRequest): string {
  return progress ? [id, progress.answers.length, ...progress.ticked].join(".") : id;
}

/** Leaves out the digest, with which a caller could rejoin the request. */
function shown(request: ApprovalRequest) {
  const { id, kind, description, cwd, branch, agent, machine, previews, expiresAt } = request;
  const parts = request.parts.map(({ risk, reason }) => ({ risk, reason }));
  const facts = { description, cwd, branch, agent, machine, previews, expiresAt, parts };
  return { id, kind, command: summaryOf(request), ...facts, card: presentRequest(request) };
}
