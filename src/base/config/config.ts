import { existsSync, readlinkSync } from "node:fs";
import * as z from "zod/mini";
import { attempt, UserError } from "../errors.ts";
import type { Home } from "./home.ts";
import { readJsonFile } from "./json-file.ts";

export const PROFILES = ["readonly", "standard", "relaxed"] as const;
const SOFTENABLE_RULES = ["rm-recursive-force", "rm-root", "privilege", "power", "device-write"] as const;
export const REWRITES = ["modify-bash", "confirm-rm", "modify-file", "modify-git-commit"] as const;
export const RULE_LISTS = ["allow", "ask", "deny"] as const;
const RELAYS = ["prompts", "turns", "replies"] as const;
export const PRESENCES = ["away", "desk", "auto"] as const;

const WEEK_SECONDS = 7 * 24 * 3600;

// Schemas are functions here, because building one costs the hook more than using it.
const words = () => z.string().check(z.regex(/\S/, "must not be empty"));
const seconds = () => z.number().check(z.positive(), z.lte(WEEK_SECONDS));
const count = () => z.number().check(z.positive());

export const ruleList = () =>
  z.array(
    z.union([words(), z.strictObject({ pattern: words(), reason: z.optional(z.string()) })], {
      error: 'expected a pattern such as "npm run build *", or { "pattern": …, "reason": … }',
    }),
  );

const ruleLists = () => z.partial(z.strictObject({ allow: ruleList(), ask: ruleList(), deny: ruleList() }));

const KEYS = {
  $schema: () => z.string(),
  profile: () => z.enum(PROFILES),
  timeoutSeconds: seconds,
  whenUnreachable: () => z.enum(["deny", "ask"]),
  whenUnsure: () => z.enum(["ask", "agent"]),
  allow: ruleList,
  ask: ruleList,
  deny: ruleList,
  projects: () =>
    z.record(z.string().check(z.regex(/^~?\//)), z.extend(ruleLists(), { repository: z.optional(z.array(words())) }), {
      error: 'expected rules by the full path of a project, as in { "~/shop": { "allow": […] } }',
    }),
  soften: () => z.array(z.enum(SOFTENABLE_RULES)),
  plugins: () => z.array(words()),

  rewrites: () => z.array(z.enum(REWRITES)),
  commit: () => z.strictObject({ style: z.optional(z.enum(["bracket", "colon"])), coAuthor: z.optional(words()) }),
  folders: () => z.partial(z.strictObject({ tests: words(), source: words(), docs: words() })),

  relay: () => z.array(z.enum(RELAYS)),
  presence: () => z.enum(PRESENCES),
  sendRetrySeconds: seconds,
  deskGraceSeconds: seconds,
  asksPerMinute: count,
  keepStepsDays: count,
  keepEventsDays: count,
};

type Settings = { [Key in keyof typeof KEYS]: z.output<ReturnType<(typeof KEYS)[Key]>> };

export type Config = Partial<Settings> & Omit<Settings, "$schema" | "projects" | "commit" | "folders">;
export type Profile = Config["profile"];
export type Presence = Config["presence"];
export type RuleLists = z.output<ReturnType<typeof ruleLists>>;
export type RuleList = Config["allow"];

export function defaultConfig(): Config {
  return {
    profile: "standard",
    timeoutSeconds: 3600,
    whenUnreachable: "deny",
    whenUnsure: "ask",
    allow: [],
    ask: [],
    deny: [],
    soften: [],
    plugins: [],
    rewrites: [],
    relay: [...RELAYS],
    presence: "away",
    sendRetrySeconds: 180,
    deskGraceSeconds: 30,
    asksPerMinute: 20,
    keepStepsDays: 30,
    keepEventsDays: 90,
  };
}

/** Given a file's value, it covers only the keys in use. A mistyped key needs them all, to find the nearest. */
export function configSchema(value?: unknown) {
  const used = value instanceof Object ? Object.keys(value) : undefined;
  const wanted = used?.every((key) => Object.hasOwn(KEYS, key)) ? used : Object.keys(KEYS);
  const shape = Object.entries(KEYS).flatMap(([key, schema]) =>
    wanted.includes(key) ? [[key, z.optional(schema())]] : [],
  );
  return z.strictObject(Object.fromEntries(shape)) as z.ZodMiniType<Partial<Settings>>;
}

export function loadConfig(home: Home): Config {
  const written = readJsonFile(home.config, configSchema);
  if (!written) refuseBrokenLink(home);
  return { ...defaultConfig(), ...written };
}

/** Where synced dotfiles have moved, the defaults would stand in for the owner's deny rules unnoticed. */
export function refuseBrokenLink({ config }: Home): void {
  const target = existsSync(config) ? undefined : attempt(() => readlinkSync(config));
  if (target) throw new UserError(`${config} is a link to ${target}, which does not exist.`);
}

/** A config that cannot be read may be one that says no. */
export function relaysTurns(home: Home): boolean {
  return attempt(() => loadConfig(home).relay.includes("turns")) ?? false;
}
