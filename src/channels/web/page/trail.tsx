import { duration } from "../../../base/figures.ts";
import type { CardButton } from "../../../service/approvals/card.ts";
import type { RunWithTrail } from "../../../store/record/queries/trail.ts";
import { trailFacts } from "../../../store/record/text/runs.ts";
import { keyOf } from "./cards.ts";
import { call, useFetched } from "./client.ts";
import { drawPiece } from "./pieces.tsx";
import { showMessage, update } from "./state.ts";
import { SteadyButton } from "./steady-button.tsx";
import { showsWork, Work, workButtons } from "./work.tsx";

/** One run's timeline and facts, with the buttons that its card still has. */
export function Trail({ id }: { id: string }) {
  const trail = useFetched<RunWithTrail & { buttons: CardButton[] }>(`process/trail/${id}`);
  if (!trail) return <p class="quiet">Loading…</p>;

  async function press({ answer }: CardButton) {
    showMessage((await call<{ message: string }>("POST", `requests/${id}`, answer)).message);
    update({ endedAt: performance.now() });
  }
  const start = Math.min(...trail.steps.map(({ at }) => at));
  const span = Math.max(1, ...trail.steps.map(({ at, durationMs }) => at + durationMs - start));
  const steps = trail.steps.map(({ at, kind, name, durationMs, ok, detail }) => (
    <li class={ok ? kind : "error"}>
      <span>
        <b class="tag">{kind}</b>
        {name} <span class="quiet">{detail}</span>
      </span>
      <div class="bar">{[drawPiece("gap", (at - start) / span), drawPiece("", durationMs / span)]}</div>
      <span class="quiet">{duration(durationMs)}</span>
    </li>
  ));
  return (
    <div class="trail stack" tabIndex={-1}>
      <pre>{trail.command}</pre>
      <ol class="timeline">{steps}</ol>
      <dl>{trailFacts(trail).map(([label, value]) => [<dt class="quiet">{label}</dt>, <dd>{value}</dd>])}</dl>
      <div class="actions">
        {trail.buttons
          .filter((button) => !showsWork(button))
          .map((button) => (
            <SteadyButton key={keyOf(button)} {...button} onPress={() => press(button).catch(showMessage)} />
          ))}
      </div>
      <Work buttons={workButtons(id, trail.buttons)} />
    </div>
  );
}
