import { visibleLine } from "../../base/visible.ts";
import { currentQuestion } from "../../service/approvals/answer-effect.ts";
import { type CardButton, presentRequest } from "../../service/approvals/card.ts";
import { subjectInTurns, wholeSubject } from "../../service/approvals/card-subject.ts";
import type { ApprovalRequest } from "../../service/approvals/request.ts";
import { type Block, type Button, bold, codeBlock, line, plainText } from "../../service/view/blocks.ts";
import { startOf } from "../../service/view/wording.ts";
import { type Content, draw, fitsOneMessage, MESSAGE_LIMIT, pagesOf } from "./draw.ts";

/** The most that a card grows by when it ends, and with each question that is answered. */
const ENDING_ROOM = 500;
const ANSWER_ROOM = 190;
const MAX_PLAN_MESSAGES = 5;
const OPENING_LINES = 8;

/** Where the owner reads what is asked: on the card, or ahead of it in messages or a file. */
type Layout = { in: "card" } | { in: "messages"; pages: Block[][] } | { in: "file"; name: string; text: string };

/** It is the same for a request's open and ended card. */
export function layoutOf(request: ApprovalRequest): Layout {
  const { context } = presentRequest({ ...request, settlement: undefined, progress: undefined });
  const room = ENDING_ROOM + (request.kind === "question" ? ANSWER_ROOM * request.questions.length : 0);
  if (subjectInTurns(request).every((turn) => fitsOneMessage([...turn, ...context], room))) return { in: "card" };

  const whole = wholeSubject(request);
  const text = plainText(whole);
  const pages = request.kind === "plan" && text.length < MAX_PLAN_MESSAGES * MESSAGE_LIMIT && pagesOf(whole);
  if (pages && pages.length <= MAX_PLAN_MESSAGES) return { in: "messages", pages };
  // Several files can be in the chat at once, so the card names its own.
  return { in: "file", name: `${request.kind}-${request.id.slice(-6)}.txt`, text };
}

export function drawCard(request: ApprovalRequest, grantStands?: boolean): Content {
  const { subject, context, buttons } = presentRequest(request, grantStands);
  return draw({
    blocks: [...shownOnCard(request, subject), ...context],
    buttons: buttons.map((row) => row.map((button) => cardButton(request.id, button))),
  });
}

function shownOnCard(request: ApprovalRequest, subject: Block[]): Block[] {
  const layout = layoutOf(request);
  if (layout.in === "card") return subject;
  if (layout.in === "messages") return [line(bold("📋 The whole plan is in the messages above."))];
  const whole = request.kind === "tool" ? "call" : request.kind;
  const pointer = `📎 Only the start. The whole ${whole} is in the file above, ${layout.name}`;
  return [codeBlock(openingOf(request, subject)), line(bold(pointer))];
}

function openingOf(request: ApprovalRequest, subject: Block[]): string {
  if (request.kind === "command") return visibleLine(plainText(subject), 300);
  if (request.kind !== "question") return startOf(plainText(subject).split("\n", OPENING_LINES).join("\n"), 300);
  // Earlier answers must not crowd out the question that the buttons are for.
  const current = subjectInTurns(request)[currentQuestion(request).index] ?? [];
  return startOf(plainText(request.settlement ? subject : current), 1500);
}

function cardButton(id: string, { icon, label, tone, answer }: CardButton): Button {
  const places = [...("question" in answer ? [answer.question] : []), ...("option" in answer ? [answer.option] : [])];
  return { label: icon ? `${icon} ${label}` : label, tone, action: answer.choice, subject: [id, ...places].join(":") };
}
