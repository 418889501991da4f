import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { jsonLine } from "../../base/json-line.ts";
import { isLive, readNote } from "../session-folder.ts";
import type { Delivery } from "../sessions.ts";
import type { SentFile } from "./orders.ts";
import { keepSentFile, removeSentFile } from "./sent-files.ts";
import { issueTicket } from "./tickets.ts";

const WRITE_MS = 2000;
const RECEIPT_MS = 3000;
const RECEIPT_POLL_MS = 50;

/** Sends the owner's text to a session on this machine, once. It takes a few seconds at most. */
export async function deliverMessage(home: Home, session: string, text: string, file?: SentFile): Promise<Delivery> {
  if (!loadConfig(home).relay.includes("replies")) return "switched-off";
  const note = readNote(home, session);
  if (!note) return "no-inbox";
  if (note.state === "cleared") return "cleared";
  if (!(await isLive(note))) return "ended";
  if (!note.inbox) return "no-inbox";
  if (!note.inbox.accepts) return "refused";

  const path = file && keepSentFile(home, file);
  const words = path ? `${text}\n\nThis file came with the message. Read it: ${path}`.trim() : text;
  const { content, isRedeemed } = issueTicket(home, session, words);
  // The inbox outlives `/clear`. Claude Code drops a message that names another session than its present one.
  const line = jsonLine({ type: "user", session_id: session, message: { role: "user", content } });
  if (!(await writeTo(note.inbox.socket, line))) {
    if (path) removeSentFile(home, path);
    return "no-inbox";
  }

  // The inbox never answers. The only receipt is the ticket, which the session's hook takes.
  for (let waited = 0; waited < RECEIPT_MS; waited += RECEIPT_POLL_MS) {
    if (isRedeemed()) return "delivered";
    await sleep(RECEIPT_POLL_MS);
  }
  return readNote(home, session)?.state === "working" ? "queued" : "unknown";
}

/** Resolves with whether anything listened. */
function writeTo(path: string, line: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ path, signal: AbortSignal.timeout(WRITE_MS) }, () => {
      socket.end(line);
      resolve(true);
    });
    socket.on("error", () => resolve(false)).resume();
  });
}
