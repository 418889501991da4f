import type { Risk } from "../../policy/verdict.ts";
import type { EventStore } from "../../store/record/event-store.ts";
import type { Grant } from "./grant.ts";

/** A tap stored its grant and recorded its approval in the same moment. */
const SAME_TAP_MS = 2000;

/** The risk that a grant's card showed, for one of format 1, which kept only whether that was high. */
export async function riskShown(grant: Extract<Grant, { pattern: string }>, log: EventStore): Promise<Risk> {
  if (grant.highRisk) return "high";
  const { machine, project, pattern, createdAt } = grant;
  const [card] = await log.database.query<{ risk: Risk }>(
    `SELECT risk FROM decisions WHERE outcome = 'approved' AND at BETWEEN ? AND ? AND machine = ? AND project = ?
       AND coalesce(pattern = ?, true) ORDER BY abs(at - ?) LIMIT 1`,
    createdAt - SAME_TAP_MS,
    createdAt + SAME_TAP_MS,
    machine,
    project,
    pattern,
    createdAt,
  );
  const risk = card?.risk ?? (await leastRiskOf(pattern));
  return risk === "low" ? "low" : "medium";
}

/** With its card no longer on record, a wildcard counts as granted for its plainest use that asks. */
async function leastRiskOf(pattern: string): Promise<Risk> {
  if (!pattern.endsWith(" *")) return "medium";
  const { classify } = await import("../../policy/classify.ts");
  const stem = pattern.slice(0, -2);
  const verdicts = [stem, `${stem} a`].map((use) =>
    classify(use, { profile: "readonly", cwd: "/nonexistent/project" }),
  );
  return verdicts.find(({ decision }) => decision === "ask")?.risk ?? "low";
}
