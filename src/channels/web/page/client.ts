export type Client = ReturnType<typeof createClient>;

export function createClient(token: string, onSignedOut: () => void) {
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
