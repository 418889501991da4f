import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Api } from "grammy";
import type { TelegramAccess } from "../../base/config/service-settings.ts";
import { codeOf, UserError } from "../../base/errors.ts";
import { apiRootOf, describeFailure, proxyAgentFor } from "./bot.ts";

/** A file for a joined machine travels within one of its courier's calls. */
export const FILE_LIMIT_MB = 10;
const DOWNLOAD_MS = 60_000;

export type Download = (file: { file_id: string; file_size?: number }) => Promise<Buffer>;

/** The address holds the bot's token, so no error of the request itself gets out. */
export function downloader(api: Api, access: TelegramAccess): Download {
  const agent = proxyAgentFor(access);

  async function fetchFile(path = ""): Promise<Buffer> {
    const url = new URL(`${apiRootOf(access)}/file/bot${access.token}/${path}`);
    const request = (url.protocol === "http:" ? http : https).get(url, {
      agent,
      signal: AbortSignal.timeout(DOWNLOAD_MS),
    });
    const [response] = (await once(
      request.on("error", () => {}),
      "response",
    )) as [IncomingMessage];
    try {
      if (response.statusCode !== 200) throw notFetched(`Telegram answered ${response.statusCode}`);
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response as AsyncIterable<Buffer>) {
        size += chunk.length;
        checkSize(size);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } finally {
      response.destroy();
    }
  }

  return async ({ file_id, file_size = 0 }) => {
    checkSize(file_size);
    const { file_path } = await api.getFile(file_id).catch((error: unknown) => {
      throw notFetched(describeFailure(error));
    });
    return fetchFile(file_path).catch((error: unknown) => {
      throw error instanceof UserError ? error : notFetched(`The download broke off (${codeOf(error) ?? "no answer"})`);
    });
  };
}

function checkSize(bytes: number): void {
  if (bytes > FILE_LIMIT_MB * 1024 * 1024)
    throw new UserError(`Not delivered: a file may have ${FILE_LIMIT_MB} MB at most.`);
}

function notFetched(cause: string): UserError {
  return new UserError(`Not delivered: the file could not be fetched. ${cause}. Send it again.`);
}
