declare const trustedTypes:
  | { createPolicy(name: string, rules: object): { createScriptURL(url: string): string } }
  | undefined;

const KEEPER = "keeper.js";

/** The token that the link's ticket buys, or else the one from before a reload. */
export async function signIn(): Promise<string | undefined> {
  // A browser may load a link that nobody has chosen yet.
  while (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen));
  const ticket = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  const keeper = typeof SharedWorker === "undefined" ? undefined : startKeeper();

  const token = ticket && (await redeem(ticket));
  if (!token) return keeper?.kept;
  keeper?.keep(token);
  return token;
}

async function redeem(ticket: string): Promise<string | undefined> {
  const response = await fetch("api/session", { method: "POST", body: JSON.stringify({ ticket }) });
  return response.ok ? (await response.json()).token : undefined;
}

function startKeeper() {
  const rules = { createScriptURL: () => KEEPER };
  const url =
    typeof trustedTypes === "undefined" ? KEEPER : trustedTypes.createPolicy("keeper", rules).createScriptURL("");
  // Where `extendedLifetime` is unknown, the worker ends with its last page, and a reload signs out.
  const worker = new SharedWorker(url, { extendedLifetime: true } as WorkerOptions);
  const kept = new Promise<string | undefined>((resolve) => {
    worker.port.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(undefined);
  });
  return { kept, keep: (token: string) => worker.port.postMessage(token) };
}
