import type { Facts } from "../facts/facts.ts";
import type { WorkMeter } from "../shell/limits.ts";
import type { Concern } from "./concerns.ts";

/** In the meter's units. A path's cost includes judging it. */
const COST = { look: 1, path: 6, folder: 20, entry: 3, file: 200, git: 5000 };

export const UNSEARCHED_FOLDERS: Concern = {
  rule: "opaque",
  reason: "It reaches more files than tapgate has time to look at.",
};

export interface MeteredFacts extends Facts {
  /** The work ran out, and some folder was given as empty. Nothing may be approved on these facts. */
  skippedFolders: boolean;
}

/** The same facts, with every question charged to the meter. */
export function metered(facts: Facts, meter: WorkMeter): MeteredFacts {
  const meteredFacts: MeteredFacts = {
    ...charged(facts, COST.look, meter),
    git: charged(facts.git, COST.git, meter),
    processes: facts.processes && charged(facts.processes, COST.git, meter),
    skippedFolders: false,
    realPath(path) {
      meter.charge(COST.path + path.length / 20);
      return facts.realPath(path);
    },
    list(dir) {
      if (!meter.allowsSearches) {
        meteredFacts.skippedFolders = true;
        return [];
      }
      const entries = facts.list(dir);
      meter.charge(COST.folder + COST.entry * entries.length);
      return entries;
    },
    readText(path) {
      const text = facts.readText(path);
      meter.charge(COST.file + (text?.length ?? 0) / 4);
      return text;
    },
  };
  return meteredFacts;
}

function charged<Source extends object>(source: Source, cost: number, meter: WorkMeter): Source {
  const members = Object.entries(source).map(([name, member]) => {
    if (typeof member !== "function") return [name, member];
    const ask = (...args: unknown[]) => {
      meter.charge(cost);
      return member(...args);
    };
    return [name, ask];
  });
  return Object.fromEntries(members);
}
