import { messageOf } from "../../../base/errors.ts";

const MESSAGE_MS = 6000;

interface State {
  token?: string;
  /** Set while there is no token, once the page has looked for one. */
  whySignedOut?: string;
  /** Why the latest poll failed. */
  offline?: string;
  /** How many requests are pending, where that is known. */
  waiting?: number;
  /** The id of the card under the mouse. */
  aimedAt?: string;
  /** When the service last took an answer, and when a request last ended. Each has the page look again at once. */
  answeredAt?: number;
  endedAt?: number;
  message?: string;
}

/** What more than one part of the page is drawn from. */
export const state: State = {};

export function update(change: State = {}): void {
  Object.assign(state, change);
  dispatchEvent(new Event("statechange"));
}

export function showMessage(cause: unknown): void {
  const message = messageOf(cause);
  update({ message });
  setTimeout(() => state.message === message && update({ message: undefined }), MESSAGE_MS);
}
