import { hostname } from "node:os";
import * as z from "zod/mini";
import { type Home, writePrivateFile } from "./home.ts";
import { readJsonFile } from "./json-file.ts";

const identitySchema = z.strictObject({
  name: z.string().check(z.minLength(1)),
  /** Whatever is stored under one of these belongs to this machine too. */
  formerNames: z._default(z.array(z.string()), []),
});

/** What this machine is called in grants and on record. It is stored, since a Mac's host name follows its network. */
export type Identity = z.output<typeof identitySchema>;

/** Undefined until the service has first started. */
export function storedIdentity(home: Home): Identity | undefined {
  return readJsonFile(home.machine, identitySchema);
}

export function identityOf(home: Home): Identity {
  return storedIdentity(home) ?? { name: hostname(), formerNames: [] };
}

export function storeIdentity(home: Home, identity: Identity): void {
  writePrivateFile(home.machine, `${JSON.stringify(identity, null, 2)}\n`);
}
