// The real Approvals, with hooks, an owner, a clock and storage that a history drives.
import { setImmediate as settle } from "node:timers/promises";
import { createClock } from "../../../../src/base/clock.ts";
import { createAdmission } from "../../../../src/service/approvals/admission.ts";
import { Approvals } from "../../../../src/service/approvals/approvals.ts";
import { Channels } from "../../../../src/service/approvals/channels.ts";
import { RequestRecords } from "../../../../src/service/approvals/request-records.ts";
import { Grants } from "../../../../src/service/grants/grants.ts";
import { decisionOn } from "../../../../src/wire/decision.ts";
import { askRequest } from "../../../../src/wire/request.ts";
import { askRequestFor } from "../../../support/requests.ts";
import { faultyStorage } from "./faulty-storage.ts";

const MACHINE = "laptop";
const WAIT_MS = 120_000;
const options = [{ label: "a" }, { label: "b" }];

export const SUBJECTS = {
  command: {},
  edit: { files: [{ path: "a", diff: "+a", added: 1, removed: 0 }], sessionRule: "edits" },
  tool: { arguments: [{ name: "url", value: "a" }] },
  question: { questions: [false, true].map((multiSelect) => ({ text: "Which?", options, multiSelect })) },
  plan: { plan: "Do it." },
};

export async function createWorld(kinds: string[]) {
  const storage = faultyStorage();
  const time = { wall: 1e12, monotonic: 0 };
  const hooks = kinds.map((kind, index) => ({
    ask: askRequest.parse(askRequestFor(`frob ${index}`, { kind, ...SUBJECTS[kind], waitMs: WAIT_MS })),
    /** `heard`: it has an approval that it is yet to confirm. */
    state: "unsent" as "unsent" | "waiting" | "heard" | "ran" | "blocked" | "dead",
    sentConfirmation: false,
    leave: undefined as (() => void) | undefined,
    /** Every ending that its card has shown. */
    shown: new Set<string>(),
    /** The owner's yeses that were not reported as refused. */
    yeses: 0,
    /** Its ending could not be put on record at once, so the hook's own, or a later service's, may have come first. */
    endedOffRecord: false,
  }));
  let spool: object[] = [];

  async function startService() {
    const { store, log, connection } = storage.connect();
    const clock = createClock(
      () => time.wall,
      () => time.monotonic,
    );
    const report = () => {};
    const channels = new Channels(report);
    channels.add({
      attended: () => false,
      deliver: async () => {},
      async update({ id, settlement }) {
        if (settlement && connection.alive) hookOf(id).shown.add(settlement.outcome);
      },
    });
    const records = await RequestRecords.open(store, { ...log, append: (event) => watched(event, log) }, clock);
    const grants = await Grants.open(store, log, report);
    const never = () => false;
    const admit = createAdmission({
      grants,
      records,
      channels,
      asksPerMinute: 99,
      isPaused: never,
      isStopped: never,
      isOwnerAway: never,
    });
    const approvals = new Approvals({ records, grants, channels, admit, clock, report });
    await approvals.resume();
    return { approvals, connection };
  }

  const hookOf = (id: string) => hooks.find(({ ask }) => ask.id === id);
  function watched(event, log) {
    hookOf(event.id).endedOffRecord ||= storage.faults.logFails;
    return log.append(event);
  }
  const isWaiting = (hook) => ["unsent", "waiting", "heard"].includes(hook.state);
  function disconnect(hook) {
    hook.leave?.();
    hook.leave = undefined;
  }
  function drainSpool() {
    for (const event of spool) storage.record(event);
    spool = [];
  }
  let service = await startService();

  /** None waits for its result, so that those in a row race. */
  const steps = {
    connect(hook) {
      const { approvals, connection } = service;
      const join = (request) => {
        if (!connection.alive || !isWaiting(hook) || hook.leave) return;
        hook.state = "waiting";
        const hear = () => {
          if (!connection.alive || hook.state !== "waiting") return;
          hook.state = request.settlement ? (request.settlement.outcome === "approved" ? "ran" : "blocked") : "heard";
          queueMicrotask(() => disconnect(hook));
        };
        hook.leave = approvals.join(request, hear, 1000);
      };
      if (isWaiting(hook)) approvals.submit(hook.ask, { machine: MACHINE, holdMs: 0 }).then(join, () => {});
    },
    confirm(hook) {
      if (hook.state !== "heard") return;
      hook.sentConfirmation = true;
      const { approvals, connection } = service;
      const act = (holds: boolean) => {
        if (connection.alive && hook.state === "heard") hook.state = holds ? "ran" : "waiting";
      };
      approvals.confirm(hook.ask.id, MACHINE).then(act, () => act(false));
    },
    disconnect,
    killHook(hook) {
      if (isWaiting(hook)) hook.state = "dead";
      disconnect(hook);
    },
    /** A hook gives up only on a service that it cannot reach, so not while it confirms. */
    giveUp(hook) {
      if (hook.state !== "waiting" || hook.sentConfirmation) return;
      hook.state = "blocked";
      disconnect(hook);
      spool.push(decisionOn(hook.ask, { outcome: "unreachable", at: time.wall, waitedMs: 0 }));
    },
    answer(hook, answer) {
      const isYes = answer.choice !== "deny";
      // An answer that a kill cut off was never reported as refused.
      hook.yeses += Number(isYes);
      // Words are for the question that the card shows.
      const question = service.approvals.pending().find(({ id }) => id === hook.ask.id)?.progress?.answers.length;
      void service.approvals.answer(hook.ask.id, { question, ...answer, by: "Owner" }).then(({ accepted }) => {
        hook.yeses -= Number(isYes && !accepted);
      });
    },
    stop: () => void service.approvals.endAll(() => true, { outcome: "denied", by: "Owner" }),
    async restart() {
      service.connection.alive = false;
      for (const hook of hooks) {
        hook.leave = undefined;
        if (hook.state === "heard") hook.state = "waiting";
      }
      drainSpool();
      service = await startService();
    },
    drainSpool,
    landLate: () => storage.landLate(),
    store: (_, mode) => Object.assign(storage.faults, { store: mode }),
    log: (_, logFails) => Object.assign(storage.faults, { logFails }),
    pass(_, ms: number) {
      time.monotonic += ms;
      steps.setClock(_, ms);
    },
    /** Forwards, it is also what a sleep looks like. */
    setClock(_, byMs: number) {
      time.wall += byMs;
      service.approvals.sweep();
      service.approvals.retryClosing();
    },
    settle,
  };

  /** The faults pass, live hooks come back, and every deadline goes by. */
  async function finish() {
    Object.assign(storage.faults, { store: "works", logFails: false });
    for (const pause of [0, 0, WAIT_MS + 10_000, 0]) {
      for (const step of [steps.connect, steps.confirm]) {
        for (const hook of hooks) step(hook);
        await settle();
      }
      steps.pass(undefined, pause);
      await settle();
    }
    // A write that lands after all that must change nothing either.
    storage.landLate();
    await steps.restart();
    steps.pass(undefined, WAIT_MS + 10_000);
    await settle();
    return { pending: service.approvals.pending() };
  }

  return { hooks, steps, finish, events: storage.events };
}
