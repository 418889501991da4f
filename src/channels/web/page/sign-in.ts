import { messageOf } from "../../../base/errors.ts";
import { newId } from "../../../base/ids.ts";
import { call } from "./client.ts";
import { state, update } from "./state.ts";

declare const trustedTypes:
  | { createPolicy(name: string, rules: object): { createScriptURL(url: string): string } }
  | undefined;

const KEEPER = "keeper.js";

/** It outlasts a reload, and is no secret. */
const tab: string = history.state?.tab ?? newId();
const keeper = typeof SharedWorker === "undefined" ? undefined : startKeeper();

/** Without a link, it takes this tab's token from before a reload, or in a new tab, the browser's newest. */
export async function signIn(): Promise<void> {
  try {
    update({ token: (await tokenFromLink()) ?? (await keeper?.()), whySignedOut: "" });
  } catch (error) {
    update({ token: state.token ?? (await keeper?.()), whySignedOut: messageOf(error) });
  }
}

/** Spends the ticket in the address for a token. Throws where the link is spent, or the service does not answer. */
async function tokenFromLink(): Promise<string | undefined> {
  // A browser may load a link that nobody has chosen yet.
  while (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen));
  const ticket = location.hash.slice(1);
  history.replaceState({ tab }, "", location.pathname);
  if (!ticket) return undefined;
  const { token } = await call<{ token: string }>("POST", "session", { ticket });
  void keeper?.(token);
  return token;
}

function startKeeper() {
  const rules = { createScriptURL: () => KEEPER };
  const url =
    typeof trustedTypes === "undefined" ? KEEPER : trustedTypes.createPolicy("keeper", rules).createScriptURL("");
  // Where `extendedLifetime` is unknown, the worker ends with its last page, and a reload signs out.
  const worker = new SharedWorker(url, { extendedLifetime: true } as WorkerOptions);
  const failed = new Promise<undefined>((resolve) => worker.addEventListener("error", () => resolve(undefined)));
  return (token?: string) => {
    const kept = new Promise<string | undefined>((resolve) => {
      worker.port.onmessage = ({ data }) => resolve(data);
    });
    worker.port.postMessage({ tab, token });
    return Promise.race([kept, failed]);
  };
}
