import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../errors.ts";
import { ruleList } from "./config.ts";
import { type Home, writePrivateFile } from "./home.ts";
import { parseJsonText, readJsonFile } from "./json-file.ts";
import { readTextFile } from "./text-file.ts";

const projectRulesSchema = () =>
  z.strictObject({
    $schema: z.optional(z.string()),
    allow: z._default(ruleList(), []),
    ask: z._default(ruleList(), []),
    deny: z._default(ruleList(), []),
  });

/** The trusted text of each project's rules, by project. The whole text is kept, so that the hook needs no hashing. */
const trustSchema = () => z.record(z.string(), z.string());

type ProjectRules = z.output<ReturnType<typeof projectRulesSchema>> & { path: string; text: string };

/** A project's `.tapgate.json` as it is written, whether trusted or not. */
export function readProjectRules(project: string): ProjectRules | undefined {
  const path = join(project, ".tapgate.json");
  const text = readTextFile(path);
  return text === undefined ? undefined : { ...parseJsonText(path, text, projectRulesSchema), path, text };
}

export function isTrusted(home: Home, project: string, rules: ProjectRules): boolean {
  return readJsonFile(home.trust, trustSchema)?.[project] === rules.text;
}

/** Pins exactly these rules. Any later edit of the file voids its `allow` again. */
export function trust(home: Home, project: string, rules: ProjectRules): void {
  saveTrust(home, { ...readJsonFile(home.trust, trustSchema), [project]: rules.text });
}

export function revokeTrust(home: Home, project: string): void {
  const { [project]: pinned, ...others } = readJsonFile(home.trust, trustSchema) ?? {};
  if (pinned === undefined) throw new UserError(`${project} is not trusted, so there is nothing to revoke.`);
  saveTrust(home, others);
}

function saveTrust(home: Home, pins: Record<string, string>): void {
  writePrivateFile(home.trust, `${JSON.stringify(pins, null, 2)}\n`);
}
