import { visibleLine } from "../../base/visible.ts";
import { summaryOf } from "../../wire/decision.ts";
import type { FileChange, Question } from "../../wire/request.ts";
import { agentText } from "../view/agent-text.ts";
import { type Block, bold, code, codeBlock, inBold, line, readable, type Span } from "../view/blocks.ts";
import { proseLine } from "../view/wording.ts";
import { currentQuestion, describeAnswer } from "./answer-effect.ts";
import type { ApprovalRequest, QuestionRequest } from "./request.ts";

const NO_PLAN = "The agent wants to leave plan mode, but wrote no plan.";

const oneLine = (text: string) => visibleLine(text, Number.POSITIVE_INFINITY);

/** All that the owner is asked about, with nothing left out. */
export function wholeSubject(request: ApprovalRequest): Block[] {
  switch (request.kind) {
    case "command":
      return [codeBlock(request.command)];
    case "edit":
      return request.files.flatMap(fileChange);
    case "tool":
      return [line("🔧 ", bold(oneLine(request.tool)), ...fromServer(request)), ...request.arguments.flatMap(argument)];
    case "question":
      return subjectInTurns(request).flat();
    case "plan":
      return [line(bold("📋 The agent's plan")), line(), ...agentText(request.plan.trim() || NO_PLAN), line()];
  }
}

/** The same, in the pieces that a card shows at one time. */
export function subjectInTurns(request: ApprovalRequest): Block[][] {
  if (request.kind !== "question") return [wholeSubject(request)];
  return request.questions.map((each, index) => question(request, each, index));
}

/** The piece whose turn it is. Earlier questions show their answers in place of their options. */
export function currentSubject(request: ApprovalRequest): Block[] {
  if (request.kind !== "question") return wholeSubject(request);
  const answers = (request.settlement ?? request.approval)?.answers ?? request.progress?.answers ?? [];
  const answered = request.questions.flatMap((each, index) => {
    const answer = answers[index];
    return answer ? [line(`✔️ ${proseLine(each.text, 80)} `, bold(proseLine(describeAnswer(each, answer), 100)))] : [];
  });
  if (answers.length === request.questions.length) return answered;
  const current = currentQuestion(request);
  return [...answered, ...question(request, current.question, current.index)];
}

/** The start of what is asked, for a list or a reminder. */
export function briefSubject(request: ApprovalRequest, maxLength: number): string {
  const summary = summaryOf(request);
  if (request.kind === "command") return visibleLine(summary, maxLength);
  return proseLine(request.kind === "plan" ? summary.replace(/\n.*/s, "") : summary, maxLength);
}

function fileChange({ path, diff, added, removed, created }: FileChange): Block[] {
  const heading = line(created ? "📄 Create " : "✏️ Edit ", code(oneLine(path)), ` +${added} −${removed}`);
  if (diff === undefined) return [heading, line("🔒 It is a secret file, so its content is not sent.")];
  // Line numbers say nothing about a new file.
  return diff ? [heading, codeBlock(created ? diff.replace(/^@@.*\n/, "") : diff, "diff")] : [heading];
}

/** A value with lines gets a block, so that none of them can pass for another argument. */
function argument({ name, value }: { name: string; value: string }): Block[] {
  const label = `${oneLine(name)}:`;
  return value.includes("\n") ? [line(label), codeBlock(value)] : [line(`${label} `, code(readable(value) || '""'))];
}

function question(request: QuestionRequest, { text, options }: Question, index: number): Block[] {
  const { length } = request.questions;
  const blocks = agentText(text);
  const opening = blocks[0]?.type === "line" ? blocks[0].spans : undefined;
  return [
    line(`❓ ${length > 1 ? `${index + 1}/${length} ` : ""}`, ...(opening ?? []).map(inBold), ...fromServer(request)),
    ...blocks.slice(opening ? 1 : 0),
    ...options.map(({ label, description }, place) => {
      return line(`${place + 1}. `, bold(proseLine(label)), description ? `: ${proseLine(description)}` : "");
    }),
  ];
}

function fromServer({ server }: { server?: string }): Span[] {
  return server ? [" (MCP server ", code(oneLine(server)), ")"] : [];
}
