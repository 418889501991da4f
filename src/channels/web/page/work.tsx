import { useState } from "preact/hooks";
import { messageOf } from "../../../base/errors.ts";
import type { CardButton } from "../../../service/approvals/card.ts";
import type { Button, View } from "../../../service/view/blocks.ts";
import { drawBlock } from "./blocks.tsx";
import { send } from "./client.ts";
import { drawButton } from "./pieces.tsx";
import { SteadyButton } from "./steady-button.tsx";

/** Another machine has twenty seconds to answer. */
const PATIENCE_MS = 60_000;

/** Such a button shows an undo or a diff in place, and answers no request. */
export const showsWork = ({ answer }: CardButton) => answer.choice === "undo-call" || answer.choice === "diff-call";

export function workButtons(id: string, buttons: CardButton[]): Button[] {
  return buttons.filter(showsWork).map(({ label, answer }) => ({ label, action: answer.choice, subject: id }));
}

/** The buttons, and below them whatever the last press brought, with buttons of its own. */
export function Work({ buttons, note }: { buttons: Button[]; note?: string }) {
  const [view, setView] = useState<View>();
  const show = (text: string) => setView({ blocks: [{ type: "line", spans: [text] }] });
  async function press({ action, subject }: Button) {
    show("Asking its machine…");
    setView(await (await send("POST", `work/${action}`, AbortSignal.timeout(PATIENCE_MS), { subject })).json());
  }
  const drawButtons = (row: Button[], canHide = false) => (
    <div class="actions">
      {row.map((button) => {
        const onPress = () => press(button).catch((error) => show(messageOf(error)));
        return <SteadyButton key={button.action + button.subject} {...button} onPress={onPress} />;
      })}
      {canHide && drawButton("Hide", () => setView(undefined))}
    </div>
  );
  if (buttons.length === 0) return null;
  return (
    <div class="work stack">
      {note && <p class="quiet">{note}</p>}
      {drawButtons(buttons, view !== undefined)}
      {view && <div role="status">{view.blocks.map(drawBlock)}</div>}
      {view?.buttons && drawButtons(view.buttons.flat())}
    </div>
  );
}
