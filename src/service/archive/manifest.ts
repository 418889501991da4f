import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";

/** The files of an export. */
export const FILES = {
  manifest: "manifest.json",
  database: "tapgate.db",
  csv: "decisions.csv",
  jsonl: "decisions.jsonl",
  policy: "config.json",
  grants: "grants.json",
  rateLimits: "rate-limits.jsonl",
};

export const manifestSchema = z.object({
  formatVersion: z.int(),
  createdAt: z.string(),
  /** The policy held secrets, so its copy differs from the original. */
  policyMasked: z.boolean(),
  files: z.array(z.object({ path: z.string(), bytes: z.number(), sha256: z.string() })),
});

export type Manifest = z.output<typeof manifestSchema>;

export async function describeFile(folder: string, path: string): Promise<Manifest["files"][number]> {
  const hash = createHash("sha256");
  const file = createReadStream(join(folder, path));
  for await (const chunk of file) hash.update(chunk);
  return { path, bytes: file.bytesRead, sha256: hash.digest("hex") };
}
