import { MASK } from "../../policy/secrets/mask.ts";
import { describeLimits, fitsLimits } from "../../wire/form-limits.ts";
import type { Question, QuestionAnswer } from "../../wire/request.ts";
import { exactOfferFor, offerFor } from "../grants/offer.ts";
import type { Terms } from "../grants/terms.ts";
import type { Answer } from "./answer.ts";
import type { ApprovalRequest, QuestionRequest, Resolution } from "./request.ts";

interface ChosenGrant {
  terms: Terms[];
  scope: "session" | "always";
  narrowed?: boolean;
}

/** What an answer would do to a pending request. */
export type AnswerEffect =
  | { effect: "none"; why: string }
  | { effect: "deny"; note?: string }
  | { effect: "progress"; progress: NonNullable<ApprovalRequest["progress"]> }
  | { effect: "approve"; grant?: ChosenGrant; details?: Pick<Resolution, "note" | "answers" | "forSession"> };

const NUMBERS = { number: /^-?\d+(\.\d+)?$/, integer: /^-?\d+$/ };
const NO_SUCH_OPTION = "That is not one of the options.";
const ANSWERED =
  "That question is answered already, so nothing changed. Read the next one on its card, and answer there.";
const HOLDS_SECRET =
  "That looks like a secret, which tapgate does not pass on, so nothing changed. The form comes up in the terminal when this card expires.";

const none = (why: string): AnswerEffect => ({ effect: "none", why });

export function effectOf(request: ApprovalRequest, answer: Answer): AnswerEffect {
  if (answer.choice === "deny") return { effect: "deny", note: answer.note };
  if (request.kind === "question") return effectOnQuestion(request, answer);
  if (answer.choice === "approve") return { effect: "approve" };
  if (answer.choice === "text") return { effect: "deny", note: answer.text };

  const grant = grantChosen(request, answer);
  if (grant) return { effect: "approve", grant };
  if (answer.choice === "session" && request.sessionRule) return { effect: "approve", details: { forSession: true } };
  return none("That is not on offer for this request.");
}

function grantChosen(request: ApprovalRequest, { choice }: Answer): ChosenGrant | undefined {
  const offer = choice === "exact" ? exactOfferFor(request) : offerFor(request);
  if (!offer) return undefined;
  const { terms, always } = offer;
  if (choice === "exact") return { terms, scope: always ? "always" : "session", narrowed: true };
  return choice === "session" || (choice === "always" && always) ? { terms, scope: choice } : undefined;
}

/** The question whose turn it is. After the last has been answered, it is still the last. */
export function currentQuestion({ questions, progress }: QuestionRequest) {
  const index = progress?.answers.length ?? 0;
  return { index, question: questions[index] ?? questions[0], ticked: progress?.ticked ?? [] };
}

export function describeAnswer({ options }: Question, answer: QuestionAnswer): string {
  const chosen = answer.options.map((index) => options[index]?.label);
  return [...chosen, answer.text].filter(Boolean).join(", ") || "(skipped)";
}

function effectOnQuestion(request: QuestionRequest, answer: Answer): AnswerEffect {
  const { index, question, ticked: stored } = currentQuestion(request);
  const chosen = question.multiSelect && "options" in answer ? answer.options : undefined;
  const ticked = chosen ? [...new Set(chosen)].sort((a, b) => a - b) : stored;
  const earlier = request.progress?.answers ?? [];
  const meant = "question" in answer ? (answer.question ?? 0) : 0;
  if (["option", "next", "text"].includes(answer.choice) && meant !== index) return none(ANSWERED);
  if (ticked.some((option) => !question.options[option])) return none(NO_SUCH_OPTION);

  function moveOn(given: QuestionAnswer): AnswerEffect {
    const { limits = {} } = question;
    if (!fitsLimits(limits, given)) return none(`Nothing changed. This question takes ${describeLimits(limits)}.`);
    const answers = [...earlier, given];
    if (answers.length < request.questions.length) return { effect: "progress", progress: { answers, ticked: [] } };
    const note = request.questions.map((each, at) => describeAnswer(each, answers[at] ?? given)).join("; ");
    return { effect: "approve", details: { answers, note } };
  }

  switch (answer.choice) {
    case "option": {
      const { option } = answer;
      if (!question.options[option]) return none(NO_SUCH_OPTION);
      if (!question.multiSelect) return moveOn({ options: [option] });
      const toggled = ticked.includes(option) ? ticked.filter((each) => each !== option) : [...ticked, option];
      return { effect: "progress", progress: { answers: earlier, ticked: toggled.sort((a, b) => a - b) } };
    }
    case "next":
      return ticked.length > 0 || question.optional ? moveOn({ options: ticked }) : none("Choose an option first.");
    case "text": {
      const { writeIn } = question;
      if (writeIn === "none" || !answer.text) return none("This question takes one of its options.");
      // A server would take the mask for the value.
      if (request.server && answer.text.includes(MASK)) return none(HOLDS_SECRET);
      if (writeIn !== "text" && !NUMBERS[writeIn].test(answer.text)) {
        return none(`This question takes a ${writeIn === "integer" ? "whole " : ""}number.`);
      }
      if (writeIn !== "text" && Math.abs(Number(answer.text)) > Number.MAX_SAFE_INTEGER) {
        return none("That number is too large to pass on exactly.");
      }
      return moveOn({ options: ticked, text: answer.text });
    }
    default:
      return none("This is a question. Choose an option, or reply to it in your own words.");
  }
}
