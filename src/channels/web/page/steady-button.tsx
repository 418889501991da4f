import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SETTLE_MS = 600;

interface Props {
  label: string;
  tone?: string;
  isBusy?: boolean;
  isTicked?: boolean;
  onPress(): void;
}

/**
 * Ignores presses just after it has appeared or moved, as those were aimed at something else. Give it a `key` that
 * changes with its meaning. It is never `disabled`, which would drop the keyboard's focus.
 */
export function SteadyButton({ label, tone, isBusy, isTicked, onPress }: Props) {
  const node = useRef<HTMLButtonElement>(null);
  const last = useRef({ left: Number.NaN, top: Number.NaN, timer: 0 });
  const [isSettled, setSettled] = useState(false);

  function hasMoved(): boolean {
    const box = node.current?.getBoundingClientRect() ?? new DOMRect();
    const [left, top] = [box.left + scrollX, box.top + scrollY];
    if (Math.hypot(left - last.current.left, top - last.current.top) < 2) return false;
    clearTimeout(last.current.timer);
    last.current = { left, top, timer: window.setTimeout(() => setSettled(true), SETTLE_MS) };
    setSettled(false);
    return true;
  }
  useLayoutEffect(() => void hasMoved());

  const isReady = isSettled && !isBusy;
  // The second half of a double click is never an answer of its own. A tick is no answer.
  const onClick = ({ detail }: MouseEvent) =>
    !hasMoved() && isReady && (detail < 2 || isTicked !== undefined) && onPress();
  return (
    <button ref={node} type="button" class={tone} aria-disabled={!isReady} aria-pressed={isTicked} onClick={onClick}>
      {isTicked === undefined ? label : `${isTicked ? "☑️" : "⬜"} ${label}`}
    </button>
  );
}
