import { type Scene, spellsOutHarm } from "../engine/allowance.ts";
import type { Concern } from "../engine/concerns.ts";
import { type Examined, raises, withInnerParts } from "../engine/examined.ts";
import { isMerelyUnknown } from "../engine/unsure.ts";
import { isApproved, type Policy } from "../engine/weigh.ts";
import { LimitError } from "../shell/limits.ts";
import type { Capability, Finding } from "../verdict.ts";
import { type Context, effectOf, invocationOf, type Matcher, ORDINARY_WORK, UNDOABLE_WORK } from "./capability.ts";
import { deleting } from "./deletion.ts";
import { postingToGitHub } from "./github.ts";
import { installingAsCommitted } from "./install.ts";
import { hidesProtectedPush, pushingBranches } from "./push.ts";
import { subcommandWithAnyArguments } from "./subcommand.ts";
import { requestingTheWeb } from "./web.ts";

/** A command with more parts than this gets no grant. Each part is compared with all the others. */
export const MAX_GRANTABLE_PARTS = 200;

const ordinaryWork: Matcher = () => ({ capabilities: [], lifts: [] });

const readingOverSsh: Matcher = (invocation) => {
  const ssh = effectOf(invocation, "ssh");
  if (!ssh?.plain || !raises(invocation.part, "remote-read")) return undefined;
  return {
    capabilities: [{ id: `ssh ${ssh.place}`, label: `read-only commands on ${ssh.place}` }],
    lifts: ["remote-read"],
  };
};

/** The first that fits is the one that a card offers. */
const MATCHERS: Matcher[] = [
  requestingTheWeb,
  ordinaryWork,
  pushingBranches,
  postingToGitHub,
  deleting,
  installingAsCommitted,
  readingOverSsh,
  subcommandWithAnyArguments,
];

/** One part of a command with its finding. Several parts may share a finding, as the passes of a loop do. */
export interface Judged {
  part: Examined;
  finding: Finding;
  /** The concerns that the profile and the owner's patterns left standing. */
  asks: Concern[];
}

/**
 * Says on each finding that asks what would cover it. Only a command that asks comes here, since this may run git.
 * False where the time for judging ran out, which must not turn the ask into a block.
 */
export function addCoverage(judged: Judged[], policy: Policy, scene: Scene): boolean {
  try {
    coverEach(judged, policy, scene);
    return true;
  } catch (error) {
    if (error instanceof LimitError) return false;
    throw error;
  }
}

export function withholdGrants(findings: Finding[]): void {
  for (const finding of findings) {
    delete finding.grantable;
    delete finding.coveredBy;
    delete finding.unsure;
  }
}

function coverEach(judged: Judged[], policy: Policy, { facts, examine }: Scene): void {
  const parts = judged.map(({ part }) => withInnerParts(part));
  judged.forEach(({ part, finding, asks }, at) => {
    if (finding.decision !== "ask") return;
    const own = new Set(parts[at]);
    // A wrapper that stands among them holds this part too.
    const others = (all: Examined[][]) => all.flat().filter((other) => !own.has(other));
    const context: Context = { facts, before: others(parts.slice(0, at)), neighbours: others(parts) };

    const found = coverageOf(part, asks, policy, context);
    finding.coveredBy = finding.coveredBy?.filter((set) => found.some((other) => isSame(set, other))) ?? found;
    finding.unsure =
      finding.unsure !== false && isMerelyUnknown(part, asks, { examine, policy, before: context.before });
    if (finding.grantable && hidesProtectedPush(part, context)) delete finding.grantable;
    const scene = { facts, parts: () => parts.flat(), examine: () => [] };
    if (finding.grantable && !spellsOutHarm("*", part, asks, scene)) finding.grantable.grave = true;
  });
}

function coverageOf(part: Examined, asks: Concern[], policy: Policy, context: Context): Capability[][] {
  /** With the profile's grant for the asks that are left. */
  function completed(needed: Capability[], left: Concern[]): Capability[][] {
    if (left.length === 0) return [needed];
    if (!left.every((concern) => isApproved(concern, { ...policy, profile: "relaxed" }))) return [];
    const isOrdinary = left.every(({ rule }) => rule === "project-check" || rule === "project-work");
    return [UNDOABLE_WORK, ...(isOrdinary ? [ORDINARY_WORK] : [])].map((work) => [...needed, work]);
  }
  const invocation = invocationOf(part);
  if (!invocation || !part.call?.inProject) return completed([], asks);

  return MATCHERS.flatMap((matcher) => {
    const match = matcher(invocation, context);
    if (!match) return [];
    const needed = new Map(match.capabilities.map((capability) => [capability.id, capability]));
    const left = asks.filter(({ rule }) => !match.lifts.includes(rule));
    const sets = completed([...needed.values()], left);
    return match.undoable ? [...sets, ...completed([UNDOABLE_WORK], left)] : sets;
  });
}

function isSame(a: Capability[], b: Capability[]): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
