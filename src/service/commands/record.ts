import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import type { EventStore } from "../../store/record/event-store.ts";
import { PERIODS, parsePeriod } from "../../store/record/periods.ts";
import { findRuns } from "../../store/record/queries/runs.ts";
import { readStats } from "../../store/record/queries/stats.ts";
import { runParagraph } from "../../store/record/text/runs.ts";
import { statsText } from "../../store/record/text/stats.ts";
import { exportArchive, exportCsv } from "../archive/export.ts";
import type { Grant } from "../grants/grant.ts";
import { codeBlock, textView } from "../view/blocks.ts";
import type { Command, CommandSet } from "./command.ts";

const UPLOAD_LIMIT_BYTES = 50_000_000;
/** This many of the longest paragraphs still fit one message. */
const HISTORY_LENGTH = 10;

export interface RecordSources {
  home: Home;
  /** The log, with all that hooks have spooled so far. */
  currentLog(): Promise<EventStore>;
  grants(): Grant[];
}

export function recordCommands(sources: RecordSources, uploadLimit = UPLOAD_LIMIT_BYTES): CommandSet {
  const { home, currentLog, grants } = sources;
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
      async run(argument) {
        const text = argument.trim() || undefined;
        const { runs } = await findRuns(await currentLog(), { text, limit: HISTORY_LENGTH });
        const none = text ? `No command on record holds "${visibleLine(text, 80)}".` : "No decisions yet.";
        return textView(runs.map(runParagraph).join("\n\n") || none);
      },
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
  return { commands };
}
