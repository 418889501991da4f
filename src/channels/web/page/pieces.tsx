import type { DecisionOutcome } from "../../../wire/events.ts";

export const OUTCOME_LABELS: Record<DecisionOutcome, string> = {
  allowed: "auto-approved",
  left: "left to the agent",
  approved: "approved",
  denied: "denied",
  blocked: "blocked",
  expired: "expired",
  cancelled: "cancelled",
  unreachable: "unreachable",
};

/** A coloured piece of a bar. Its size is a share of its parent's. */
export function drawPiece(colour: string, share: number) {
  return <i class={colour} style={{ flexBasis: `${Math.min(1, share) * 100}%` }} />;
}

/** For what does no harm when it is pressed by mistake. The second half of a double click is ignored. */
export function drawButton(label: string, press: () => unknown) {
  return (
    <button type="button" onClick={({ detail }) => detail < 2 && press()}>
      {label}
    </button>
  );
}

export function drawOptions(labels: Record<string, string>) {
  return Object.entries(labels).map(([value, label]) => <option key={value} value={value} label={label} />);
}
