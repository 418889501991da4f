import { blocked, withAdvice } from "../engine/built-in-blocks.ts";
import { type Concern, RULES } from "../engine/concerns.ts";
import { metered, UNSEARCHED_FOLDERS } from "../engine/metered-facts.ts";
import type { Facts } from "../facts/facts.ts";
import { type FileUse, secretsReached } from "../secrets/file-tools.ts";
import { WorkMeter } from "../shell/limits.ts";
import type { Finding } from "../verdict.ts";
import { brief } from "../wording.ts";
import { hasWildcard } from "./globs.ts";
import { locate, type Place } from "./places.ts";
import { holdsGateHome, isInGateHome, isProtected, mentionsGateHome } from "./protected-paths.ts";

export interface FileAccess extends FileUse {
  /** Paths or globs. */
  paths: string[];
}

/** What tapgate has to say about a call of an agent's own file tools, which is mostly nothing. */
export function judgeFileTool(access: FileAccess, machine: Facts): Finding[] {
  const facts = metered(machine, new WorkMeter());
  return access.paths.flatMap((path) => {
    const finding = (concern: Concern): Finding => {
      const { decision, risk } = RULES[concern.rule];
      return { decision, risk, rule: concern.rule, reason: withAdvice(concern), text: path, cwd: access.cwd };
    };
    const value = path.replace(/^(\$HOME|\$\{HOME\})(?=\/|$)/, "~");
    const places = placesOf(value, access, facts);
    // An agent's settings stay protected even in a session that started among them.
    const concern = concernAbout(value, places, access, { ...facts, projectOf: () => undefined });
    if (concern) return finding(concern);
    // In the path of one file, brackets are part of its name, as in `[id].json`.
    const opened = access.recursive ? places : (locate({ value }, access.cwd, facts) ?? []);
    const secrets = secretsReached(opened, access, facts);
    if (facts.skippedFolders) return finding(UNSEARCHED_FOLDERS);
    return secrets.map(({ reason, coveredBy }) => ({ ...finding({ rule: "secret", reason }), coveredBy }));
  });
}

function placesOf(value: string, { cwd, operation }: FileAccess, facts: Facts): Place[] {
  // A tool may take brackets for a glob or for a name, so both are tried. Braces count as any text.
  const pattern = value.replace(/\{[^{}/]*\}/g, (braces) => (braces.includes(".") ? ".*" : "*"));
  const asGlob = operation === "read" && hasWildcard(pattern) ? locate({ value: pattern, glob: true }, cwd, facts) : [];
  return [...(locate({ value }, cwd, facts) ?? []), ...(asGlob ?? [])];
}

function concernAbout(
  value: string,
  places: Place[],
  { operation, recursive }: FileAccess,
  facts: Facts,
): Concern | undefined {
  const shown = brief(value);
  if (places.some((place) => isInGateHome(place, facts)) || (places.length === 0 && mentionsGateHome(value, facts))) {
    return blocked("self-protection", `${shown} is in tapgate's home folder`);
  }
  if (recursive && places.some((place) => holdsGateHome(place, facts))) {
    return {
      rule: "self-protection",
      reason: `Searching all of ${shown} would read tapgate's home folder.`,
      instead: "Search a narrower folder.",
    };
  }
  if (operation === "write" && (places.length === 0 || places.some((place) => isProtected(place, facts)))) {
    return { rule: "protected-path", reason: `${shown} belongs to git, tapgate or an agent's settings.` };
  }
  return undefined;
}
