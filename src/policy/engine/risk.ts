import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Effect } from "../effects.ts";
import type { Facts } from "../facts/facts.ts";
import { isInTemp } from "../paths/places.ts";
import type { Risk } from "../verdict.ts";
import { type Concern, RULES } from "./concerns.ts";
import type { Examined } from "./examined.ts";

/** High is for what leaves the machine or cannot be taken back. For two rules, the effects tell whether that is so. */
export function riskOf({ rule, harmsElsewhere }: Concern, { effects = [], described }: Examined, facts: Facts): Risk {
  if (harmsElsewhere && RULES[rule].guarded) return "high";
  const allAre = (test: (effect: Effect) => boolean) => described && effects.length > 0 && effects.every(test);
  if (rule === "destroy" && allAre((effect) => canBeUndone(effect, facts))) return "medium";
  if (rule === "send-data" && allAre(staysOnMachine)) return "medium";
  return RULES[rule].risk;
}

function canBeUndone(effect: Effect, facts: Facts): boolean {
  const isLocal = (path?: string) => path !== undefined && (!!facts.projectOf(path) || isInTemp(path, facts));
  if ("paths" in effect) return !effect.unknown && [...effect.paths, ...effect.within].every(isLocal);
  switch (effect.kind) {
    case "rewrite":
    case "branch":
    case "tag":
      return effect.refs !== undefined && isLocal(effect.dir);
    case "stage":
    case "stash":
    case "switch":
      return isLocal(effect.dir);
    default:
      return false;
  }
}

function staysOnMachine(effect: Effect): boolean {
  if (effect.kind !== "fetch") return "paths" in effect;
  return effect.plain && effect.urls.length > 0 && effect.urls.every(isLoopbackUrl);
}
