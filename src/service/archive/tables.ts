import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { PRIVATE_FILE } from "../../base/config/home.ts";
import type { Recorded } from "../../store/record/rows.ts";

const COLUMNS = [
  ...["time", "id", "outcome", "command", "rule", "risk", "reason", "by", "note", "waitedMs", "pattern", "subjects"],
  ...["machine", "agent", "subagent", "session", "project", "branch", "cwd", "tool", "kind"],
];

export function writeCsv(path: string, decisions: AsyncIterable<Recorded<"decision">>): Promise<void> {
  async function* rows() {
    for await (const decision of decisions) {
      const subjects = decision.subjects.map(({ kind, value }) => `${kind}:${value}`).join(" ");
      yield { kind: "command", ...decision, time: new Date(decision.at).toISOString(), subjects };
    }
  }
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  const csv = stringify({ columns: COLUMNS, header: true, bom: true, quoted_string: true, cast: { string: asText } });
  return pipeline(rows, csv, privateFile(path));
}

export function writeJsonLines(path: string, events: AsyncIterable<object>): Promise<void> {
  async function* lines() {
    for await (const event of events) yield `${JSON.stringify(event)}\n`;
  }
  return pipeline(lines, privateFile(path));
}

/** An apostrophe keeps a cell from being a formula. Some spreadsheets trim blanks first, or fold full-width signs. */
function asText(cell: string): string {
  return /^[\s\p{C}=+\-@＝＋－＠]/u.test(cell) ? `'${cell}` : cell;
}

function privateFile(path: string) {
  return createWriteStream(path, { mode: PRIVATE_FILE, highWaterMark: 256 * 1024 });
}
