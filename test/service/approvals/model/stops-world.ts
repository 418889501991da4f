// The real chat handler, commands and supervisor, with two machines, an owner and storage that a history drives.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { vi } from "vitest";
import { systemClock as clock } from "../../../../src/base/clock.ts";
import { defaultConfig as config } from "../../../../src/base/config/config.ts";
import { locateHome } from "../../../../src/base/config/home.ts";
import { newId } from "../../../../src/base/ids.ts";
import { Cards } from "../../../../src/channels/telegram/cards.ts";
import { sendReply } from "../../../../src/channels/telegram/conversation.ts";
import { openMemory } from "../../../../src/channels/telegram/memory.ts";
import { onMessage } from "../../../../src/channels/telegram/on-message.ts";
import { Approvals } from "../../../../src/service/approvals/approvals.ts";
import { Channels } from "../../../../src/service/approvals/channels.ts";
import { RequestRecords } from "../../../../src/service/approvals/request-records.ts";
import { sessionCommands } from "../../../../src/service/commands/sessions.ts";
import { Grants } from "../../../../src/service/grants/grants.ts";
import { Sessions } from "../../../../src/service/sessions/sessions.ts";
import { StopList } from "../../../../src/service/sessions/stops.ts";
import { Supervisor } from "../../../../src/service/sessions/supervisor.ts";
import { textView } from "../../../../src/service/view/blocks.ts";
import { carryOut } from "../../../../src/wire/courier/courier.ts";
import { readStops, stopOn } from "../../../../src/wire/courier/stops.ts";
import { askRequest } from "../../../../src/wire/request.ts";
import { writeNote } from "../../../../src/wire/session-folder.ts";
import { askRequestFor } from "../../../support/requests.ts";
import { faultyStorage } from "./faulty-storage.ts";
import { SUBJECTS } from "./world.ts";

const CHAT = { id: 1, type: "private" };
const LOCAL = "laptop";
export const JOINED = "server";
export const SESSIONS = [LOCAL, JOINED, JOINED].map((machine, index) => ({ machine, session: `s${index}` }));

/** It needs fake timers, and uses up `folder`. */
export async function createStopsWorld(folder: string) {
  rmSync(folder, { recursive: true, force: true });
  const homes = { [LOCAL]: locateHome(join(folder, LOCAL)), [JOINED]: locateHome(join(folder, JOINED)) };
  const storage = faultyStorage();
  const link = { isCut: false };
  /** All that the bot has sent. */
  const sent = [];
  let ticks = 0;

  async function send(content) {
    const { text } = typeof content === "function" ? content() : content;
    sent.push({ message_id: ++ticks, date: 0, chat: CHAT, text });
    return sent.at(-1);
  }

  async function startService() {
    const { store, log, connection } = storage.connect();
    const report = () => {};
    const channels = new Channels(report);
    const records = await RequestRecords.open(store, log, clock);
    const grants = await Grants.open(store, report);
    const approvals = new Approvals({ records, grants, channels, admit: async () => undefined, clock, report });
    const sessions = await Sessions.open(store, { channels, clock, config, report });
    const stops = await StopList.open(store, LOCAL, await readStops(homes[LOCAL]));
    const core = { approvals, sessions, stops, channels, config, report, recordNotice: report };
    const supervisor = new Supervisor({
      ...core,
      home: homes[LOCAL],
      localMachine: LOCAL,
      machines: { list: async () => [{ name: JOINED }] },
      catchUp: async () => {},
    });
    const { commands } = sessionCommands({ ...core, supervisor, switches: { setPaused: async () => {} } });
    const memory = await openMemory(store, { token: "1:a", chatId: CHAT.id }, report);
    const chat = { id: CHAT.id, inFlight: Promise.resolve(), send };
    const cards = new Cards(chat, approvals, memory, report);
    await approvals.resume();
    await supervisor.couriers.spreadStops();
    return { ...core, supervisor, commands, memory, chat, cards, connection, isApprover: () => true };
  }
  let service = await startService();

  async function runCourier(replies = []) {
    const report = { live: [], stops: await readStops(homes[JOINED]), replies };
    const orders = await service.supervisor.couriers.exchange(JOINED, report, new AbortController().signal);
    const delivered = { state: "done", result: "delivered" };
    const carry = async ({ id, order }) => ({
      id,
      reply: order.type === "message" ? delivered : await carryOut(homes[JOINED], order),
    });
    if (orders.length > 0) await runCourier(await Promise.all(orders.map(carry)));
  }

  function report(ref, event: string, at = ++ticks) {
    const origin = { agent: "claude", session: ref.session, project: "/project" };
    return service.supervisor.take({ type: "session", id: newId(), ...origin, at, event, headless: true }, ref.machine);
  }
  for (const ref of SESSIONS) await report(ref, "started");

  return {
    sent,
    link,
    faults: storage.faults,
    isHalted: async (ref) => (await stopOn(homes[ref.machine], ref.session)) !== undefined,

    /** Has the bot send something about a session, or about none. Undefined where a card could not be stored. */
    async post(kind: string, ref) {
      if (kind === "notice" || kind === "other") {
        await sendReply(service, { ...textView(kind), about: kind === "notice" ? ref : undefined }, {});
        return sent.at(-1);
      }
      const ask = askRequest.parse(askRequestFor("frob", { kind, ...SUBJECTS[kind], session: ref.session }));
      const request = await service.approvals.submit(ask, { ...ref, holdMs: 600_000 }).catch(() => undefined);
      if (!request) return undefined;
      await service.cards.deliver(request);
      return sent.findLast(({ message_id }) => message_id === request.receipts.telegram[0].messageId);
    },

    /** Resolves once the message is taken, which may be long before it is answered. */
    async say(text: string, reply_to_message?: object) {
      const message = {
        message_id: ++ticks,
        date: 0,
        chat: CHAT,
        from: { first_name: "Owner" },
        text,
        reply_to_message,
      };
      await onMessage(service, message, { username: "bot" });
    },

    /** The agent's process ends, and a script continues its session in another. */
    async continueSession(ref) {
      const endedAt = ++ticks;
      writeNote(homes[ref.machine], { session: ref.session, state: "idle", endedAt });
      await report(ref, "ended", endedAt);
      await report(ref, "started");
    },

    async restart() {
      service.connection.alive = false;
      service = await startService();
    },

    /** Everything that is under way ends, or runs out of time. */
    async settle() {
      do {
        await nextTurn();
        if (!link.isCut) await runCourier();
        await vi.advanceTimersByTimeAsync(link.isCut ? 30_000 : 1000);
      } while (vi.getTimerCount() > 0);
      if (!link.isCut) await runCourier();
    },
  };
}
