import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { KeyedMutex } from "../../base/keyed-mutex.ts";
import type { AskRequest } from "../../wire/request.ts";
import type { Grants } from "../grants/grants.ts";
import type { Admission } from "./admission.ts";
import { type Answer, type AnswerResult, type Inbox, masked } from "./answer.ts";
import { type AnswerEffect, effectOf } from "./answer-effect.ts";
import type { Channels } from "./channels.ts";
import { OpenRequest } from "./open-request.ts";
import {
  type ApprovalRequest,
  isPending,
  isRefusedByAgent,
  type Resolution,
  type Settlement,
  takesLateApproval,
} from "./request.ts";
import { isUnchanged, type RequestRecords, retryKey } from "./request-records.ts";
import { describeAnswered, describeLateApproval, describeState } from "./wording.ts";

/** How long whoever answered is kept waiting for word that the agent heard. */
const CONFIRMATION_WAIT_MS = 3000;
const UNKNOWN = "This request is no longer known. Nothing changed.";
const HAS_NEWER_CARD = 'It may do something else by now, so nothing changed. Its new card is under "pending".';

interface ApprovalsDependencies {
  records: RequestRecords;
  grants: Grants;
  channels: Channels;
  admit: Admission;
  /** Called for whatever a person does to a request, on any channel. */
  onAnswer?(): void;
  clock: Clock;
  report(error: unknown): void;
}

/** What the service adds to a new request. `holdMs` keeps it from the channels for that long. */
export interface Placement {
  machine: string;
  task?: string;
  atDesk?: boolean;
  holdMs: number;
}

const refused = (why: string): AnswerResult => ({ accepted: false, why });

/** The life of each request: pending, then exactly one settlement. */
export class Approvals implements Inbox {
  readonly #open = new Map<string, OpenRequest>();
  readonly #requests = new KeyedMutex();
  /** One of each kind at a time: the limits then see every request, and no burst of writes gets ahead of an answer. */
  readonly #chores = new KeyedMutex();
  /** Requests that have ended, but are not yet on record, shown as ended and closed in the store. */
  readonly #unfinished = new Set<OpenRequest>();

  constructor(private readonly deps: ApprovalsDependencies) {}

  /** Takes up what an earlier service left open. */
  async resume(): Promise<void> {
    for (const request of await this.deps.records.leftOpen()) {
      const entry = this.#track(request);
      if (request.settlement) this.#finish(entry);
    }
  }

  pending(): ApprovalRequest[] {
    return [...this.#open.values()].map(({ request }) => request).filter(isPending);
  }

  async find(id: string): Promise<ApprovalRequest | undefined> {
    return this.#open.get(id)?.request ?? (await this.deps.records.findClosed(id));
  }

  /** Stores a new request, or finds the one that a hook rejoins. */
  submit(ask: AskRequest, { holdMs, ...placement }: Placement): Promise<ApprovalRequest> {
    return this.#requests.run(ask.id, async () => {
      const known = await this.find(ask.id);
      if (known) {
        const isSame = known.machine === placement.machine && known.digest === ask.digest;
        if (!isSame) throw new UserError("That request id belongs to another command.");
        this.#open.get(ask.id)?.expireWithin(ask.waitMs);
        return known;
      }
      const createdAt = this.deps.clock.now();
      const times = { createdAt, showAt: createdAt + holdMs, expiresAt: createdAt + ask.waitMs };
      const request: ApprovalRequest = { ...ask, ...placement, ...times, reminded: false, receipts: {} };
      const entry = await this.#chores.run("admit", () => this.#admit(request));
      if (isRefusedByAgent(request)) void this.deps.channels.deliver(request);
      if (request.settlement) await this.#announce(entry);
      // The hook hears first that it is stored. Otherwise a crash could leave a card whose hook does not rejoin.
      else setImmediate(() => this.#advance(entry, this.deps.channels.attended()));
      return request;
    });
  }

  /** Calls `waiter` once there is an approval or a settlement. With no hook for `graceMs`, the agent counts as gone. */
  join({ id }: ApprovalRequest, waiter: () => void, graceMs: number): () => void {
    const leave = this.#open.get(id)?.join(waiter, graceMs);
    if (!leave) waiter();
    return leave ?? (() => {});
  }

