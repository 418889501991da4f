import { duration } from "../../../base/figures.ts";
import { visibleLine } from "../../../base/visible.ts";
import { localTime, midnight } from "../../../store/record/periods.ts";
import type { Run, RunPage } from "../../../store/record/queries/runs.ts";
import type { RunWithTrail } from "../../../store/record/queries/trail.ts";
import { runTitle, trailFacts } from "../../../store/record/text/runs.ts";
import { type Client, latestOnly } from "./client.ts";
import { arrange, byId, element, fill, piece, showError } from "./dom.ts";
import { OUTCOME_LABELS } from "./overview.ts";

/** A search may read the whole log, so it waits for a pause in the typing. */
const TYPING_MS = 300;

/** Wires up the list of runs and its filter. Returns the function that brings it up to date. */
export function runList(client: Client): () => Promise<void> {
  const form = byId<HTMLFormElement>("filter");
  const latestPage = latestOnly();
  let rows = new Map<string, HTMLDetailsElement>();
  let next: string | null = null;
  let showsOlder = false;
  /** While the owner's own change to the list is on its way, a refresh must not overtake it. */
  let changes = 0;
  let typing: ReturnType<typeof setTimeout> | undefined;

  const fetchPage = (before = "") => client.get<RunPage>(`process/runs?${filterOf(form)}&before=${before}`);
  const rowsOf = ({ runs }: RunPage) => runs.map((run) => [run.id, rows.get(run.id) ?? row(client, run)] as const);

  function show(entries: (readonly [string, HTMLDetailsElement])[], older: string | null): void {
    rows = new Map(entries);
    next = older;
    arrange(byId("runs"), rows.size > 0 ? [...rows.values()] : [element("p", "quiet", "No runs found.")]);
    byId("more").hidden = next === null;
  }

  async function change(before?: string): Promise<void> {
    changes++;
    showsOlder = before !== undefined;
    const use = (page: RunPage) => show([...(before ? rows : []), ...rowsOf(page)], page.next);
    await latestPage(fetchPage(before), use).catch(showError);
    changes--;
  }

  /** New runs come in on top, and nothing is pulled from under somebody who is reading. */
  function merge(page: RunPage): void {
    const keepsOlder = showsOlder && page.runs.some(({ id }) => rows.has(id));
    const kept = [...rows].filter(([, details]) => keepsOlder || details.open);
    show([...rowsOf(page), ...kept], keepsOlder ? next : page.next);
  }

  byId("outcome").append(...Object.entries(OUTCOME_LABELS).map(([value, label]) => new Option(label, value)));
  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => change(), TYPING_MS);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => change(next ?? undefined));
  return async () => {
    if (changes === 0) await latestPage(fetchPage(), merge);
  };
}

/** The day is the reader's own, in which the rows are stamped. */
function filterOf(form: HTMLFormElement): URLSearchParams {
  const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const noon = Date.parse(`${byId<HTMLInputElement>("day").value}T12:00`);
  if (Number.isNaN(noon)) return query;
  query.set("from", String(midnight(noon)));
  query.set("to", String(midnight(noon, 1)));
  return query;
}

export function offerAgents(names: string[]): void {
  const select = byId<HTMLSelectElement>("agent");
  for (const name of names) {
    if (![...select.options].some(({ value }) => value === name)) select.add(new Option(visibleLine(name, 40), name));
  }
}

function row(client: Client, run: Run): HTMLDetailsElement {
  const body = element("div", "trail");
  const summary = element(
    "summary",
    "",
    element("b", `tag ${run.outcome}`, OUTCOME_LABELS[run.outcome]),
    element("code", "", visibleLine(runTitle(run).replaceAll("\t", " "), 200)),
    element("span", "quiet", `${visibleLine(run.agent, 20)} · ${localTime(run.at).slice(5, 16)}`),
  );
  const details = element("details", "", summary, body);
  details.addEventListener("toggle", () => {
    if (!details.open) return;
    client.get<RunWithTrail>(`process/trail/${run.id}`).then((trail) => fill(body, ...trailParts(trail)), showError);
  });
  return details;
}

function trailParts(trail: RunWithTrail): HTMLElement[] {
  const start = Math.min(...trail.steps.map(({ at }) => at));
  const span = Math.max(1, ...trail.steps.map(({ at, durationMs }) => at + durationMs - start));
  const steps = trail.steps.map(({ at, kind, name, durationMs, ok, detail }) =>
    element(
      "li",
      ok ? kind : "error",
      element("span", "", element("b", "tag", kind), name, detail && element("span", "quiet", ` ${detail}`)),
      element("div", "bar", piece("gap", "width", (at - start) / span), piece("", "width", durationMs / span)),
      element("span", "quiet", duration(durationMs)),
    ),
  );
  const facts = trailFacts(trail).flatMap(([label, value]) => [
    element("dt", "quiet", label),
    element("dd", "", value),
  ]);
  return [element("pre", "", trail.command), element("ol", "timeline", ...steps), element("dl", "", ...facts)];
}
