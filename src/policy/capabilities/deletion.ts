import { basename } from "node:path";
import type { Removal } from "../effects.ts";
import type { RuleId } from "../engine/concerns.ts";
import type { Examined } from "../engine/examined.ts";
import type { Facts } from "../facts/facts.ts";
import { isDisposable, isToolsOwn, MAX_REMOVED, withoutOutput } from "../paths/build-output.ts";
import { couldMatch } from "../paths/globs.ts";
import type { Capability } from "../verdict.ts";
import { type ExaminedCall, effectOf, invocationOf, type Matcher, throughRunners } from "./capability.ts";

const BUILD_OUTPUT: Capability = { id: "delete-build-output", label: "deleting build output and dependencies" };
const RESTORABLE: Capability = { id: "delete-restorable", label: "deleting files that git can give back" };

const LIFTS: RuleId[] = ["delete", "destroy", "undoable", "project-work"];

export const deleting: Matcher = (outer, { facts, before }) => {
  const invocation = throughRunners(outer);
  const removal = plainRemoval(invocation, facts);
  if (!removal || !before.every((part) => leavesFilesAlone(part) || removes(part, facts))) return undefined;
  const lifts: RuleId[] = invocation === outer ? LIFTS : [...LIFTS, "project-check"];
  const { paths } = removal;
  if (paths.length === 0) return { capabilities: [BUILD_OUTPUT], lifts };
  const rest = withoutOutput(removal, facts);
  const others = rest.paths;
  const isInGit = () => facts.work.stakesOf([rest])?.isInGit ?? facts.git.canRestore(others);
  if (others.length > 0 && !(others.every(facts.exists) && isInGit())) return undefined;
  return {
    capabilities: [...(others.length < paths.length ? [BUILD_OUTPUT] : []), ...(others.length > 0 ? [RESTORABLE] : [])],
    lifts,
  };
};

export function removesOnlyBuildOutput(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  const paths = (invocation && plainRemoval(invocation, facts))?.paths ?? [];
  return paths.length > 0 && paths.every((path) => isDisposable(path, facts));
}

/** It reads, or runs a check. */
export function leavesFilesAlone({ concerns }: Examined): boolean {
  return concerns.every(({ rule }) => rule === "project-check");
}

function removes(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  return invocation !== undefined && plainRemoval(throughRunners(invocation), facts) !== undefined;
}

/** It either names all that it takes away, or sweeps only build output. */
function plainRemoval(invocation: ExaminedCall, facts: Facts): Removal | undefined {
  const removal = effectOf(invocation, "remove");
  if (!removal?.plain) return undefined;
  const count = removal.paths.length + removal.within.length;
  return count > 0 && count <= MAX_REMOVED && sweepsOnlyOutput(removal, facts) ? removal : undefined;
}

/** It picks files inside build output, or anywhere by names such as `*.pyc` that git does not track. */
function sweepsOnlyOutput({ within, names }: Removal, facts: Facts): boolean {
  const isMatched = (file: string) =>
    names?.some((name) => couldMatch(name.toLowerCase(), basename(file).toLowerCase(), true));
  return within.every((folder) =>
    names?.every(isToolsOwn) ? facts.git.tracked(folder)?.some(isMatched) === false : isDisposable(folder, facts),
  );
}
