// No call stays open, since a browser allows all its tabs only six connections to one host.
import { useLayoutEffect, useState } from "preact/hooks";
import { showMessage, state, update } from "./state.ts";

/** A service that is suspended, or a tunnel that has fallen silent, neither answers nor refuses. */
const PATIENCE_MS = 12_000;
export const RECORD_MS = 10_000;
export const NO_ANSWER = "The service does not answer. Check that it runs, and that any tunnel to it is still open.";

export async function send(method: string, path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const { token } = state;
  const request = { method, headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${path}`, request).catch(unanswered);
  if (response.status === 401 && token && token === state.token && path !== "session") {
    update({ token: undefined, whySignedOut: "The service has restarted, or this sign-in has ended." });
  }
  // A proxy's own error page is not JSON.
  if (!response.ok) throw new Error((await response.json().catch(unanswered)).error);
  return response;
}

export async function call<Value>(method: string, path: string, body?: object, stop?: AbortSignal): Promise<Value> {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(stop ? [stop] : [])]);
  return (await send(method, path, signal, body)).json().catch(unanswered);
}

export function unanswered(): never {
  throw new Error(NO_ANSWER);
}

/** Runs `task` again and again. A change of `inputs` aborts the run in flight, so no outdated answer is shown. */
export function useRepeated(task: (stop: AbortSignal) => Promise<void>, pauseMs: number, inputs: unknown[]): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    async function repeat() {
      if (stop.signal.aborted) return;
      await task(stop.signal).catch((error) => stop.signal.aborted || showMessage(error));
      setTimeout(repeat, pauseMs);
    }
    // The task may update the state, which must wait until this drawing is done.
    queueMicrotask(repeat);
    return () => stop.abort();
  }, inputs);
}

/** What the service has at `path`, kept fresh while the page is in view. Undefined until it has come. */
export function useFetched<Value>(path: string, pauseMs = RECORD_MS): Value | undefined {
  const [got, setGot] = useState<{ path: string; value: Value }>();
  async function refresh(stop: AbortSignal) {
    if (!document.hidden) setGot({ path, value: await call("GET", path, undefined, stop) });
  }
  useRepeated(refresh, pauseMs, [path, document.hidden, state.endedAt]);
  return got?.path === path ? got.value : undefined;
}
