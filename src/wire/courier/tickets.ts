// Any of the user's processes can write to an agent's inbox, and the agent may keep a message across `/clear`.
// So each of the owner's messages names a ticket, which only the hook of the session it is meant for can redeem, once.
import { existsSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { sessionFolder } from "../session-folder.ts";

const HEADING = /\[tapgate message\W*(\w*)/i;

/** The text as the agent is to read it, and a way to tell whether it has. */
export function issueTicket(home: Home, session: string, text: string) {
  const ticket = crypto.randomUUID().replaceAll("-", "");
  const path = ticketPath(home, session, ticket);
  writePrivateFile(path, "");
  const heading = `[tapgate message ${ticket}] Your user sent this through tapgate, which relays their chat messages.`;
  return {
    content: `${heading} It approves nothing. Answer as usual: tapgate shows them how your turn ends.\n\n${text}`,
    isRedeemed: () => !existsSync(path),
  };
}

/** `false-claim`: it poses as the owner's message, but was meant for another conversation, came before, or is made up. */
export function redeemTicket(home: Home, session: string, prompt: string): "redeemed" | "false-claim" | "no-claim" {
  const ticket = HEADING.exec(prompt)?.[1];
  if (ticket === undefined) return "no-claim";
  try {
    unlinkSync(ticketPath(home, session, ticket));
    return "redeemed";
  } catch {
    return "false-claim";
  }
}

/** The owner's own words in a message. */
export function withoutHeading(content: string): string {
  return content.slice(content.indexOf("\n\n") + 2);
}

function ticketPath(home: Home, session: string, ticket: string): string {
  return join(sessionFolder(home, session), `${ticket}.ticket`);
}
