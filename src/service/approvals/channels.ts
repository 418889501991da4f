import { messageOf } from "../../base/errors.ts";
import type { View } from "../view/blocks.ts";
import type { ApprovalRequest } from "./request.ts";

const NO_CHANNEL = "no Telegram bot is paired and nobody is at the service's terminal; run `tapgate setup`";

/** One agent session, on one machine. */
export interface SessionRef {
  machine: string;
  session: string;
}

/** Something to tell the owner. A reply to one that is `about` a session is meant for that session. */
export interface Notice extends View {
  about?: SessionRef & { project?: string };
  /** It asks something, so a bare "yes" after it may not be meant for an earlier card. */
  isQuestion?: boolean;
  /** For a chat to send in place of blocks that are too long to read there. */
  file?: { name: string; text: string; caption: string };
  /** A command in reply to it is for every session. */
  isAboutAll?: boolean;
  /** It cannot wait behind the cards. */
  urgent?: boolean;
  /** It comes without a sound. An answer to the owner does so anyway, unless this is false. */
  silent?: boolean;
}

/** A place where people answer. It settles requests through the `Inbox`. */
export interface Channel {
  /** True while a person could answer here without being sent anything, as at an open terminal or dashboard. */
  attended(): boolean;
  /** Sends the request to a person. Rejects, with the cause, once the channel gives up. */
  deliver?(request: ApprovalRequest): Promise<void>;
  /** Shows that the request has moved on to its next question, or how it ended. It may be called more than once. */
  update?(request: ApprovalRequest): Promise<void>;
  remind?(request: ApprovalRequest): Promise<void>;
  notify?(notice: Notice): Promise<void>;
}

/** All channels as one. A fault in one is reported and never reaches a decision or another channel. */
export class Channels {
  readonly #channels: Channel[] = [];

  constructor(private readonly report: (error: unknown) => void) {}

  add(channel: Channel): void {
    this.#channels.push(channel);
  }

  attended(): boolean {
    return this.#channels.some((channel) => channel.attended());
  }

  /** Resolves with the cause where no channel could deliver it. */
  async deliver(request: ApprovalRequest): Promise<string | undefined> {
    try {
      await Promise.any(this.#channels.flatMap((channel) => channel.deliver?.(request) ?? []));
      return undefined;
    } catch (error) {
      return (error instanceof AggregateError ? error.errors : [error]).map(messageOf).join("; ") || NO_CHANNEL;
    }
  }

  update(request: ApprovalRequest): Promise<void> {
    return this.#each((channel) => channel.update?.(request));
  }

  remind(request: ApprovalRequest): Promise<void> {
    return this.#each((channel) => channel.remind?.(request));
  }

  notify(notice: Notice): Promise<void> {
    return this.#each((channel) => channel.notify?.(notice));
  }

  async #each(action: (channel: Channel) => Promise<void> | undefined): Promise<void> {
    await Promise.all(this.#channels.map(async (channel) => action(channel)?.catch(this.report)));
  }
}
