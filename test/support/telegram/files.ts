// The files that people send, and how a bot fetches them.
import { badRequest, demand, Refused } from "./rules.ts";

const DOWNLOAD_LIMIT = 20 * 1024 * 1024;

export function createFiles() {
  const files = new Map<string, { bytes: Buffer; path?: string }>();

  function keep(bytes: Buffer) {
    const file_id = `file-${files.size}`;
    files.set(file_id, { bytes });
    return { file_id, file_unique_id: `unique-${file_id}`, file_size: bytes.length };
  }

  return {
    attach: {
      /** A photo comes in several sizes, the largest last. */
      photo: (bytes: Buffer) => ({
        photo: [
          { ...keep(Buffer.from("a thumbnail")), width: 90, height: 60 },
          { ...keep(bytes), width: 1280, height: 853 },
        ],
      }),
      document: (file_name: string | undefined, bytes: Buffer) => ({ document: { ...keep(bytes), file_name } }),
      voice: () => ({ voice: { ...keep(Buffer.from("OggS")), duration: 3, mime_type: "audio/ogg" } }),
    },

    getFile({ file_id }) {
      const file = files.get(file_id);
      demand(file, "invalid file_id");
      if (file.bytes.length > DOWNLOAD_LIMIT) throw badRequest("file is too big");
      file.path = `documents/${file_id}`;
      return { file_id, file_unique_id: `unique-${file_id}`, file_size: file.bytes.length, file_path: file.path };
    },

    /** Only a path that `getFile` has given out. */
    download(path: string): Buffer {
      const file = [...files.values()].find((each) => each.path === path);
      if (!file) throw new Refused(404, "Not Found");
      return file.bytes;
    },
  };
}