  answer(id: string, { by, ...answer }: Answer & { by: string }): Promise<AnswerResult> {
    return this.#take(id, async (request) => {
      const entry = this.#open.get(id);
      if (entry) await this.#endIfDue(entry, true);
      if (!isPending(request)) return refused(`Already settled, so nothing changed. ${describeState(request)}`);
      if (!entry) return refused(UNKNOWN);

      const effect = effectOf(request, masked(answer));
      if (effect.effect === "none") return refused(effect.why);
      await this.#apply(entry, effect, by);
      const heard = request.approval && Promise.race([entry.settled, sleep(CONFIRMATION_WAIT_MS, 0, { ref: false })]);
      return { accepted: true, request, message: Promise.resolve(heard).then(() => describeAnswered(request)) };
    });
  }

  /** The hook has heard the approval, and acts on it if this is true. Throws where that cannot be stored. */
  confirm(id: string, machine: string): Promise<boolean> {
    return this.#requests.run(id, async () => {
      const request = await this.find(id);
      const entry = this.#open.get(id);
      if (request?.machine !== machine) return false;
      if (entry && request.approval && !request.settlement) {
        await this.deps.records.save({ ...request, settlement: request.approval });
        request.settlement = request.approval;
        await this.#announce(entry);
      }
      return request.settlement?.outcome === "approved";
    });
  }

  /** Lets one retry of an expired request through: the one that already waits, or else the next. */
  approveLate(id: string, by: string): Promise<AnswerResult> {
    return this.#take(id, async (request) => {
      const { records, channels, report } = this.deps;
      if (!takesLateApproval(request)) {
        return refused("Only an expired request can be approved late.");
      }
      if (request.lateApprovalBy)
        return refused(`${request.lateApprovalBy} already allowed one retry. Nothing changed.`);
      const retry = this.pending().find((each) => retryKey(each) === retryKey(request));
      if (retry && !isUnchanged(request, retry)) return refused(HAS_NEWER_CARD);
      await this.#save(request);
      // Marked first: a crash in between loses the approval rather than allowing a second one.
      request.lateApprovalBy = by;
      await this.#save(request).catch(report);
      void channels.update(request);
      if (retry) return this.answer(retry.id, { choice: "approve", by });
      await records.allowRetry(request, by).catch(report);
      return { accepted: true, request, message: Promise.resolve(describeLateApproval(request)) };
    });
  }

  /** Takes back the grants that a request's answer made. */
  async revokeGrants(id: string, by: string): Promise<AnswerResult> {
    const request = await this.find(id);
    if (!request?.settlement?.granted) return refused('This card is too old for that. Send "rules" to revoke one.');
    for (const grantId of request.settlement.granted.ids) await this.deps.grants.revoke(grantId, by);
    void this.deps.channels.update(request);
    return { accepted: true, request, message: Promise.resolve("The rule is revoked. This one run stays approved.") };
  }

  grantStands({ settlement }: ApprovalRequest): boolean {
    return this.deps.grants.list().some(({ id }) => settlement?.granted?.ids.includes(id));
  }

  /** Ends every request that fits and has not ended, one whose approval the hook has yet to confirm included. */
  async endAll(fits: (request: ApprovalRequest) => boolean, resolution: Resolution): Promise<number> {
    const entries = [...this.#open.values()].filter(({ request }) => !request.settlement && fits(request));
    await Promise.all(entries.map((entry) => this.#requests.run(entry.request.id, () => this.#end(entry, resolution))));
    return entries.length;
  }

  keepReceipt(request: ApprovalRequest, channel: string, receipt: unknown): Promise<void> {
    // The message is out whether or not the store takes this.
    request.receipts[channel] = receipt;
    const entry = this.#open.get(request.id);
    if (entry) entry.undelivered = undefined;
    return this.#requests.run(request.id, () => this.#save(request)).catch(this.deps.report);
  }

  /** Does whatever has become due. Call it a few times a second. */
  sweep(): void {
    const attended = this.deps.channels.attended();
    for (const entry of this.#open.values()) this.#advance(entry, attended);
  }

  /** Tries again to close the requests that the store or the record refused. */
  retryClosing(): void {
    for (const entry of this.#unfinished) this.#close(entry);
    this.#unfinished.clear();
  }

  async #admit(request: ApprovalRequest): Promise<OpenRequest> {
    const { admit, grants, records } = this.deps;
    const resolution = await admit(request, this.pending());
    request.settlement = resolution && { ...resolution, at: request.createdAt, waitedMs: 0 };
    request.grantedParts = grants.coveredParts(request);
    await records.save(request);
    return this.#track(request);
  }

  #track(request: ApprovalRequest): OpenRequest {
    const entry = new OpenRequest(request, this.deps.clock);
    this.#open.set(request.id, entry);
    return entry;
  }

  #advance(entry: OpenRequest, attended: boolean): void {
    const { request } = entry;
    const due = entry.due(attended);
    if (due?.step === "end") {
      void this.#requests.run(request.id, () => this.#endIfDue(entry, attended));
    } else if (due?.step === "show") {
      entry.shown = true;
      void this.deps.channels.deliver(request).then((cause) => {
        entry.undelivered = cause;
      });
    } else if (due?.step === "remind") {
      request.reminded = true;
      void this.deps.channels.remind(request);
    }
  }

  /** Runs a person's change in the request's turn. */
  #take(id: string, change: (request: ApprovalRequest) => Promise<AnswerResult>): Promise<AnswerResult> {
    this.deps.onAnswer?.();
    return this.#requests.run(id, async () => {
      try {
        const request = await this.find(id);
        return request ? await change(request) : refused(UNKNOWN);
      } catch (error) {
        this.deps.report(error);
        return refused(`Your answer could not be stored, so it does not count: ${messageOf(error)}`);
      }
    });
  }

  async #apply(entry: OpenRequest, effect: Exclude<AnswerEffect, { effect: "none" }>, by: string): Promise<void> {
    const { request } = entry;
    const { grants, channels, report } = this.deps;
    if (effect.effect === "deny") return this.#end(entry, { outcome: "denied", by, note: effect.note });

    // A write that fails may still land later. So only this one, which changes nothing, may refuse the answer.
    await this.#save(request);
    if (effect.effect === "progress") {
      request.progress = effect.progress;
      void channels.update(request);
      return this.#save(request).catch(report);
    }
    const { terms = [], scope, narrowed } = effect.grant ?? {};
    const drafts = grants.draft(terms, { ...request, session: scope === "always" ? undefined : request.session }, by);
    const granted = scope && { scope, narrowed, ids: drafts.map(({ id }) => id) };
    request.approval = this.#timed(entry, { outcome: "approved", by, granted, ...effect.details });
    await this.#save(request).catch(report);
    for (const grant of drafts) await grants.add(grant).catch(report);
    entry.wake();
  }

  async #endIfDue(entry: OpenRequest, attended: boolean): Promise<void> {
    const due = entry.due(attended);
    if (due?.step === "end") await this.#end(entry, due.resolution);
  }

  /** For every ending but an approval. They all block, which is safe to act on whether or not it can be stored. */
  async #end(entry: OpenRequest, resolution: Resolution): Promise<void> {
    const { request } = entry;
    const { records, report } = this.deps;
    if (request.settlement) return;
    const settlement = this.#timed(entry, { ...resolution, granted: request.approval?.granted });
    await this.#record(entry, settlement);
    const recorded = await records.recordedRefusal(request.id).catch(report);
    // The hook records its own ending when it gives up on the service, and the first on record counts.
    request.settlement = recorded && recorded.outcome !== settlement.outcome ? recorded : settlement;
    this.#finish(entry);
    void this.#requests.run(request.id, () => this.#save(request)).catch(report);
  }

  #timed(entry: OpenRequest, resolution: Resolution): Settlement {
    return { ...resolution, at: this.deps.clock.now(), waitedMs: entry.waitedMs };
  }

  #save(request: ApprovalRequest): Promise<void> {
    const { records } = this.deps;
    return this.#open.has(request.id) ? records.save(request) : records.close(request);
  }

  /** For a settlement that is stored. It goes on record before the hook hears of it. */
  async #announce(entry: OpenRequest): Promise<void> {
    const { settlement } = entry.request;
    if (settlement) await this.#record(entry, settlement);
    this.#finish(entry);
  }

  async #record(entry: OpenRequest, settlement: Settlement): Promise<void> {
    try {
      await this.deps.records.record(entry.request, settlement);
      entry.recorded = true;
    } catch (error) {
      this.deps.report(error);
    }
  }

  #finish(entry: OpenRequest): void {
    entry.wake();
    void this.deps.channels.update(entry.request).then(() => this.#close(entry));
  }

  #close(entry: OpenRequest): void {
    const { request } = entry;
    const { records, report } = this.deps;
    const close = async () => {
      if (request.settlement && !entry.recorded) await records.record(request, request.settlement);
      await records.close(request);
      this.#open.delete(request.id);
    };
    this.#chores
      .run("close", () => this.#requests.run(request.id, close))
      .catch((error: unknown) => {
        report(error);
        this.#unfinished.add(entry);
      });
  }
}
