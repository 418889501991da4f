import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../errors.ts";
import { ruleList } from "./config.ts";
import { type Home, writePrivateFile } from "./home.ts";
import { parseJsonText, readJsonFile } from "./json-file.ts";
import { readTextFile } from "./text-file.ts";

const projectRulesSchema = z.strictObject({
  $schema: z.optional(z.string()),
  allow: z._default(ruleList(), []),
  ask: z._default(ruleList(), []),
  deny: z._default(ruleList(), []),
});

/** A project with all its worktrees. */
export interface Repository {
  /** The main checkout. */
  root: string;
  checkouts: string[];
  /** What tells it from another repository at the same path. A plain folder has none. */
  marks: string[];
}

/** Whether what was stored for a folder is about this repository. Without marks, the folder alone decides. */
export function isAbout({ checkouts, marks }: Repository, folder: string, stored: string[] = []): boolean {
  return checkouts.includes(folder) && (stored.length === 0 || stored.some((mark) => marks.includes(mark)));
}

/** The trusted text of each project's rules, by folder. The whole text is kept, so that the hook needs no hashing. */
const trustSchema = z.record(
  z.string(),
  z.union([z.string(), z.object({ text: z.string(), marks: z.array(z.string()) })]),
);

type ProjectRules = z.output<typeof projectRulesSchema> & { path: string; text: string };

/** A project's `.tapgate.json` as it is written, whether trusted or not. */
export function readProjectRules(project: string): ProjectRules | undefined {
  const path = join(project, ".tapgate.json");
  const text = readTextFile(path);
  return text === undefined ? undefined : { ...parseJsonText(path, text, projectRulesSchema), path, text };
}

export function isTrusted(home: Home, repository: Repository, rules: ProjectRules): boolean {
  return Object.entries(readJsonFile(home.trust, trustSchema) ?? {}).some(([folder, pin]) => {
    const { text, marks } = typeof pin === "string" ? { text: pin, marks: [] } : pin;
    return text === rules.text && isAbout(repository, folder, marks);
  });
}

/** Pins exactly these rules, in every checkout. Any later edit of the file voids its `allow` again. */
export function trust(home: Home, { root, marks }: Repository, { text }: ProjectRules): void {
  saveTrust(home, { ...readJsonFile(home.trust, trustSchema), [root]: { text, marks } });
}

export function revokeTrust(home: Home, { root, checkouts }: Repository): void {
  const pins = Object.entries(readJsonFile(home.trust, trustSchema) ?? {});
  const others = pins.filter(([folder]) => !checkouts.includes(folder));
  if (others.length === pins.length) throw new UserError(`${root} is not trusted, so there is nothing to revoke.`);
  saveTrust(home, Object.fromEntries(others));
}

function saveTrust(home: Home, pins: z.output<typeof trustSchema>): void {
  writePrivateFile(home.trust, `${JSON.stringify(pins, null, 2)}\n`);
}
