import { useLayoutEffect } from "preact/hooks";
import { messageOf } from "../../../base/errors.ts";
import { counted } from "../../../base/figures.ts";
import { cards, closeCards, refreshCards } from "./cards.ts";
import { useRepeated } from "./client.ts";
import { RequestCard } from "./request-card.tsx";
import { state, update } from "./state.ts";

const POLL_MS = 700;
/** A mouse that only brushes past the edge of the list is still aimed at it. */
const LEAVING_MS = 1000;
let hoveredAt = 0;

// Between two cards, the list itself is aimed at. A finger aims at nothing once it has lifted.
addEventListener("pointerover", ({ target, pointerType }) => {
  const under = (target as Element).closest("#pending, #pending > *");
  const aimedAt = pointerType === "touch" ? undefined : (under?.id ?? state.aimedAt);
  if (under) hoveredAt = performance.now();
  if (aimedAt !== state.aimedAt) update({ aimedAt });
});

async function poll(stop: AbortSignal): Promise<void> {
  if (!state.token) return closeCards();
  if (document.querySelector("#pending:hover")) hoveredAt = performance.now();
  else if (performance.now() - hoveredAt > LEAVING_MS) state.aimedAt = undefined;
  await refreshCards(stop).catch((error) => stop.aborted || update({ offline: messageOf(error), waiting: undefined }));
}

export function Requests() {
  const { token, waiting, offline, answeredAt } = state;
  useRepeated(poll, POLL_MS, [token, answeredAt]);
  useLayoutEffect(() => {
    document.title = waiting ? `(${waiting}) tapgate` : "tapgate";
  }, [waiting]);
  const unshown = (waiting ?? 0) - [...cards.values()].filter(({ ending }) => ending === undefined).length;
  return (
    <section class="wide" tabIndex={-1}>
      {token && <h2>{waiting ? `Waiting for you (${waiting})` : "Waiting for you"}</h2>}
      <div id="pending" class="stack">
        {[...cards.values()].map((shown) => (
          <RequestCard key={shown.id} shown={shown} />
        ))}
      </div>
      {offline && <p class="card quiet">What is waiting is not known just now.</p>}
      {waiting === 0 && <p class="card quiet">Nothing is waiting.</p>}
      {unshown > 0 && <p class="card quiet">{counted(unshown, "later request")} will follow.</p>}
    </section>
  );
}
