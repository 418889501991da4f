import { useState } from "preact/hooks";
import { visibleLine } from "../../../base/visible.ts";
import { localTime, midnight } from "../../../store/record/periods.ts";
import type { Run, RunPage } from "../../../store/record/queries/runs.ts";
import { runTitle } from "../../../store/record/text/runs.ts";
import { call, RECORD_MS, useRepeated } from "./client.ts";
import { drawButton, drawOptions, OUTCOME_LABELS } from "./pieces.tsx";
import { showMessage, state, update } from "./state.ts";
import { Trail } from "./trail.tsx";

/** A search may read the whole log, so it waits for a pause in the typing. */
const TYPING_MS = 300;

export function Runs({ day, setDay, agents }: { day: string; setDay(day: string): void; agents: string[] }) {
  const [filter, setFilter] = useState({ text: "", outcome: "", agent: "" });
  const [page, setPage] = useState<RunPage & { path: string; showsOlder?: boolean }>();
  const [open] = useState(new Set<string>());
  const path = `process/runs?${new URLSearchParams({ ...filter, ...boundsOf(day) })}`;

  /** New runs come in on top, and nothing is pulled from under somebody who is reading or aiming. */
  async function refresh(stop: AbortSignal) {
    if (filter.text) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    if (document.hidden) return;
    const latest = await call<RunPage>("GET", path, undefined, stop);
    setPage((old) => {
      if (old?.path !== path) return { ...latest, path };
      if (document.querySelector(".trail button:hover")) return old;
      const older = old.runs.filter(({ id }) => !latest.runs.some((run) => run.id === id));
      if (old.showsOlder && older.length < old.runs.length) return { ...old, runs: [...latest.runs, ...older] };
      return { ...latest, path, runs: [...latest.runs, ...older.filter(({ id }) => open.has(id))] };
    });
  }
  useRepeated(refresh, RECORD_MS, [path, document.hidden, state.endedAt]);

  async function showOlder() {
    const more = await call<RunPage>("GET", `${path}&before=${page?.next}`);
    setPage((old) => {
      if (old?.path !== path || old.next !== page?.next) return old;
      const newer = old.runs.filter(({ id }) => !more.runs.some((run) => run.id === id));
      return { path, runs: [...newer, ...more.runs], next: more.next, showsOlder: true };
    });
  }

  const field = (name: keyof typeof filter, label: string) => ({
    "aria-label": label,
    value: filter[name],
    onInput: (event: Event) => setFilter({ ...filter, [name]: (event.target as HTMLInputElement).value }),
  });
  const names = [...new Set([...agents, filter.agent])].filter(Boolean).sort();
  return (
    <section class="wide" tabIndex={-1}>
      <h2>Runs</h2>
      <search>
        <input type="search" placeholder="Search commands" {...field("text", "Search commands")} />
        <select {...field("outcome", "Outcome")}>{drawOptions({ "": "Any outcome", ...OUTCOME_LABELS })}</select>
        <select {...field("agent", "Agent")}>
          {drawOptions({ "": "Any agent", ...Object.fromEntries(names.map((name) => [name, visibleLine(name, 40)])) })}
        </select>
        <input type="date" aria-label="Day" value={day} onInput={(event) => setDay(event.currentTarget.value)} />
      </search>
      <div class="card rows">
        {page?.runs.map((run) => drawRow(run, open))}
        {!page?.runs.length && <p class="quiet">{page ? "No runs found." : "Loading…"}</p>}
      </div>
      {page?.next && drawButton("Older runs", () => showOlder().catch(showMessage))}
    </section>
  );
}

/** The day is the reader's own, as in the chart and the rows. */
function boundsOf(day: string): Record<string, string> {
  const noon = Date.parse(`${day}T12:00`);
  return Number.isNaN(noon) ? {} : { from: String(midnight(noon)), to: String(midnight(noon, 1)) };
}

function drawRow(run: Run, open: Set<string>) {
  function onToggle({ currentTarget }: { currentTarget: HTMLDetailsElement }) {
    if (currentTarget.open) open.add(run.id);
    else open.delete(run.id);
    update();
  }
  return (
    <details key={run.id} open={open.has(run.id)} onToggle={onToggle}>
      <summary>
        <b class={`tag ${run.outcome}`}>{OUTCOME_LABELS[run.outcome]}</b>
        <code>{visibleLine(runTitle(run).replaceAll("\t", " "), 200)}</code>
        <span class="quiet">{`${visibleLine(run.agent, 20)} · ${localTime(run.at).slice(5, 16)}`}</span>
      </summary>
      {open.has(run.id) && <Trail id={run.id} />}
    </details>
  );
}
