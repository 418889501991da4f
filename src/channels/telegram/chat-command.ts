import type { InlineKeyboardButton } from "grammy/types";

/** All text is sent as plain text, never as markup. */
export type ChatReply =
  { text: string; monospace?: boolean; buttons?: InlineKeyboardButton[][] } | { documentPath: string; caption: string };

/** Answers to `/name` and to the plain word. A UserError's message goes to the chat. */
export interface ChatCommand {
  name: string;
  /** Shown in Telegram's command menu and by `help`. */
  description: string;
  /** Present where words may follow the name, such as `[today|7d|30d|all]`. */
  usage?: string;
  /** The reply goes to the approver's private chat, never to a group. */
  secret?: boolean;
  run(argument: string, by: string): Promise<ChatReply>;
}

/** What each kind of button does. It resolves with the words for the toast. */
export type ButtonActions = Record<string, (subject: string, by: string) => Promise<string>>;
