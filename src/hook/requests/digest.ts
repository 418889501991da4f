import { createHmac, randomBytes } from "node:crypto";
import { existsSync, linkSync, rmSync } from "node:fs";
import type { CallEvent } from "../../agents/agent.ts";
import { folderOf, textOf } from "../../agents/tool-text.ts";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { codeOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { readRegularFile } from "../../base/regular-file.ts";

/** Tells identical calls apart from ones that only look alike once masked. The key stops guessing at a masked secret. */
export function callDigest(home: Home, call: CallEvent): string {
  const fields = [call.tool.kind, textOf(call.tool), folderOf(call), call.session];
  if ("unsandboxed" in call.tool && call.tool.unsandboxed) fields.push("unsandboxed");
  return keyedDigest(home, fields);
}

export function keyedDigest(home: Home, fields: unknown[]): string {
  return createHmac("sha256", digestKey(home)).update(JSON.stringify(fields)).digest("base64url");
}

function digestKey(home: Home): Buffer {
  const fresh = randomBytes(32);
  const draft = `${home.digestKey}.${newId()}`;
  try {
    if (!existsSync(home.digestKey)) {
      // A link fails where the name is taken, so hooks that race all end up with the first one's key.
      writePrivateFile(draft, fresh);
      linkSync(draft, home.digestKey);
    }
  } catch (error) {
    // In a home that cannot be written, a key of the moment loses only late approval.
    if (codeOf(error) !== "EEXIST") return fresh;
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
  return readRegularFile(home.digestKey);
}
