import { useState } from "preact/hooks";
import { counted, duration, grouped, percent } from "../../../base/figures.ts";
import { turnButtons } from "../../../service/view/diff.ts";
import { describePlace, describeTask } from "../../../service/view/wording.ts";
import { localTime } from "../../../store/record/periods.ts";
import type { AgentActivity, Counts, Stats } from "../../../store/record/queries/stats.ts";
import type { ServiceStatus } from "../../../wire/protocol.ts";
import type { RateLimits } from "../api.ts";
import { useFetched } from "./client.ts";
import { drawOptions, drawPiece, OUTCOME_LABELS } from "./pieces.tsx";
import { Runs } from "./runs.tsx";
import { Work } from "./work.tsx";

/** Telegram's limit for one chat. A group's is a third of it. */
const MESSAGES_PER_MINUTE = 60;
const AXIS_LABELS = 7;
const STATUS_MS = 1000;
const PERIOD_LABELS = { today: "Today", "7d": "7 days", "30d": "30 days", all: "All" };
const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

/** All that stands below the requests. */
export function Overview() {
  const [period, setPeriod] = useState("7d");
  const [day, setDay] = useState("");
  const query = new URLSearchParams({ period, timeZone });
  const status = useFetched<ServiceStatus>("health", STATUS_MS);
  const stats = useFetched<Stats>(`process/stats?${query}`);
  const agents = useFetched<AgentActivity[]>(`process/agents?${query}`) ?? [];
  const limits = useFetched<RateLimits>("health/rate-limits");
  return (
    <>
      {status && drawSessions(status)}
      <section>
        <header>
          <h2>Decisions by day</h2>
          <select aria-label="Period" value={period} onChange={(event) => setPeriod(event.currentTarget.value)}>
            {drawOptions(PERIOD_LABELS)}
          </select>
        </header>
        <div class="card">{stats ? drawChart(stats, day, setDay) : <p class="quiet">Loading…</p>}</div>
      </section>
      <section>
        <h2>Telegram</h2>
        {limits && drawLimits(limits)}
      </section>
      <div id="agents" class="wide">
        {agents.map(drawAgent)}
      </div>
      <Runs day={day} setDay={setDay} agents={agents.map(({ agent }) => agent)} />
    </>
  );
}

function drawSessions({ paused, problems, warnings = [], sessions = [] }: ServiceStatus) {
  const stopped = sessions.filter(({ state }) => state === "stopped").length;
  const stop = stopped > 0 && `You have stopped ${counted(stopped, "session")}.`;
  const banners = [stop, paused && "The gate is paused.", ...warnings, ...problems];
  return (
    <section class="wide">
      {banners.map((text) => text && <p class="banner">{text}</p>)}
      <h2>Sessions</h2>
      <div class="card rows">
        {sessions.map((session) => [
          <p key={session.key} class="session">
            <b class={`tag ${session.state}`}>{session.state}</b>
            <span>{describeTask(session)}</span>
            <span class="quiet">{`${describePlace(session)} · ${session.agent}`}</span>
          </p>,
          session.changed && (
            <Work key={session.changed.id} buttons={turnButtons(session)} note={session.changed.files[0]} />
          ),
        ])}
        {sessions.length === 0 && <p class="quiet">No agent session is known.</p>}
      </div>
    </section>
  );
}

function occurring(counts: Counts) {
  return Object.entries(OUTCOME_LABELS).flatMap(([outcome, label]) => {
    const count = counts[outcome as keyof Counts];
    return count > 0 ? { outcome, count, text: `${grouped(count)} ${label}` } : [];
  });
}

const drawFigure = (value: string, label: string) => <p class="quiet">{[<b>{value}</b>, label]}</p>;

function drawLegend(counts: Counts) {
  const entries = occurring(counts).map(({ outcome, text }) => <span class={outcome}>{text}</span>);
  return <p class="legend">{entries}</p>;
}

function drawChart(stats: Stats, chosen: string, choose: (day: string) => void) {
  const { counts, days, shareWithoutOwner, answerMs, waitedMs } = stats;
  const most = Math.max(1, ...days.map((day) => day.counts.total));
  const columns = days.map(({ day, counts }, index) => {
    const outcomes = occurring(counts);
    const title = `${day}: ${outcomes.map(({ text }) => text).join(", ") || "no decisions"}`;
    const onClick = () => choose(day === chosen ? "" : day);
    return (
      <button key={day} type="button" title={title} aria-label={title} aria-pressed={day === chosen} onClick={onClick}>
        {(days.length - 1 - index) % Math.ceil(days.length / AXIS_LABELS) === 0 && <small>{day.slice(5)}</small>}
        {outcomes.map(({ outcome, count }) => drawPiece(outcome, count / most))}
      </button>
    );
  });
  return [
    <div class="figures">
      {drawFigure(grouped(counts.total), "decisions")}
      {shareWithoutOwner !== null && drawFigure(percent(shareWithoutOwner), "without you")}
      {answerMs && drawFigure(duration(answerMs.median), "median answer")}
      {drawFigure(duration(waitedMs), "agents waited")}
    </div>,
    <div class="columns">{columns}</div>,
    drawLegend(counts),
  ];
}

function drawAgent({ agent, machine, counts, lastSeenAt }: AgentActivity) {
  return (
    <article class="card stack">
      <p>
        <b>{agent}</b> <span class="quiet">{`on ${machine}, last seen ${localTime(lastSeenAt).slice(5, 16)}`}</span>
      </p>
      <div class="bar">{occurring(counts).map(({ outcome, count }) => drawPiece(outcome, count / counts.total))}</div>
      {drawLegend(counts)}
    </article>
  );
}

function drawLimits(limits: RateLimits) {
  const { state, queued, limitedUntil = 0, messagesLastMinute, callsLastDay, limitedLastDay, failedLastDay } = limits;
  const [last] = limits.limits;
  const lastLimit = last && `${localTime(last.at).slice(5, 16)}, for ${counted(last.retryAfter ?? 0, "second")}`;
  return (
    <div id="limits" class="card stack">
      <p>
        <b class={`tag ${state === "ok" ? "approved" : "expired"}`}>{state}</b>
        {`${queued} queued`}
      </p>
      {drawGauge("Messages in the last minute", messagesLastMinute, MESSAGES_PER_MINUTE, "allowed")}
      {drawGauge("Calls rate-limited in 24 h", limitedLastDay, callsLastDay, "expired")}
      {drawGauge("Calls failed in 24 h", failedLastDay, callsLastDay, "denied")}
      {limitedUntil > Date.now() && <p class="banner">Held back until {localTime(limitedUntil).slice(11)}.</p>}
      {lastLimit && <p class="quiet">Last limited {lastLimit}</p>}
    </div>
  );
}

function drawGauge(label: string, value: number, outOf: number, colour: string) {
  return (
    <div class="gauge">
      {label}
      <span class="quiet">{`${grouped(value)} of ${grouped(outOf)}`}</span>
      <div class="bar wide">{value > 0 && drawPiece(colour, value / outOf)}</div>
    </div>
  );
}
