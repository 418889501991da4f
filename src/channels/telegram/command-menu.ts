import type { Command } from "../../service/commands/command.ts";
import { line, link, textView } from "../../service/view/blocks.ts";

const GREETING = "👋 This is tapgate. Whatever your coding agents wait for arrives here.";
const HOW_TO_ANSWER =
  'Answer a card with its buttons, or reply "yes", "no" or "no, and your reason". Reply to a session\'s message to tell that agent what to do next.';

/** For somebody who is no approver. It tells them nothing about the owner. */
export const STRANGERS_GREETING = textView("This tapgate bot answers only to the people it was paired with.");

export function withHelp(commands: Command[]): Command[] {
  const help: Command = {
    name: "help",
    description: "What you can say here",
    async run() {
      const lines = all.map(({ name, usage, description }) => {
        return line(link(`/${name}`), `${usage ? ` ${usage}` : ""} — ${description}`);
      });
      const closing = "The slash is optional in a private chat.";
      return { blocks: [line(GREETING), line(HOW_TO_ANSWER), line(), ...lines, line(), line(closing)] };
    },
  };
  const all = [...commands, help];
  return all;
}

/** `/stats@our_bot 7d` becomes `/stats 7d`. Undefined where it is addressed to another bot. */
export function withoutAddressee(text: string, botName: string): string | undefined {
  const [addressed, command = "", addressee] = /^(\/\w+)@(\w+)/.exec(text) ?? [];
  if (!addressed) return text;
  return addressee?.toLowerCase() === botName.toLowerCase() ? command + text.slice(addressed.length) : undefined;
}

/** Takes `/stats 7d`, `Stats 7d` and `Stop!`. A sentence that only begins with a command's name is none. */
export function findCommand(commands: Command[], text: string) {
  const [, slash, word = "", argument = ""] = /^(\/)?(\w+)(?:[.!]|\s+(.*))?$/s.exec(text) ?? [];
  const wanted = slash && word === "start" ? "help" : word.toLowerCase();
  const command = commands.find(({ name }) => name === wanted);
  return command && (slash || command.usage || !argument) ? { command, argument } : undefined;
}
