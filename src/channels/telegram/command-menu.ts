import type { Command } from "../../service/commands/command.ts";
import { type Block, line, link, textView, type View } from "../../service/view/blocks.ts";

const GREETING = "👋 Whatever your coding agents wait for arrives here.";
const HOW_TO_ANSWER = 'Answer a card with its buttons, or reply "yes" or "no, and why".';
const HOW_TO_REPLY = "Reply to a session's message with words, a photo or a file.";
/** So that the rest still fit a phone's screen, by name. */
const EXPLAINED_FIRST = ["sessions", "pending", "stop"];

/** For somebody who is no approver. It tells them nothing about the owner. */
export const STRANGERS_GREETING = textView("This tapgate bot answers only to the people it was paired with.");

export function withHelp(commands: Command[]): Command[] {
  const help: Command = {
    name: "help",
    description: "What you can say here",
    usage: "[all]",
    run: async (words) => (words.toLowerCase() === "all" ? wholeHelp(all) : shortHelp(all)),
  };
  const all = [...commands, help];
  return all;
}

function shortHelp(commands: Command[]): View {
  const isExplained = ({ name }: Command) => EXPLAINED_FIRST.includes(name);
  const explained = commands.filter(isExplained).map((command) => explain({ ...command, usage: undefined }));
  const others = commands.filter((each) => !isExplained(each)).map(({ name }) => `/${name}`);
  return {
    blocks: [
      line(GREETING),
      line(HOW_TO_ANSWER),
      line(HOW_TO_REPLY),
      line(),
      ...explained,
      line(link(others.join(" "))),
    ],
    buttons: [[{ label: "What each command does", action: "run", subject: "help all" }]],
  };
}

function wholeHelp(commands: Command[]): View {
  return { blocks: [...commands.map(explain), line(), line("The slash is optional in a private chat.")] };
}

function explain({ name, usage, description }: Command): Block {
  return line(link(`/${name}`), `${usage ? ` ${usage}` : ""} — ${description}`);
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
