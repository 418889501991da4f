import type { CodeRead, Examined, Trust } from "../engine/examined.ts";
import type { Facts } from "../facts/facts.ts";
import { Budget, LimitError, type WorkMeter } from "../shell/limits.ts";
import { applyTrust } from "./script-trust.ts";

const MAX_LENGTH = 100_000;
/** What starting on a script costs, in the budget's units. */
const COST_OF_A_SCRIPT = 100;

/** Keeps track of the project's scripts that one command leads into. */
export class ScriptReader {
  #open: { text: string; cwd: string; trust: Trust }[] = [];
  #budget?: Budget;
  #facts: Facts;
  #meter: WorkMeter;

  constructor(facts: Facts, meter: WorkMeter) {
    this.#meter = meter;
    this.#facts = facts;
  }

  /** The text of the innermost script that is being examined. */
  get current(): string | undefined {
    return this.#open.at(-1)?.text;
  }

  /** Nothing that a check or the dev server starts is read. */
  get codeRead(): CodeRead {
    const open = this.#open.map(({ trust }) => trust.codeRead);
    return open.includes("none") ? "none" : (open.at(-1) ?? "all");
  }

  /** Scripts share a budget of their own: one that is too large asks, where such a command is refused. */
  get budget(): Budget | undefined {
    return this.#open.length > 0 ? this.#budget : undefined;
  }

  read(text: string, cwd: string, trust: Trust, examine: () => Examined[]): Examined[] {
    // A script that calls itself adds nothing new.
    if (this.#open.some((script) => script.text === text && script.cwd === cwd)) return [];
    if (text.length > MAX_LENGTH) return [TOO_LARGE];
    this.#budget ??= new Budget(text, this.#meter);
    this.#open.push({ text, cwd, trust });
    try {
      this.#budget.spend(COST_OF_A_SCRIPT);
      return applyTrust(examine(), text, trust, this.#facts);
    } catch (error) {
      if (!(error instanceof LimitError) || this.#open.length > 1) throw error;
      return [TOO_LARGE];
    } finally {
      this.#open.pop();
    }
  }
}

const TOO_LARGE: Examined = { text: "", concerns: [{ rule: "unread-script", reason: "It is too large to read." }] };
