// A diff is made later, by a process that has neither the agent's environment nor the `.env` files as they were.
// So the hook leaves a salted hash of each secret value, as the name of an empty file.
import { join } from "node:path";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { removeOlder } from "../base/old-files.ts";
import { SHORTEST_VALUE } from "../policy/secrets/known-values.ts";
import { namesIn } from "./checkpoints.ts";
import { LIMITS } from "./limits.ts";

const folderOf = (home: Home) => join(home.undo, "secret-hashes");
/** A call that is let through must not pay for loading this. */
const crypto = () => process.getBuiltinModule("node:crypto");
const hashOf = (value: string, salt: string) => crypto().createHmac("sha256", salt).update(value).digest("hex");

export function keepSecretHashes(home: Home, values: string[]): void {
  const kept = hashesIn(home);
  for (const value of values) {
    const tag = tagAt(value, 0);
    const salt = kept.get(tag)?.find((each) => hashOf(value, each.salt) === each.hash)?.salt ?? crypto().randomUUID();
    // Writing it again keeps it for longer.
    writePrivateFile(join(folderOf(home), [tag, value.length, salt, hashOf(value, salt)].join(".")), "");
  }
  removeOlder(folderOf(home), { test: () => true }, Date.now() - 2 * LIMITS.keptMs);
}

/** Gives the kept values that stand in a text, in one pass over it. */
export function hashedSecrets(home: Home): (text: string) => string[] {
  const kept = hashesIn(home);
  return (text) => {
    const found = new Set<string>();
    const tried = new Set<string>();
    for (let at = 0; at + SHORTEST_VALUE <= text.length; at++) {
      for (const { length, salt, hash } of kept.get(tagAt(text, at)) ?? []) {
        const value = text.slice(at, at + length);
        if (!tried.has(salt + value) && hashOf(value, salt) === hash) found.add(value);
        tried.add(salt + value);
      }
    }
    return [...found];
  };
}

/** Sixteen bits of a value's start: enough to pass over most places, and too few to give it away. */
function tagAt(text: string, start: number): number {
  let tag = 0;
  for (let at = start; at < start + SHORTEST_VALUE; at++) tag = Math.imul(tag ^ text.charCodeAt(at), 0x9e3779b1);
  return tag >>> 16;
}

function hashesIn(home: Home) {
  const byTag = new Map<number, { length: number; salt: string; hash: string }[]>();
  for (const name of namesIn(folderOf(home))) {
    const [tag, length, salt = "", hash = ""] = name.split(".");
    byTag.set(Number(tag), [...(byTag.get(Number(tag)) ?? []), { length: Number(length), salt, hash }]);
  }
  return byTag;
}
