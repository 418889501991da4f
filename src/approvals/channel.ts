import type { ApprovalRequest } from "./request.ts";

/** A place where people answer. It settles requests through the `Inbox`. */
export interface Channel {
  /** True while a person could answer here without being sent anything, as at an open terminal or dashboard. */
  attended(): boolean;
  /** Sends the request to a person. Rejects, with the cause, once the channel gives up. */
  deliver?(request: ApprovalRequest): Promise<void>;
  /** Shows how the request ended. After a restart it may be called again. */
  conclude?(request: ApprovalRequest): Promise<void>;
  remind?(request: ApprovalRequest): Promise<void>;
  notify?(message: string): Promise<void>;
}
