import * as z from "zod/mini";
import type { Home } from "./home.ts";
import { readJsonFile } from "./json-file.ts";

export const PROFILES = ["readonly", "standard", "relaxed"] as const;
export const SOFTENABLE_RULES = ["rm-recursive-force", "rm-root", "privilege", "power", "device-write"] as const;
export const REWRITES = ["modify-bash", "confirm-rm", "modify-file", "modify-git-commit"] as const;

const WEEK_SECONDS = 7 * 24 * 3600;

const words = z.string().check(z.regex(/\S/, "must not be empty"));
const seconds = z.number().check(z.positive(), z.lte(WEEK_SECONDS));
const count = z.number().check(z.positive());

export const ruleList = z.array(
  z.union([words, z.strictObject({ pattern: words, reason: z.optional(z.string()) })], {
    error: 'expected a pattern such as "npm run build *", or { "pattern": …, "reason": … }',
  }),
);

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  profile: z._default(z.enum(PROFILES), "standard"),
  timeoutSeconds: z._default(seconds, 3600),
  whenUnreachable: z._default(z.enum(["deny", "ask"]), "deny"),
  allow: z._default(ruleList, []),
  ask: z._default(ruleList, []),
  deny: z._default(ruleList, []),
  soften: z._default(z.array(z.enum(SOFTENABLE_RULES)), []),
  plugins: z._default(z.array(words), []),

  rewrites: z._default(z.array(z.enum(REWRITES)), []),
  commit: z.optional(z.strictObject({ style: z.optional(z.enum(["bracket", "colon"])), coAuthor: z.optional(words) })),
  folders: z.optional(z.strictObject({ tests: z.optional(words), source: z.optional(words), docs: z.optional(words) })),

  sendRetrySeconds: z._default(seconds, 180),
  deskGraceSeconds: z._default(seconds, 30),
  asksPerMinute: z._default(count, 20),
  keepStepsDays: z._default(count, 30),
  keepEventsDays: z._default(count, 90),
});

export type Config = z.output<typeof configSchema>;
export type Profile = Config["profile"];
export type RuleList = z.output<typeof ruleList>;

export function defaultConfig(): Config {
  return configSchema.parse({});
}

export function loadConfig(home: Home): Config {
  return readJsonFile(home.config, configSchema) ?? defaultConfig();
}
