import type { AgentEvent, HookAnswer } from "../../agents/agent.ts";
import type { Clock } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import { attempt, messageOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { TrailStep } from "../../wire/events.ts";
import type { HookTiming } from "../../wire/protocol.ts";
import { appendToSpool, PROBE_SESSION } from "../../wire/spool.ts";
import { hookEventsOf } from "../plugins/contexts.ts";
import type { HookEvent } from "../plugins/events.ts";
import type { HookRun } from "../plugins/executor.ts";
import { HandOver } from "../warm-judge/hand-over.ts";

export const BUILT_IN = "built-in";

const CALL_EVENTS: HookEvent[] = ["PreCommand", "PreRead", "PreWrite", "PreAgentSpawn"];

/** The gate's own steps, as `hooks list` shows them: before every rewrite and plugin, or after. */
export const BUILT_IN_STEPS = {
  blocks: { place: "first", events: ["PreToolUse"] },
  policy: { place: "last", events: CALL_EVENTS },
  approval: { place: "last", events: CALL_EVENTS },
  record: {
    place: "first",
    events: ["PostToolUse", "SessionStart", "SessionEnd", "PostAgentSpawn", "PreAgentTerminate"],
  },
  briefing: { place: "first", events: ["SessionStart"] },
  "clear-up": { place: "first", events: ["SessionEnd"] },
} satisfies Record<string, { place: "first" | "last"; events: HookEvent[] }>;

/** Times the steps that one event passes through, for its record and for `hooks stats`. */
export class Trail {
  readonly #runs: HookRun[] = [];

  constructor(
    private readonly event: AgentEvent,
    private readonly clock: Clock,
    private readonly mask: Mask,
  ) {}

  /** Runs a built-in step, and gives its result. */
  async run<Result extends Pick<HookAnswer, "decision"> | undefined>(
    name: keyof typeof BUILT_IN_STEPS,
    step: () => Result | Promise<Result>,
  ): Promise<Result> {
    const isLast = BUILT_IN_STEPS[name].place === "last";
    const event = hookEventsOf(this.event).at(isLast ? -1 : 0) ?? "PreToolUse";
    const started = this.clock.elapsed();
    const note = (ending: Pick<HookRun, "result" | "error">) =>
      this.#runs.push({ name, source: BUILT_IN, event, durationMs: this.clock.elapsed() - started, ...ending });
    try {
      const result = await step();
      note({
        result: { success: true, abort: result?.decision === "deny", ask: isLast && result?.decision === "ask" },
      });
      return result;
    } catch (error) {
      // The cold hook will run every step again, and time it.
      if (error instanceof HandOver) this.#runs.length = 0;
      else note({ error: messageOf(error) });
      throw error;
    }
  }

  /** Adds the runs of rewrites and plugins. */
  add(runs: HookRun[]): void {
    this.#runs.push(...runs);
  }

  rewriters(): string[] {
    return this.#runs.filter(({ result }) => result?.updatedInput).map(({ name }) => name);
  }

  /** The runs followed one another, and the last has just ended. */
  steps(): TrailStep[] {
    const now = this.clock.now();
    return this.#runs.map(({ name, durationMs, result, error }, index) => ({
      at: this.#runs.slice(index).reduce((time, run) => time - run.durationMs, now),
      kind: error === undefined ? "decision" : "error",
      name,
      durationMs,
      ok: error === undefined,
      detail: error === undefined ? describeEffect(result) : this.mask.text(error),
    }));
  }

  addToStats(home: Home): void {
    if (this.event.session === PROBE_SESSION || this.#runs.length === 0) return;
    const runs = this.#runs.map(({ name, source, event, durationMs, error }): HookTiming => {
      return [name, source, event, +durationMs.toFixed(2), error !== undefined];
    });
    // Timings are worth neither a wait nor a warning.
    attempt(() => appendToSpool(home, { type: "timings", id: newId(), runs }));
  }
}

function describeEffect(result: HookRun["result"]): string {
  if (result?.abort) return "blocks";
  if (result?.ask) return "asks";
  return result?.updatedInput ? "rewrites" : "passes";
}
