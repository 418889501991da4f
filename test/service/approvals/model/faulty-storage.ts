// A store and a log in memory, whose writes can fail, land late, or die with their service.

export type StoreMode = "works" | "loses" | "lands-late";

const never = () => new Promise<never>(() => {});

export function faultyStorage() {
  const values = new Map<string, string>();
  const events = new Map<string, object>();
  const faults = { store: "works" as StoreMode, logFails: false };
  let inFlight: { connection: object; land(): void }[] = [];

  function landLate(fits = (_) => true) {
    for (const write of inFlight.filter(fits)) write.land();
    inFlight = inFlight.filter((write) => !fits(write));
  }

  const record = (event) => void (events.has(event.id) || events.set(event.id, structuredClone(event)));

  /** One service's view. After `kill`, none of its calls has an effect or an answer. */
  function connect() {
    const connection = { alive: true };
    async function call(work) {
      await null;
      if (!connection.alive) return never();
      const result = work();
      await null;
      return connection.alive ? result : never();
    }
    const write = (land: () => void) =>
      call(() => {
        if (faults.store === "lands-late") inFlight.push({ connection, land });
        if (faults.store !== "works") throw new Error("The store does not answer.");
        // One connection's writes keep their order.
        landLate((each) => each.connection === connection);
        land();
      });

    const store = {
      collection: async (name: string, schema) => ({
        get: (key) => call(() => values.get(`${name}:${key}`)).then((json) => json && schema.parse(JSON.parse(json))),
        set(key, value) {
          const json = JSON.stringify(value);
          return write(() => values.set(`${name}:${key}`, json));
        },
        delete: (key) => write(() => values.delete(`${name}:${key}`)),
        async *entries() {
          for (const [key, json] of [...values]) {
            if (key.startsWith(`${name}:`)) yield [key.slice(name.length + 1), schema.parse(JSON.parse(json))];
          }
        },
      }),
    };
    const log = {
      get: (id: string) => call(() => events.get(id)),
      append: (event) =>
        call(() => {
          if (faults.logFails) throw new Error("The disk is full.");
          record(event);
        }),
    };
    return { store, log, connection };
  }

  return { faults, events, record, connect, landLate };
}
