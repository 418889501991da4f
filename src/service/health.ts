import type { Logger } from "pino";
import { messageOf } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import type { ServiceStatus } from "../wire/protocol.ts";

/** Work that fails is tried again within seconds, so a fault that lasts is reported anew. */
const FAULT_SHOWN_MS = 30_000;

const WORKING: ServiceStatus["telegram"]["state"][] = ["off", "starting", "ok"];

/** Keeps the service's faults, and says truthfully how it is doing. */
export class Health {
  readonly #startedAt = Date.now();
  #fault?: { message: string; at: number };

  constructor(private readonly logger: Logger) {}

  report(error: unknown): void {
    const message = messageOf(error);
    if (!this.#problems().includes(message))
      this.logger.error({ stack: error instanceof Error && error.stack }, message);
    this.#fault = { message, at: Date.now() };
  }

  status(now: Omit<ServiceStatus, "ok" | "startedAt" | "version">): ServiceStatus {
    const problems = [...now.problems, ...this.#problems()];
    return {
      ok: problems.length === 0 && WORKING.includes(now.telegram.state),
      startedAt: this.#startedAt,
      version: VERSION,
      ...now,
      problems,
    };
  }

  #problems(): string[] {
    return this.#fault && Date.now() - this.#fault.at < FAULT_SHOWN_MS ? [this.#fault.message] : [];
  }
}
