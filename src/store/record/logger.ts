import { finished } from "node:stream/promises";
import { type Logger, pino } from "pino";
import { createStream, type RotatingFileStream } from "rotating-file-stream";
import { type Home, makePrivateFolder, PRIVATE_FILE } from "../../base/config/home.ts";

const FILE_SIZE = "5M";
const OLDER_FILES = 3;
/** Past this, lines are dropped rather than held in memory for a disk that has stalled. */
const BACKLOG_BYTES = 8 * 1024 * 1024;
const RETRY_MS = 30_000;

/** Any bot's token, also as it stands in a URL. */
const BOT_TOKEN = /\d{5,16}(?::|%3A)[\w-]{30,}/gi;
const HIDDEN = "[hidden]";

interface Logs {
  logger(module: string): Logger;
  close(): Promise<void>;
}

/** JSON lines in `logs/tapgate.log`. No line holds one of `secrets`, and no fault of the disk reaches the caller. */
export function createLogs(home: Home, secrets: string[]): Logs {
  const spellings = secrets
    .filter(Boolean)
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  let file: RotatingFileStream | undefined;
  let resumeAt = 0;

  function suspend(): void {
    file = undefined;
    resumeAt = Date.now() + RETRY_MS;
  }

  function write(line: string): void {
    if (Date.now() < resumeAt) return;
    try {
      file ??= openLogFile(home).on("error", suspend);
    } catch {
      suspend();
    }
    if (!file || file.writableLength > BACKLOG_BYTES) return;
    // The finished line is searched, because errors carry tokens in fields that no list of paths could foresee.
    file.write(spellings.reduce((text, secret) => text.replaceAll(secret, HIDDEN), line).replace(BOT_TOKEN, HIDDEN));
  }

  const root = pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    { write },
  );
  return {
    logger: (module) => root.child({ module }),
    async close() {
      resumeAt = Number.POSITIVE_INFINITY;
      if (file) await finished(file.end()).catch(() => {});
    },
  };
}

function openLogFile(home: Home): RotatingFileStream {
  makePrivateFolder(home.logs);
  return createStream("tapgate.log", { path: home.logs, size: FILE_SIZE, rotate: OLDER_FILES, mode: PRIVATE_FILE });
}
