import { createHash, randomBytes } from "node:crypto";
import * as z from "zod/mini";
import type { Home } from "../base/config/home.ts";
import { identityOf } from "../base/config/identity.ts";
import { UserError } from "../base/errors.ts";
import { readAll, type Store } from "../store/collection.ts";

const NAME = /^[A-Za-z\d][\w.-]{0,39}$/;

const machine = z.object({ name: z.string(), addedAt: z.number() });

export type Machines = Awaited<ReturnType<typeof openMachines>>;

/** The machines that may use this service, keyed by the hash of their token. Nothing is cached: the CLI changes them. */
export async function openMachines(home: Home, store: Store) {
  const records = await store.collection("machines", machine);
  const hashOf = (token: string) => createHash("sha256").update(token).digest("hex");
  const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const all = async () => [...(await readAll(records))].sort(([, a], [, b]) => a.addedAt - b.addedAt);

  return {
    list: async () => (await all()).map(([, each]) => each),
    identify: async (token: string) => (await records.get(hashOf(token)))?.name,

    /** Returns the token, which is not kept. */
    async add(name: string): Promise<string> {
      if (!NAME.test(name)) throw new UserError("Name a machine with up to 40 letters, digits, dots and dashes.");
      const own = identityOf(home);
      if ([own.name, ...own.formerNames].some((each) => same(each, name))) {
        throw new UserError(`${name} is this machine's own name, or once was. Choose another.`);
      }
      if ((await all()).some(([, each]) => same(each.name, name))) {
        throw new UserError(
          `There is a machine called ${name}. For a new token, run \`tapgate machine remove ${name}\` first.`,
        );
      }
      const token = `tapgate_${randomBytes(32).toString("hex")}`;
      await records.set(hashOf(token), { name, addedAt: Date.now() });
      return token;
    },

    async remove(name: string): Promise<void> {
      const matching = (await all()).filter(([, each]) => same(each.name, name));
      if (matching.length === 0) throw new UserError(`No machine is called ${name}. See \`tapgate machine list\`.`);
      for (const [hash] of matching) await records.delete(hash);
    },
  };
}
