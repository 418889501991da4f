// The one place that says what a request looks like. Channels only draw it.
import { visible, visibleLine } from "../../base/visible.ts";
import type { DecisionOutcome } from "../../wire/events.ts";
import { AGENT_PROMPT, type AskPart, NO_FINGERPRINT } from "../../wire/request.ts";
import { exactOfferFor, type Offer, offerFor } from "../grants/offer.ts";
import { describeTerms } from "../grants/terms.ts";
import { type Block, type Button, bold, code, inRows, line, type Span, time } from "../view/blocks.ts";
import { changedFiles } from "../view/diff.ts";
import { describePlace, describeTask, proseLine } from "../view/wording.ts";
import type { Answer } from "./answer.ts";
import { currentQuestion } from "./answer-effect.ts";
import { currentSubject } from "./card-subject.ts";
import type { EndedPress } from "./ended-card.ts";
import {
  type ApprovalRequest,
  isBlockedInAbsence,
  isPermission,
  type QuestionRequest,
  type Settlement,
  takesLateApproval,
} from "./request.ts";
import { describeEnding, describeLateApproval } from "./wording.ts";

const PARTS_SHOWN = 4;
const PREVIEWS_SHOWN = 4;
const POINTER_SHARE = 0.6;
/** About as much of a label as a phone shows. */
const BUTTON_WIDTH = 30;

const RISKS = { low: "🟢 Low risk", medium: "🟡 Medium risk", high: "🔴 High risk" };
const MARKS: Record<Settlement["outcome"], string> = {
  allowed: "✅",
  approved: "✅",
  blocked: "❌",
  denied: "❌",
  expired: "⌛",
  cancelled: "🚫",
  unreachable: "🚫",
};

/** Pressing it gives an answer, shows a diff or, on a card that has ended, takes back its grants or its work, or approves it late. */
export interface CardButton extends Pick<Button, "label" | "tone"> {
  icon?: string;
  /** Present on a box to tick. */
  ticked?: boolean;
  answer: Answer | EndedPress | { choice: "undo-call" | "diff-call" };
}

export interface Card {
  /** What is asked. It can be of any length. */
  subject: Block[];
  /** Why, where from, and how it stands. It is always short enough for one message. */
  context: Block[];
  buttons: CardButton[][];
  /** Present where it takes a `text` answer: the answer to that question, or else a denial with a reason. */
  writeIn?: { prompt: string; question?: number };
}

/** `grantStands`: what its answer granted has not been revoked since. */
export function presentRequest(request: ApprovalRequest, grantStands = true): Card {
  const { settlement } = request;
  const subject = currentSubject(request);
  if (settlement) {
    const context = [...reasons(request), details(request), ...ending(request, settlement, grantStands)];
    return { subject, context, buttons: [...workButtons(request), ...afterEnding(request, settlement, grantStands)] };
  }
  const context = [...reasons(request), ...hints(request), deadline(request), details(request)];
  return { subject, context, buttons: [...choices(request), ...workButtons(request)], writeIn: writeIn(request) };
}

/** The parts that need a person, riskiest first. Only the first and the dangerous ones need a look to decide. */
function askingParts({ parts, grantedParts }: ApprovalRequest) {
  const asking = parts.filter(({ rule }, index) => rule !== AGENT_PROMPT.rule && !grantedParts?.includes(index));
  const distinct = asking.filter(({ reason }, index) => asking.findIndex((each) => each.reason === reason) === index);
  const shown = distinct.slice(0, PARTS_SHOWN);
  const leading = shown.filter(({ risk, guarded }, index) => index === 0 || risk === "high" || guarded);
  return { leading, lesser: shown.slice(leading.length), unshown: distinct.length - shown.length };
}

function reasons(request: ApprovalRequest): Block[] {
  const { previews } = request;
  const { leading, lesser, unshown } = askingParts(request);
  const others = lesser.length + unshown;
  return [
    ...leading.flatMap((part) => reason(part, request)).map((spans) => line(...spans)),
    ...(others > 0 ? [line(`➕ ${others} more ${others === 1 ? "part asks" : "parts ask"} too.`)] : []),
    ...previews.slice(0, PREVIEWS_SHOWN).map((preview) => line(`→ ${visibleLine(preview, 200)}`)),
    ...(previews.length > PREVIEWS_SHOWN ? [line("→ …and more")] : []),
    ...changedFiles(request.changed),
  ];
}

