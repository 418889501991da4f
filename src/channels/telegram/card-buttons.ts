import { messageOf } from "../../base/errors.ts";
import { type AnswerResult, answerSchema } from "../../service/approvals/answer.ts";
import { describeDelivery } from "../../service/sessions/present.ts";
import type { Conversation } from "./conversation.ts";

/** The toast may come after the tap has been dealt with, since an approval's waits for the agent to hear of it. */
export type CardTap = { toast: Promise<string> | string };

/** Undefined where the button is not one of a request's. */
export async function tapCardButton(
  { approvals, cards, supervisor }: Conversation,
  [choice, id = "", question, option]: string[],
  by: string,
): Promise<CardTap | undefined> {
  const toastOf = (result: AnswerResult) => ({ toast: result.accepted ? result.message : result.why });
  if (choice === "late") {
    const result = await approvals.approveLate(id, by);
    // Where the answer went to another request, the agent was retrying already.
    if (!result.accepted || result.request.id !== id) return toastOf(result);
    const asked = supervisor.askToRetry(result.request, by).then((delivery) => {
      return delivery ? `Asking the agent to retry: ${describeDelivery(delivery)}` : "";
    }, messageOf);
    return { toast: Promise.all([result.message, asked]).then((sentences) => sentences.join(" ").trim()) };
  }
  if (choice === "undo") return toastOf(await approvals.undoGrants(id, by));
  if (choice === "show") {
    const request = approvals.pending().find((each) => each.id === id);
    if (request) cards.resend(request);
    return { toast: request ? "Here is its card." : "That request is no longer pending." };
  }
  const answer = answerSchema.safeParse({ choice, question: Number(question), option: Number(option) }).data;
  return answer && toastOf(await approvals.answer(id, { ...answer, by }));
}
