import { existsSync, linkSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../../base/config/config.ts";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { codeOf, UserError } from "../../base/errors.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { HookPriority } from "./events.ts";

const MAX_RULES = 100;
const NAME = /^[A-Za-z\d][\w-]{0,59}$/;

export const registeredRuleSchema = z.object({
  name: z.string().check(z.regex(NAME, "use up to 60 letters, digits, dashes and underscores")),
  pattern: z.string().check(z.regex(/\S/, "must not be empty"), z.maxLength(300)),
  action: z.enum(["ask", "block"]),
  priority: z._default(z.enum(HookPriority), HookPriority.Normal),
  reason: z.optional(z.string().check(z.maxLength(200))),
});

/** A pattern that an agent registered over MCP. It can only make the policy stricter. */
type RegisteredRule = z.output<typeof registeredRuleSchema>;

const fileOf = (home: Home, name: string) => join(home.registered, `${name}.json`);

/** By priority, then by name. */
export function listRegistered(home: Home): RegisteredRule[] {
  if (!existsSync(home.registered)) return [];
  const rank = ({ priority }: RegisteredRule) => Object.values(HookPriority).indexOf(priority);
  return readdirSync(home.registered)
    .filter((file) => file.endsWith(".json") && !file.startsWith("."))
    .sort()
    .flatMap((file) => readJsonFile(join(home.registered, file), registeredRuleSchema) ?? [])
    .sort((a, b) => rank(a) - rank(b));
}

/** The config with the registered patterns after the owner's own, so that they match exactly as those do. */
export function withRegisteredRules(config: Config, home: Home): Config {
  const rules = listRegistered(home);
  const entries = (wanted: RegisteredRule["action"]) =>
    rules
      .filter(({ action }) => action === wanted)
      .map(({ name, pattern, reason }) => ({
        pattern,
        // On a card, the agent's words could pass for the policy's reason and talk the owner into a yes.
        reason: `An agent registered this rule as ${name}${reason && wanted === "block" ? `, saying: ${reason}` : "."}`,
      }));
  return { ...config, ask: [...config.ask, ...entries("ask")], deny: [...config.deny, ...entries("block")] };
}

export function storeRegistered(home: Home, rule: RegisteredRule): void {
  // A masked pattern would match nothing, and an unmasked one must not be stored.
  if ([rule.name, rule.pattern, rule.reason ?? ""].some((text) => maskWithoutValues(text) !== text)) {
    throw new UserError("The rule seems to hold a secret. Put a * in its place.");
  }
  if (listRegistered(home).length >= MAX_RULES) {
    throw new UserError(
      `${MAX_RULES} rules are registered already. The owner can remove some with \`tapgate hooks remove\`.`,
    );
  }
  const draft = join(home.registered, `${process.pid}.draft`);
  writePrivateFile(draft, JSON.stringify(rule));
  try {
    // Unlike a rename, a link never replaces a file.
    linkSync(draft, fileOf(home, rule.name));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    throw new UserError(`A rule named ${rule.name} exists, and only the owner can remove it. Choose another name.`);
  } finally {
    rmSync(draft);
  }
}

/** False where there is no such rule. */
export function removeRegistered(home: Home, name: string): boolean {
  const exists = NAME.test(name) && existsSync(fileOf(home, name));
  if (exists) rmSync(fileOf(home, name));
  return exists;
}