function reason({ risk, reason, text }: AskPart, request: ApprovalRequest): Span[][] {
  const why = [bold(RISKS[risk]), `: ${visibleLine(reason, 160)}`];
  // Pointing at most of the command says nothing.
  const needsPointer = request.kind === "command" && text && text.length < request.command.length * POINTER_SHARE;
  return needsPointer ? [why, ["▸ ", code(visibleLine(text, 70))]] : [why];
}

/** What the buttons, or words, would do beyond a plain yes. */
function hints(request: ApprovalRequest): Block[] {
  if (request.kind === "plan") return [line("Approve also accepts its edits. Reply to send it back.")];
  if (request.kind === "question") {
    const { multiSelect, writeIn, options } = currentQuestion(request).question;
    const writing = writeIn === "text" ? "in your own words" : "with a number";
    const ways = [
      ...(multiSelect ? ["Tick any, then Done."] : []),
      ...(writeIn === "none" ? [] : [`${options.length > 0 ? "Or reply" : "Reply"} ${writing}.`]),
    ];
    return ways.length > 0 ? [line(ways.join(" "))] : [];
  }
  const allowed = allowance(request, offerFor(request));
  return allowed.length > 0 ? [line("🔑 A grant allows: ", ...allowed)] : [];
}

function allowance(request: ApprovalRequest, offer: Offer | undefined): Span[] {
  if (!offer) return request.sessionRule ? [visibleLine(request.sessionRule, 400)] : [];
  const [only, other] = offer.terms;
  const words = only && ("pattern" in only ? only.pattern : only.onlyFor);
  if (offer.exact && !other && request.kind === "command" && words === request.command.trim()) {
    return ["exactly this command"];
  }
  // As code, a host or a folder in it does not become a link.
  return offer.terms.flatMap((terms) => ["; ", code(visible(describeTerms(terms)))]).slice(1);
}

function deadline(request: ApprovalRequest): Block {
  const then = isPermission(request) ? "then denied" : "then stays open at the terminal";
  return line("⏳ Expires at ", time(request.expiresAt), `, ${then}`);
}

function details(request: ApprovalRequest): Block {
  const { agent, subagent, cwd, project, description, parts, grantedParts = [] } = request;
  const granted = grantedParts.flatMap((index) => parts[index]?.text ?? []).join(", ");
  const inSubagent = subagent ? `, subagent ${visibleLine(subagent, 50)}` : "";
  const asker = agent === "cli" ? "From the command line" : `${visibleLine(agent, 20)}, ${describeTask(request)}`;
  const lines: (Span[] | false)[] = [
    [`🤖 ${asker}${inSubagent}`],
    [`📁 ${describePlace(request)}`, ...(cwd === project ? [] : [", in ", code(visibleLine(cwd, 120))])],
    ...askingParts(request).lesser.flatMap((part) => reason(part, request)),
    !!description && ["💬 The agent claims: ", code(visibleLine(description, 200))],
    !!granted && ["🔓 Already granted: ", code(visibleLine(granted, 120))],
  ];
  return { type: "fold", lines: lines.filter((each) => each !== false) };
}

function choices(request: ApprovalRequest): CardButton[][] {
  if (request.kind === "question") return questionChoices(request);
  const deny = request.kind === "plan" ? { icon: "↩️", label: "Keep planning" } : { icon: "❌", label: "Deny" };
  const verdicts: CardButton[] = [
    { icon: "✅", label: "Approve", answer: { choice: "approve" }, tone: "success" },
    { ...deny, answer: { choice: "deny" }, tone: "danger" },
  ];
  const offer = offerFor(request);
  if (!offer && !request.sessionRule) return [verdicts];
  const session: CardButton = { icon: "🕐", label: "This session", answer: { choice: "session" } };
  const always: CardButton = { icon: "📌", label: "Always", answer: { choice: "always" } };
  const exact = exactOfferFor(request);
  const narrow: CardButton = {
    icon: "🎯",
    label: `Exact command ${exact?.always ? "from now on" : "for now"}`,
    answer: { choice: "exact" },
  };
  return [verdicts, offer?.always ? [session, always] : [session], ...(exact ? [[narrow]] : [])];
}

