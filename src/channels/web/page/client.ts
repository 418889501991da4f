import type { Credentials } from "../sessions.ts";

const RESUME_KEY = "tapgate-resume";

export type Client = ReturnType<typeof createClient>;

/** Spends the link's ticket, or else the one that this tab left as it reloaded. */
export async function signIn(onSignedOut: () => void): Promise<Client | undefined> {
  // A browser may load a link that nobody has chosen yet.
  while (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen));
  const tickets = [location.hash.slice(1), sessionStorage.getItem(RESUME_KEY)];
  history.replaceState(null, "", location.pathname);
  sessionStorage.removeItem(RESUME_KEY);

  for (const ticket of tickets.filter(Boolean)) {
    const response = await fetch("api/session", { method: "POST", body: JSON.stringify({ ticket }) });
    if (!response.ok) continue;
    const { token, resume }: Credentials = await response.json();
    addEventListener("pagehide", () => sessionStorage.setItem(RESUME_KEY, resume));
    addEventListener("pageshow", () => sessionStorage.removeItem(RESUME_KEY));
    return createClient(token, onSignedOut);
  }
  return undefined;
}

function createClient(token: string, onSignedOut: () => void) {
  async function call(method: string, path: string, body?: object): Promise<Response> {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) });
    if (response.status === 401) onSignedOut();
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
  }

  return {
    call,
    get: async <Value>(path: string): Promise<Value> => (await call("GET", path)).json(),
    /** Hands on each line of JSON until the service ends the stream. */
    async follow<Value>(path: string, onValue: (value: Value) => void): Promise<void> {
      const reader = (await call("GET", path)).body?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        const lines = (unfinished + chunk.value).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines.filter(Boolean)) onValue(JSON.parse(line));
      }
    },
  };
}
