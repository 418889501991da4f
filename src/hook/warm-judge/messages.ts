// What the judge and scripts/relay.sh say to each other, once each has proved itself.
import type { Socket } from "node:net";
import type { HookOutput } from "../../agents/agent.ts";
import { MAX_PAYLOAD_BYTES } from "../stdin.ts";

/** The payload's limit, with room for the environment. What is cut off here is still too large for the cold hook. */
const MAX_BYTES = 2 * MAX_PAYLOAD_BYTES;
const SECTION_END = "\0\0";

/** All that the cold hook would have been started with. */
export interface RelayedCall {
  cwd: string;
  args: string[];
  /** Each as `NAME=value`. */
  variables: string[];
  payload: Buffer;
}

/** Reads up to `endMark`, since bash cannot close one half of a connection. */
export async function readCall(socket: Socket, endMark: string): Promise<RelayedCall> {
  const chunks: Buffer[] = [];
  let size = 0;
  let tail = "";
  for await (const chunk of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if (size < MAX_BYTES) chunks.push(chunk);
    size += chunk.length;
    tail = (tail + chunk.subarray(-endMark.length).toString("latin1")).slice(-endMark.length);
    if (tail === endMark) return parseCall(Buffer.concat(chunks).subarray(0, -endMark.length));
    // Bash holds back its next piece until this one is acknowledged, which without a reply takes 40 ms.
    socket.write(".");
  }
  throw new Error("The relay went away.");
}

function parseCall(bytes: Buffer): RelayedCall {
  const argsEnd = bytes.indexOf(SECTION_END);
  const variablesEnd = bytes.indexOf(SECTION_END, argsEnd + SECTION_END.length);
  const [cwd = "", ...args] = bytes.toString("utf8", 0, argsEnd).split("\0");
  const variables = bytes.toString("utf8", argsEnd + SECTION_END.length, variablesEnd).split("\0");
  return { cwd, args, variables, payload: bytes.subarray(variablesEnd + SECTION_END.length) };
}

export function answerMessage({ exitCode, stdout, stderr }: HookOutput): string {
  return `|${exitCode}|${forPrintf(stdout)}|${forPrintf(stderr)}\n`;
}

export function handOverMessage({ payload }: RelayedCall): Buffer {
  return Buffer.concat([Buffer.from("|cold\n"), payload]);
}

/** As `printf %b` reads it. Plain ASCII on one line means the same in every locale. */
function forPrintf(text: string): string {
  const bytes = Buffer.from(text).toString("latin1");
  return bytes.replace(/[^ -~]|[\\|]/g, (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
}
