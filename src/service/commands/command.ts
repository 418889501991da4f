import { UserError } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import type { Notice, SessionRef } from "../approvals/channels.ts";
import { type Button, inRows, textView, type View } from "../view/blocks.ts";

export type CommandReply = Notice | { documentPath: string; caption: string };

/** Who gave a command, and the session whose message they replied to, if any. */
export interface Speaker {
  by: string;
  session?: SessionRef | "unknown";
}

/** Something that the owner can say, on any channel. A UserError's message is shown to them. */
export interface Command {
  name: string;
  description: string;
  /** Present where words may follow the name, such as `[today|7d|30d|all]`. */
  usage?: string;
  /** The reply is for whoever asked alone, never for a group. */
  secret?: boolean;
  run(argument: string, speaker: Speaker): Promise<CommandReply>;
}

export interface ButtonResult {
  /** A few words for whoever pressed it. */
  toast: string;
  /** Takes the place of the message that has the button. */
  replace?: View | Promise<View>;
  /** Follows as a message of its own. A promise keeps a slow machine from holding up other taps. */
  send?: CommandReply | Promise<CommandReply>;
}

/** What each kind of button does, by its `action`. */
export type ButtonActions = Record<string, (subject: string, by: string) => Promise<ButtonResult>>;

export interface CommandSet {
  commands: Command[];
  actions?: ButtonActions;
}

export function joined(...sets: CommandSet[]): Required<CommandSet> {
  return {
    commands: sets.flatMap(({ commands }) => commands),
    actions: Object.fromEntries(sets.flatMap(({ actions = {} }) => Object.entries(actions))),
  };
}

/** One line of a list. Its button is labelled with its number, as in "Revoke 3". */
export interface ListEntry {
  text: string;
  button: Button;
  otherButton?: Button;
}

const PAGE_LENGTH = 10;

/** One page of the command's list. */
export function listPage(command: string, entries: ListEntry[], page: number): View {
  const pages = inRows(entries, PAGE_LENGTH);
  const shown = pages[page - 1];
  if (!shown) throw new UserError(`There is no such page: "${command}" has ${counted(pages.length, "page")}.`);
  const numberOf = (index: number) => (page - 1) * PAGE_LENGTH + index + 1;
  const texts = shown.map(({ text }, index) => `${numberOf(index)}. ${text}`);
  const numbered = shown.map(({ button, otherButton }, index) =>
    [button, otherButton ?? []].flat().map((each) => ({ ...each, label: `${each.label} ${numberOf(index)}` })),
  );
  const buttons = shown.some(({ otherButton }) => otherButton) ? numbered : inRows(numbered.flat());
  if (page < pages.length) {
    texts.push(`${entries.length} in all. Send "${command} ${page + 1}" for more.`);
    buttons.push([{ label: "Next page", action: "run", subject: `${command} ${page + 1}` }]);
  }
  return textView(texts.join("\n\n"), buttons);
}

/** The page that holds an entry. */
export function pageOf(index: number): number {
  return Math.floor(index / PAGE_LENGTH) + 1;
}
