import * as z from "zod/mini";
import { messageOf } from "../../base/errors.ts";
import { describeDelivery } from "../sessions/present.ts";
import type { Supervisor } from "../sessions/supervisor.ts";
import type { AnswerResult } from "./answer.ts";
import type { Approvals } from "./approvals.ts";

/** On a card that has ended, `revoke-grants` takes back its grants and `late` approves one retry. */
export const endedPress = z.object({ choice: z.enum(["revoke-grants", "late"]) });

export type EndedPress = z.output<typeof endedPress>;

export async function pressEnded(
  { approvals, supervisor }: { approvals: Approvals; supervisor: Pick<Supervisor, "askToRetry"> },
  id: string,
  { choice }: EndedPress,
  by: string,
): Promise<AnswerResult> {
  if (choice === "revoke-grants") return approvals.revokeGrants(id, by);
  const result = await approvals.approveLate(id, by);
  // Where the answer went to another request, the agent was retrying already.
  if (!result.accepted || result.request.id !== id) return result;
  const asked = supervisor.askToRetry(result.request, by).then((delivery) => {
    return delivery ? `Asking the agent to retry: ${describeDelivery(delivery)}` : "";
  }, messageOf);
  return { ...result, message: Promise.all([result.message, asked]).then((sentences) => sentences.join(" ").trim()) };
}