function questionChoices(request: QuestionRequest): CardButton[][] {
  const { index, question, ticked } = currentQuestion(request);
  const starts = new Set(question.options.map(({ label }) => proseLine(label, BUTTON_WIDTH)));
  const options = question.options.map(({ label }, option): CardButton[] => {
    // Where two buttons would look the same, the card's numbers tell them apart.
    const number = starts.size < question.options.length ? `${option + 1}. ` : "";
    const isTicked = ticked.includes(option);
    const box = question.multiSelect && { icon: isTicked ? "☑️" : "⬜", ticked: isTicked };
    return [
      { ...box, label: proseLine(number + label, 60) || "…", answer: { choice: "option", question: index, option } },
    ];
  });
  const last: CardButton[] = [{ icon: "❌", label: "Decline", answer: { choice: "deny" }, tone: "danger" }];
  if (question.multiSelect || question.optional) {
    const next = question.multiSelect ? { icon: "✅", label: "Done" } : { icon: "⏭", label: "Skip" };
    last.unshift({ ...next, answer: { choice: "next", question: index }, tone: "success" });
  }
  return [...options, last];
}

function writeIn(request: ApprovalRequest): Card["writeIn"] {
  if (request.kind === "plan") return { prompt: "Send it back: what should change" };
  if (request.kind !== "question") return { prompt: "Deny, and tell the agent why" };
  const { index, question } = currentQuestion(request);
  return question.writeIn === "none" ? undefined : { prompt: "Your own answer", question: index };
}

function ending(request: ApprovalRequest, settlement: Settlement, grantStands: boolean): Block[] {
  const { lateApprovalBy } = request;
  const mark = MARKS[isBlockedInAbsence(request) ? "expired" : settlement.outcome];
  const outcome = line(bold(`${mark} ${describeEnding(request, settlement)}`));
  if (settlement.granted || settlement.forSession) {
    const offer = settlement.granted?.narrowed ? exactOfferFor(request) : offerFor(request);
    const state = grantStands || settlement.forSession ? "Rule: " : "Rule revoked: ";
    return [
      outcome,
      line(settlement.granted?.ids.length === 0 ? "Granted before: " : state, ...allowance(request, offer)),
    ];
  }
  if (!lateApprovalBy) return [outcome];
  if (request.fingerprint === NO_FINGERPRINT) return [outcome, line(`⏰ ${describeLateApproval(request)}`)];
  return [outcome, line(`⏰ ${proseLine(lateApprovalBy, 80)} allowed one retry of exactly this, in this session.`)];
}

/** A run on record has these too, long after its card is gone. */
export function undoButtons(checkpoint: string | undefined, outcome: DecisionOutcome | undefined): CardButton[] {
  const hasRun = outcome === "approved" || outcome === "allowed" || outcome === "left";
  return checkpoint && hasRun ? [{ icon: "↩️", label: "Undo", answer: { choice: "undo-call" } }] : [];
}

function workButtons({ changed, checkpoint, settlement }: ApprovalRequest): CardButton[][] {
  const diff: CardButton[] = changed?.id ? [{ icon: "📝", label: "Diff", answer: { choice: "diff-call" } }] : [];
  return inRows([...diff, ...undoButtons(checkpoint, settlement?.outcome)]);
}

function afterEnding(request: ApprovalRequest, { granted }: Settlement, grantStands: boolean): CardButton[][] {
  if (granted) return grantStands ? [[{ icon: "🔒", label: "Revoke", answer: { choice: "revoke-grants" } }]] : [];
  const mayRetry = takesLateApproval(request) && !request.lateApprovalBy;
  return mayRetry ? [[{ icon: "⏰", label: "Late approval: allow one retry", answer: { choice: "late" } }]] : [];
}
