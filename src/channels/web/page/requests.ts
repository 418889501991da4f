import { localTime } from "../../../audit/periods.ts";
import { counted } from "../../../audit/text/figures.ts";
import type { Pending } from "../pending.ts";
import type { Client } from "./client.ts";
import { arrange, byId, element, fill, showError } from "./dom.ts";

/** A button that has just appeared or moved may be under a finger that was meant for another. */
const SETTLE_MS = 600;

type Request = Pending["requests"][number];

/** Returns the function that shows the pending requests. */
export function requestList(client: Client): (pending: Pending) => void {
  let cards = new Map<string, HTMLFieldSetElement>();
  let settling: ReturnType<typeof setTimeout> | undefined;

  return ({ total, requests }) => {
    cards = new Map(requests.map((request) => [request.id, cards.get(request.id) ?? card(client, request)]));
    const hidden = total - requests.length;
    const remark =
      total === 0 ? "Nothing is waiting." : hidden > 0 && `${counted(hidden, "later request")} will follow.`;
    arrange(byId("pending"), [...cards.values(), ...(remark ? [element("p", "quiet", remark)] : [])]);
    fill(byId("pending-title"), total > 0 ? `Waiting for you (${total})` : "Waiting for you");
    document.title = total > 0 ? `(${total}) tapgate` : "tapgate";

    const holdButtons = (disabled: boolean) => {
      for (const button of byId("pending").querySelectorAll("button")) button.disabled = disabled;
    };
    holdButtons(true);
    clearTimeout(settling);
    settling = setTimeout(holdButtons, SETTLE_MS, false);
  };
}

function card(client: Client, request: Request): HTMLFieldSetElement {
  const { agent, machine, cwd, branch, parts, previews, description } = request;
  const risk = parts[0]?.risk ?? "high";
  const note = Object.assign(element("input", ""), { placeholder: "If you deny, tell the agent why", maxLength: 1000 });
  note.ariaLabel = note.placeholder;

  function button(label: string, choice: "approve" | "deny"): HTMLButtonElement {
    const node = element("button", choice, label);
    node.addEventListener("click", () => {
      whole.disabled = true;
      client.call("POST", `requests/${request.id}`, { choice, note: note.value.trim() || undefined }).catch((error) => {
        whole.disabled = false;
        showError(error);
      });
    });
    return node;
  }

  const place = `${agent} on ${machine} · ${cwd}${branch ? ` (${branch})` : ""}`;
  const whole = element(
    "fieldset",
    `card request ${risk}`,
    element(
      "p",
      "quiet",
      element("b", "tag", `${risk} risk`),
      `${place} · until ${localTime(request.expiresAt).slice(5, 16)}`,
    ),
    element("pre", "", request.command),
    ...[...new Set(parts.map(({ reason }) => reason))].map((reason) => element("p", "", reason)),
    ...previews.map((preview) => element("p", "preview", preview)),
    description && element("p", "quiet", `The agent says: ${description}`),
    element("div", "actions", note, button("Deny", "deny"), button("Approve", "approve")),
  );
  return whole;
}
