import { counted, duration, grouped, percent } from "../../../base/figures.ts";
import { describePlace, describeTask } from "../../../service/view/wording.ts";
import { localTime } from "../../../store/record/periods.ts";
import type { AgentActivity, Counts, Stats } from "../../../store/record/queries/stats.ts";
import type { DecisionOutcome } from "../../../wire/events.ts";
import type { ServiceStatus } from "../../../wire/protocol.ts";
import type { RateLimits } from "../api.ts";
import { byId, element, fill, piece } from "./dom.ts";

/** Telegram's limit for one chat. A group's is a third of it. */
const MESSAGES_PER_MINUTE = 60;
const AXIS_LABELS = 7;

export const OUTCOME_LABELS: Record<DecisionOutcome, string> = {
  allowed: "auto-approved",
  approved: "approved",
  denied: "denied",
  blocked: "blocked",
  expired: "expired",
  cancelled: "cancelled",
  unreachable: "unreachable",
};

function occurring(counts: Counts): DecisionOutcome[] {
  return (Object.keys(OUTCOME_LABELS) as DecisionOutcome[]).filter((outcome) => counts[outcome] > 0);
}

function legend(counts: Counts): string[] {
  return occurring(counts).map((outcome) => `${grouped(counts[outcome])} ${OUTCOME_LABELS[outcome]}`);
}

export function showStats({ counts, days, shareWithoutOwner, answerMs, waitedMs }: Stats): void {
  const figure = (value: string, label: string) => element("p", "quiet", element("b", "", value), label);
  const most = Math.max(1, ...days.map((day) => day.counts.total));
  const columns = days.map(({ day, counts }, index) => {
    const pieces = occurring(counts).map((outcome) => piece(outcome, "height", counts[outcome] / most));
    const labelled = (days.length - 1 - index) % Math.ceil(days.length / AXIS_LABELS) === 0;
    const column = element("div", "", labelled && element("small", "", day.slice(5)), ...pieces);
    const title = `${day}: ${legend(counts).join(", ") || "no decisions"}`;
    return Object.assign(column, { title, ariaLabel: title, role: "img" });
  });
  fill(
    byId("chart"),
    element(
      "div",
      "figures",
      figure(grouped(counts.total), "decisions"),
      shareWithoutOwner !== null && figure(percent(shareWithoutOwner), "without you"),
      answerMs && figure(duration(answerMs.median), "median answer"),
      figure(duration(waitedMs), "agents waited"),
    ),
    element("div", "columns", ...columns),
    element(
      "p",
      "legend",
      ...legend(counts).map((text, index) => element("span", occurring(counts)[index] ?? "", text)),
    ),
  );
}

export function showAgents(agents: AgentActivity[]): void {
  const cards = agents.map(({ agent, machine, counts, lastSeenAt }) =>
    element(
      "article",
      "card",
      element("h3", "", agent, element("span", "quiet", ` on ${machine}`)),
      element("div", "bar", ...occurring(counts).map((each) => piece(each, "width", counts[each] / counts.total))),
      element("p", "", legend(counts).join(", ")),
      element("p", "quiet", `Last seen ${localTime(lastSeenAt).slice(0, 16)}`),
    ),
  );
  fill(byId("agents"), ...cards, cards.length === 0 && element("p", "quiet", "No agent ran in this period."));
}

export function showStatus({ paused, problems, sessions = [] }: ServiceStatus): void {
  const banners = [...(paused ? ["The gate is paused."] : []), ...problems];
  fill(byId("problems"), ...banners.map((text) => element("p", "banner", text)));

  const rows = sessions.map((session) =>
    element(
      "p",
      "session",
      element("b", `tag ${session.state}`, session.state),
      element("span", "", describeTask(session)),
      element("span", "quiet", `${describePlace(session)} · ${session.agent}`),
    ),
  );
  fill(byId("sessions"), ...rows, rows.length === 0 && element("p", "quiet", "No agent session is known."));
}

export function showLimits(limits: RateLimits): void {
  const { state, queued, limitedUntil = 0, messagesLastMinute, callsLastDay, limitedLastDay, failedLastDay } = limits;
  const [latest] = limits.limits;
  fill(
    byId("limits"),
    element("p", "", element("b", `tag ${state === "ok" ? "approved" : "expired"}`, state), `${queued} queued`),
    gauge("Messages in the last minute", messagesLastMinute, MESSAGES_PER_MINUTE, "allowed"),
    gauge("Calls rate-limited in 24 h", limitedLastDay, callsLastDay, "expired"),
    gauge("Calls failed in 24 h", failedLastDay, callsLastDay, "denied"),
    limitedUntil > Date.now() && element("p", "banner", `Held back until ${localTime(limitedUntil).slice(11)}.`),
    latest &&
      element(
        "p",
        "quiet",
        `Last limited ${localTime(latest.at).slice(5, 16)}, for ${counted(latest.retryAfter ?? 0, "second")}`,
      ),
  );
}

function gauge(label: string, value: number, outOf: number, colour: string): HTMLElement {
  return element(
    "div",
    "gauge",
    element("p", "", label, element("span", "quiet", `${grouped(value)} of ${grouped(outOf)}`)),
    element("div", "bar", value > 0 && piece(colour, "width", value / outOf)),
  );
}
