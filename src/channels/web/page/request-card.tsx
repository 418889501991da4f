import { useMemo, useRef } from "preact/hooks";
import type { CardButton } from "../../../service/approvals/card.ts";
import { drawBlock } from "./blocks.tsx";
import { change, dismiss, isTicked, keyOf, press, type ShownCard, sendWords, turnOf, wordsOf } from "./cards.ts";
import { state } from "./state.ts";
import { SteadyButton } from "./steady-button.tsx";
import { showsWork, Work, workButtons } from "./work.tsx";

/**
 * While the mouse is among the cards, each keeps its height. Only the one under the mouse may grow, and the buttons
 * that come with its ending go below the place where its answers were.
 */
export function RequestCard({ shown }: { shown: ShownCard }) {
  const { id, risk, card, ending, remark, place } = shown;
  const [whole, face] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const body = useMemo(() => [...card.subject, ...card.context].map(drawBlock), [card]);
  const isAimedAt = state.aimedAt === id;
  const height = state.aimedAt && heightOf(whole.current);
  const size = { minHeight: height, maxHeight: isAimedAt ? undefined : height };
  if (place === "gap") return <article ref={whole} id={id} style={size} />;

  const isOpen = ending === undefined;
  const hasUnsent = [...shown.drafts.keys()].some((turn) => turn !== turnOf(shown));
  return (
    <article
      ref={whole}
      id={id}
      class={`card request ${isOpen ? risk : "ended"}`}
      style={{ ...size, order: place === "aside" ? 1 : 0 }}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard stops at what is asked before it reaches an answer.
      tabIndex={0}
    >
      <div ref={face} class="stack" style={{ minHeight: isAimedAt ? heightOf(face.current) : undefined }}>
        <div class="body">{body}</div>
        <div class="actions">
          {drawFields(shown)}
          {isOpen && <Buttons shown={shown} />}
        </div>
        {ending && <b>{ending}</b>}
      </div>
      <div class="actions after">
        <b role="status">{[remark, hasUnsent && state.token && "Your text was not sent."].filter(Boolean).join(" ")}</b>
        {!isOpen && <Buttons shown={shown} />}
        {hasUnsent && <SteadyButton label="Dismiss" onPress={() => dismiss(shown)} />}
      </div>
      <Work buttons={workButtons(id, card.buttons.flat())} />
    </article>
  );
}

const heightOf = (node: Element | null) => (node ? `${node.getBoundingClientRect().height}px` : undefined);

/** Each question has a field of its own, so words never pass to the next. Those left over stay, to be copied. */
function drawFields(shown: ShownCard) {
  const { drafts, card, isSending } = shown;
  const current = turnOf(shown);
  return [...new Set([...drafts.keys(), ...(current === undefined ? [] : [current])])].map((turn) => {
    const { prompt = card.writeIn?.prompt ?? "", text = "" } = drafts.get(turn) ?? {};
    function onInput({ currentTarget: { value: text } }: { currentTarget: HTMLTextAreaElement }) {
      if (text) drafts.set(turn, { prompt, text });
      else drafts.delete(turn);
      change(shown, { warnedOf: undefined, remark: undefined });
    }
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || turn !== current) return;
      event.preventDefault();
      void sendWords(shown);
    }
    const field = { placeholder: prompt, "aria-label": prompt, value: text, readOnly: turn !== current || isSending };
    return <textarea key={turn} rows={1} {...field} onInput={onInput} onKeyDown={onKeyDown} />;
  });
}

/** The first button is the one that uses what was typed, so Tab and Enter after a reason never approve. */
function Buttons({ shown }: { shown: ShownCard }) {
  const { buttons, writeIn } = shown.card;
  const isQuestion = writeIn?.question !== undefined;
  const rank = ({ answer }: CardButton) => (writeIn && !isQuestion && answer.choice === "deny" ? 0 : 1);
  const ordered = buttons
    .flat()
    .filter((button) => !showsWork(button))
    .sort((a, b) => rank(a) - rank(b));
  return [
    isQuestion && <SteadyButton key="send" label="Send" isBusy={!wordsOf(shown)} onPress={() => sendWords(shown)} />,
    ordered.map((button) => {
      const { label, tone = button.answer.choice } = button;
      const looks = { label, tone, isTicked: isTicked(shown, button), isBusy: shown.isSending };
      return <SteadyButton key={keyOf(button)} {...looks} onPress={() => press(shown, button)} />;
    }),
  ];
}
