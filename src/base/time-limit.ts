/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Time to connect to each address of a host. Node's 250 ms gives up on a slow IPv4 link and tries a dead IPv6 one. */
export const CONNECT_ATTEMPT_MS = 2500;

/** Rejects where the work has not settled in time. It does not stop the work. */
export function within<T>(timeoutMs: number, work: PromiseLike<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = () => reject(new Error(`it timed out after ${timeoutMs} ms`));
    const timer = setTimeout(late, Math.min(timeoutMs, LONGEST_TIMER_MS));
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
