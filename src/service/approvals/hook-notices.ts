import { RateLimit } from "../../base/rate-limit.ts";
import { visibleLine } from "../../base/visible.ts";
import type { SessionNotice } from "../../wire/protocol.ts";
import { bold, line } from "../view/blocks.ts";
import { describePlace, describeTask } from "../view/wording.ts";
import type { Inbox } from "./answer.ts";
import type { Channels } from "./channels.ts";

const QUIET_MS = 20_000;
const NOTICES_A_MINUTE = 10;
const MAX_WAITING = 500;

const HEADLINES = {
  waiting: "⏸ An agent waits at its own prompt",
  "settings-change": "🛡 A settings change was stopped",
};

type Located = SessionNotice & { machine: string; task?: string };

/** Passes on what a hook has to tell the owner. One that comes too soon after another is delayed, never dropped. */
export class HookNotices {
  /** The same words from the same session wait as one. */
  readonly #waiting = new Map<string, Located>();
  readonly #perSession = new RateLimit(1, QUIET_MS);
  readonly #perMachine = new RateLimit(NOTICES_A_MINUTE, 60_000);

  constructor(
    private readonly inbox: Inbox,
    private readonly channels: Channels,
  ) {}

  /** False where the prompt that it tells of has a card. */
  add(notice: Located): boolean {
    const { machine, session, kind } = notice;
    const message = visibleLine(notice.message, 600);
    const hasCard = this.inbox
      .pending()
      .some((each) => each.machine === machine && each.session === session && (each.dialog || each.atDesk));
    if (kind === "waiting" && hasCard) return false;
    if (this.#waiting.size < MAX_WAITING)
      this.#waiting.set(JSON.stringify([machine, session, message]), { ...notice, message });
    this.sendDue();
    return true;
  }

  sendDue(): void {
    for (const [key, notice] of this.#waiting) {
      const { machine, session, kind, message, agent } = notice;
      const source = `${machine}/${session}/${kind}`;
      if (!this.#perMachine.hasRoom(machine) || !this.#perSession.admit(source)) continue;
      this.#perMachine.admit(machine);
      this.#waiting.delete(key);
      const blocks = [
        line(bold(HEADLINES[kind])),
        line(message),
        ...(kind === "waiting" ? [line("Answer it at its terminal.")] : []),
        line(`📁 ${describePlace(notice)}`),
        line(`🤖 ${visibleLine(agent, 20)}, ${describeTask(notice)}`),
      ];
      void this.channels.notify({ blocks, about: notice });
    }
  }
}
