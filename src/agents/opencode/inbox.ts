import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { attempt } from "../../base/errors.ts";

/** A message that starts so must hold a ticket, which the hook checks. No other is taken from the inbox. */
export const CLAIM = "[tapgate message ";

const line = z.object({
  session_id: z.string(),
  message: z.object({ content: z.string().check(z.startsWith(CLAIM)) }),
});

/** A socket that takes the owner's replies as Claude Code's inbox does. */
export function openInbox(deliver: (session: string, text: string) => void) {
  const folder = mkdtempSync(join(tmpdir(), "tapgate-"));
  const socket = join(folder, "inbox");
  const server = createServer((input) => {
    const lines = createInterface({ input }).on("error", () => {});
    lines.on("line", (text) => {
      const sent = attempt(() => line.parse(JSON.parse(text)));
      if (sent) deliver(sent.session_id, sent.message.content);
    });
  });
  server.on("error", () => {});
  server.listen(socket).unref();
  return {
    socket,
    close() {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
