import { blocked, withAdvice } from "../engine/built-in-blocks.ts";
import { type Concern, RULES } from "../engine/concerns.ts";
import { metered, UNSEARCHED_FOLDERS } from "../engine/metered-facts.ts";
import type { Facts } from "../facts/facts.ts";
import { WorkMeter } from "../shell/limits.ts";
import type { Finding } from "../verdict.ts";
import { brief } from "../wording.ts";
import { hasWildcard } from "./globs.ts";
import { locate, type Place } from "./places.ts";
import { holdsGateHome, isInGateHome, isProtected, mentionsGateHome } from "./protected-paths.ts";

export interface FileAccess {
  cwd: string;
  operation: "read" | "write";
  /** Paths or globs. */
  paths: string[];
  /** It also reads the content of what lies beneath the paths. */
  recursive?: boolean;
}

/** What tapgate has to say about a call of an agent's own file tools, which is mostly nothing. */
export function judgeFileTool(access: FileAccess, machine: Facts): Finding[] {
  const facts = metered(machine, new WorkMeter());
  return access.paths.flatMap((path) => {
    const concern = concernAbout(path, access, facts) ?? (facts.skippedFolders ? UNSEARCHED_FOLDERS : undefined);
    if (!concern) return [];
    const { decision, risk } = RULES[concern.rule];
    return { decision, risk, rule: concern.rule, reason: withAdvice(concern), text: path, cwd: access.cwd };
  });
}

function concernAbout(path: string, { cwd, operation, recursive }: FileAccess, facts: Facts): Concern | undefined {
  const shown = brief(path);
  const value = path.replace(/^(\$HOME|\$\{HOME\})(?=\/|$)/, "~");
  // A tool may take brackets for a glob or for a name, so both are tried. Braces count as any text.
  const pattern = value.replace(/\{[^{}/]*\}/g, (braces) => (braces.includes(".") ? ".*" : "*"));
  const asGlob = operation === "read" && hasWildcard(pattern) ? locate({ value: pattern, glob: true }, cwd, facts) : [];
  const places: Place[] = [...(locate({ value }, cwd, facts) ?? []), ...(asGlob ?? [])];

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
