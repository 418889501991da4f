import { messageOf } from "../../../base/errors.ts";
import type { Card, CardButton } from "../../../service/approvals/card.ts";
import { drawBlock } from "./blocks.ts";
import type { Client } from "./client.ts";
import { element, fill } from "./dom.ts";

/** A button that has just appeared or moved may be under a finger that was meant for another. */
const SETTLE_MS = 600;

/** One request on the page. Its buttons are never `disabled`, which would drop the keyboard's focus. */
export class RequestCard {
  readonly node: HTMLElement;
  version = "";
  /** When it began to show how it ended, for good. */
  endedAt?: number;
  #isBusy = false;
  #settling?: ReturnType<typeof setTimeout>;
  #question?: number;
  readonly #body = element("div", "body");
  readonly #words = Object.assign(element("input", ""), { maxLength: 1000 });
  readonly #buttons = element("div", "buttons");
  readonly #status = Object.assign(element("p", "outcome"), { role: "status", tabIndex: -1 });

  constructor(
    private readonly client: Client,
    private readonly id: string,
    risk: string,
  ) {
    const actions = element("div", "actions", this.#words, this.#buttons, this.#status);
    this.node = element("article", `card request ${risk}`, this.#body, actions);
    this.#words.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing && !this.#words.readOnly) this.#sendWords();
    });
  }

  /** The owner has typed something here that was never sent. */
  get hasWords(): boolean {
    return this.#words.value.trim() !== "";
  }

  show(version: string, { subject, context, buttons, writeIn }: Card): void {
    const focused = [...this.#buttons.querySelectorAll("button")].findIndex((button) => button.matches(":focus"));
    const isNextQuestion = this.#question !== writeIn?.question;
    this.version = version;
    this.endedAt = undefined;
    this.#question = writeIn?.question;
    this.node.classList.remove("ended");
    fill(this.#body, element("div", "subject", ...subject.map(drawBlock)), ...context.map(drawBlock));
    const { prompt = "" } = writeIn ?? {};
    Object.assign(this.#words, { hidden: !writeIn, readOnly: false, placeholder: prompt, ariaLabel: prompt });
    fill(this.#status);

    const nodes = this.#drawButtons(buttons.flat());
    fill(this.#buttons, ...nodes);
    // Ticking an option redraws the same question, with each button where it was.
    if (isNextQuestion || focused < 0) this.settle();
    if (focused >= 0) (isNextQuestion ? this.#status : nodes[focused])?.focus();
  }

  /** It takes no more answers. Whatever was typed stays, to be copied. */
  end(text: string, isFinal: boolean): void {
    if (isFinal) this.endedAt ??= performance.now();
    const hadFocus = this.node.contains(document.activeElement) && !(this.hasWords && this.#words.matches(":focus"));
    this.node.classList.add("ended");
    Object.assign(this.#words, { readOnly: true, hidden: !this.hasWords });
    fill(this.#status, text, this.hasWords && " Your text was not sent.");
    const dismiss = this.hasWords && element("button", "", "Dismiss");
    if (dismiss) dismiss.addEventListener("click", () => this.#dismiss());
    fill(this.#buttons, dismiss);
    if (hadFocus) this.#status.focus({ preventScroll: true });
  }

  /** Ignores presses for a moment. */
  settle(): void {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = undefined;
      this.#showReadiness();
    }, SETTLE_MS);
    this.#showReadiness();
  }

  #dismiss(): void {
    this.#words.value = "";
    this.node.hidden = true;
  }

  /** The first button is the one that uses what was typed, so Tab and Enter after a reason never approve. */
  #drawButtons(buttons: CardButton[]): HTMLElement[] {
    const draw = ({ label, icon, tone, answer }: CardButton) => {
      const text = answer.choice === "option" && icon ? `${icon} ${label}` : label;
      return this.#button(text, tone ?? "", () => this.#send({ ...answer, note: this.#words.value }));
    };
    if (this.#question !== undefined) return [this.#button("Send", "", () => this.#sendWords()), ...buttons.map(draw)];
    const isDenial = ({ answer }: CardButton) => !this.#words.hidden && answer.choice === "deny";
    return [...buttons.filter(isDenial), ...buttons.filter((button) => !isDenial(button))].map(draw);
  }

  #button(label: string, tone: string, press: () => void): HTMLElement {
    const node = element("button", tone, label);
    node.addEventListener("click", () => this.#settling === undefined && press());
    return node;
  }

  #showReadiness(): void {
    for (const button of this.#buttons.children)
      button.ariaDisabled = String(this.#isBusy || this.#settling !== undefined);
  }

  #sendWords(): void {
    if (this.hasWords) void this.#send({ choice: "text", question: this.#question, text: this.#words.value });
  }

  async #send(answer: { choice: string } & Record<string, unknown>): Promise<void> {
    if (this.#isBusy) return;
    const words = this.#words.value;
    this.#isBusy = true;
    this.#showReadiness();
    // The request can be seen to end before this call returns, and these words are then not left over.
    if (answer.choice !== "option") this.#words.value = "";
    try {
      await this.client.call("POST", `requests/${this.id}`, answer);
    } catch (error) {
      Object.assign(this.#words, { value: words, hidden: this.#words.hidden && !words });
      fill(this.#status, messageOf(error));
    }
    this.#isBusy = false;
    this.#showReadiness();
  }
}
