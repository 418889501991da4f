// What waits for the owner, and what they are told when they come back.
import { briefSubject } from "../approvals/card-subject.ts";
import type { Notice } from "../approvals/channels.ts";
import { describeTimeLeft } from "../approvals/wording.ts";
import type { Core } from "../core.ts";
import { hasWorkLeft, type Session } from "../sessions/session.ts";
import { type Block, type Button, bold, inRows, line } from "../view/blocks.ts";
import { describePlace, describeSpan, describeTask, projectName, proseLine } from "../view/wording.ts";
import type { ListEntry } from "./command.ts";

const KIND_MARKS = { command: "", edit: "✏️ ", tool: "🔧 ", question: "❓ ", plan: "📋 " };
const SHOWN_OF_EACH = 5;

/** The cards that are open, then those that take a late approval. */
export function waitingEntries({ approvals, absence }: Pick<Core, "approvals" | "absence">): ListEntry[] {
  const entry = (id: string, subject: string, details: string[]) => {
    return { text: `${subject}\n${details.join(", ")}`, button: { label: "Show", action: "show", subject: id } };
  };
  const open = approvals.pending().map((request) => {
    const subject = KIND_MARKS[request.kind] + briefSubject(request, 80);
    return entry(request.id, subject, [describePlace(request), describeTask(request), describeTimeLeft(request)]);
  });
  const askedAgain = new Set(approvals.pending().map(({ digest }) => digest));
  const unasked = absence.missed().filter(({ digest }) => !askedAgain.has(digest));
  const missed = unasked.map((request) => {
    const when = `missed ${describeSpan(Date.now() - request.at)} ago`;
    return entry(request.id, `⌛ ${request.subject}`, [describePlace(request), describeTask(request), when]);
  });
  return [...open, ...missed];
}

/** False unless the owner has been away since the last one, and there is something to tell. */
export function sendDigest(core: Core): boolean {
  const since = core.absence.takeDigest();
  const digest = since === undefined ? undefined : digestSince(since, core);
  if (digest) void core.channels.notify(digest);
  return digest !== undefined;
}

function digestSince(since: number, core: Core): Notice | undefined {
  const relays = core.configWatch.config.relay.includes("turns");
  const told = core.sessions.list().filter(({ muted }) => relays && !muted);
  const entries = (fits: (session: Session) => boolean) => told.filter(fits).map(sessionEntry);
  const isNew = ({ changedAt }: Session) => changedAt >= since;
  const sections = {
    "⏸ Waiting for you": [...waitingEntries(core), ...entries(({ turn, gone }) => turn === "waiting" && !gone)],
    "💥 Failed": entries(
      (each) => isNew(each) && (each.turn === "failed" || (each.gone === "lost" && hasWorkLeft(each))),
    ),
    "🏁 Finished": entries((each) => isNew(each) && each.turn === "finished"),
    "⚙️ Still working": entries((each) => !each.gone && hasWorkLeft(each) && each.turn !== "waiting"),
  };

  const blocks: Block[] = [];
  const buttons: Button[] = [];
  for (const [heading, all] of Object.entries(sections)) {
    if (all.length > 0) blocks.push(line(), line(bold(heading)));
    for (const { text, button } of all.slice(0, SHOWN_OF_EACH)) {
      const number = buttons.length + 1;
      blocks.push(line(`${number}. ${text}`));
      buttons.push({ ...button, label: `${button.label} ${number}` });
    }
    const rest = all.slice(SHOWN_OF_EACH);
    if (rest[0])
      blocks.push(line(`${rest.length} more under "${rest[0].button.action === "show" ? "pending" : "sessions"}".`));
  }
  if (blocks.length === 0) return undefined;
  const heading = line(bold(`🌅 While you were away (${describeSpan(Date.now() - since)})`));
  return { blocks: [heading, ...blocks], buttons: inRows(buttons), urgent: true, silent: true };
}

function sessionEntry(session: Session): ListEntry {
  const { key, project, turn, lastText = "", changed } = session;
  const outcome = turn === "failed" ? proseLine(lastText, 80) : changed?.files[0];
  const text = `${describeTask(session)}\n${projectName(project)}${outcome ? `: ${outcome}` : ""}`;
  return { text, button: { label: "Open", action: "open", subject: key } };
}
