import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { EventStore } from "../../store/record/event-store.ts";
import { PERIODS, parsePeriod } from "../../store/record/periods.ts";
import { findRuns } from "../../store/record/queries/runs.ts";
import { readStats } from "../../store/record/queries/stats.ts";
import { runParagraph } from "../../store/record/text/runs.ts";
import { statsText } from "../../store/record/text/stats.ts";
import { exportArchive, exportCsv } from "../archive/export.ts";
import type { Grant } from "../grants/grant.ts";
import { codeBlock, textView, type View } from "../view/blocks.ts";
import { proseLine } from "../view/wording.ts";
import type { ButtonResult, Command, CommandSet } from "./command.ts";

const UPLOAD_LIMIT_BYTES = 50_000_000;
const SCREEN_ROWS = 20;
/** A phone's 40 columns, less what wrapping at spaces wastes. */
const ROW_LENGTH = 36;

type HistoryPage = { text?: string; before?: string };

export interface RecordSources {
  home: Home;
  /** The log, with all that hooks have spooled so far. */
  currentLog(): Promise<EventStore>;
  grants(): Grant[];
}

export function recordCommands(sources: RecordSources, uploadLimit = UPLOAD_LIMIT_BYTES): CommandSet {
  const { home, currentLog, grants } = sources;
  /** What each Older button goes on with. A search would not fit in the button. */
  const olderPages = new Map<string, HistoryPage>();

  async function history(page: HistoryPage): Promise<View> {
    const { runs } = await findRuns(await currentLog(), { ...page, limit: SCREEN_ROWS });
    const none = page.text ? `No command on record holds "${proseLine(page.text, 80)}".` : "No decisions yet.";
    const shown = runs.map(runParagraph);
    while (shown.length > 1 && rowsOf(shown.join("\n\n")) > SCREEN_ROWS) shown.pop();
    if (shown.length === runs.length) return textView(shown.join("\n\n") || none);
    const subject = newId();
    olderPages.set(subject, { text: page.text, before: runs[shown.length - 1]?.id });
    return textView(shown.join("\n\n"), [[{ label: "Older", action: "older", subject }]]);
  }

  const commands: Command[] = [
    {
      name: "stats",
      description: "What ran, what asked, and how long agents waited",
      usage: `[${PERIODS.join("|")}]`,
      async run(argument) {
        const period = parsePeriod(argument);
        return { blocks: [codeBlock(statsText(await readStats(await currentLog(), period)))] };
      },
    },
    {
      name: "history",
      description: "The latest decisions",
      usage: "[text]",
      run: (argument) => history({ text: argument.trim() || undefined }),
    },
    {
      name: "export",
      description: "The whole record, as a file",
      usage: "[csv]",
      async run(argument) {
        const format = argument.trim().toLowerCase();
        if (format && format !== "csv") throw new UserError('Send "export" for everything, or "export csv".');
        const log = await currentLog();
        const { path, bytes } = await (format ? exportCsv(home, log) : exportArchive(home, log, grants()));
        if (bytes <= uploadLimit) return { documentPath: path, caption: `A copy is kept at ${path}` };
        return textView(`The export is ${Math.ceil(bytes / 1e6)} MB, more than Telegram takes. It is at ${path}`);
      },
    },
  ];
  async function older(key: string): Promise<ButtonResult> {
    const page = olderPages.get(key);
    return page ? { toast: "Here they are.", send: await history(page) } : { toast: 'Send "history" again.' };
  }
  return { commands, actions: { older } };
}

function rowsOf(text: string): number {
  return text.split("\n").reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / ROW_LENGTH)), 0);
}
