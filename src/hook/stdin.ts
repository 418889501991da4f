import { readSync } from "node:fs";
import { UserError } from "../base/errors.ts";

const FIRST_READ_BYTES = 64 * 1024;
/** Far above the command limit, because file tools carry whole files. */
export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
const INPUT_TIMEOUT_MS = 5000;

/** The JSON on stdin. Nearly always one read has it all, which spares loading Node's streams. */
export async function readPayload(): Promise<unknown> {
  const first = Buffer.allocUnsafe(FIRST_READ_BYTES);
  let length = 0;
  try {
    length = readSync(0, first);
    return parsePayload(first.subarray(0, length));
  } catch {
    return parsePayload(await readRest(first.subarray(0, length)));
  }
}

async function readRest(start: Buffer): Promise<Buffer> {
  const chunks = [start];
  let size = start.length;
  const late = () =>
    process.stdin.destroy(new UserError("The hook's input did not end. Send one JSON payload on stdin."));
  const timer = setTimeout(late, INPUT_TIMEOUT_MS);
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_PAYLOAD_BYTES)
      throw new UserError("The hook's input is too large: the limit is 32 MB. Split the call.");
    chunks.push(chunk);
  }
  clearTimeout(timer);
  return Buffer.concat(chunks);
}

export function parsePayload(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message would quote the input, secrets and all.
    throw new UserError(
      `The hook's input is ${bytes.length > 0 ? "not valid JSON" : "empty"}. It takes the agent's payload on stdin.`,
    );
  }
}
