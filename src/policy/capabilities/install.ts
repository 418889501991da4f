import { basename, dirname } from "node:path";
import { effectsOfKind, type Manifests } from "../effects.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Examined } from "../engine/examined.ts";
import { isApproved, type Policy } from "../engine/weigh.ts";
import type { Facts } from "../facts/facts.ts";
import type { Capability, Finding } from "../verdict.ts";
import { type Matcher, throughRunners, UNDOABLE_WORK } from "./capability.ts";
import { leavesFilesAlone, removesOnlyBuildOutput } from "./deletion.ts";

const DEFAULT_BRANCHES = ["HEAD", "main", "master"].map((name) => `refs/remotes/origin/${name}`);
const CAPABILITY: Capability = { id: "install-committed", label: "installing the dependencies as committed" };
const AS_COMMITTED: Concern = { rule: "install-committed", reason: "It installs the dependencies as committed." };

export const installingAsCommitted: Matcher = (outer, { facts, before, neighbours }) => {
  // `python -m pip install` is `pip install`.
  const { part, cwd } = /(^|env\/bin\/)python[\d.]*$/.test(outer.program) ? throughRunners(outer) : outer;
  const { listed: manifests, machineWide } = effectsOfKind(part, "install")[0] ?? {};
  if (!manifests || !before.every((earlier) => keepsManifests(earlier, facts))) return undefined;
  // In a loop or beside a background job, a later part runs first.
  const written = neighbours.flatMap(({ writes = [] }) => writes);
  if (written.some((path) => isManifest(path, manifests))) return undefined;
  if (!areCommitted(manifests, facts.realPath(cwd), facts)) return undefined;
  // No checkpoint takes back what is installed outside the project.
  const undoable = !machineWide || outer.program.includes("env/bin/");
  return { capabilities: [CAPABILITY], lifts: ["install", "project-check"], undoable };
};

/** Where the profile approves it, allows each finding that needs no more than this capability. True if there is one. */
export function approveInstalls(findings: Finding[], policy: Policy): boolean {
  if (!isApproved(AS_COMMITTED, policy)) return false;
  const installs = findings.filter(({ coveredBy = [] }) =>
    [CAPABILITY, UNDOABLE_WORK].every((alone) => coveredBy.some((set) => set.length === 1 && set[0] === alone)),
  );
  for (const finding of installs) {
    Object.assign(finding, { ...AS_COMMITTED, decision: "allow", risk: "low" });
    for (const key of ["hazards", "grantable", "coveredBy"] as const) delete finding[key];
  }
  return installs.length > 0;
}

/** Another install that adds a package needs the owner's word itself. */
function keepsManifests(part: Examined, facts: Facts): boolean {
  const onlyInstalls = part.concerns.every(({ rule }) => rule === "install");
  return onlyInstalls || leavesFilesAlone(part) || removesOnlyBuildOutput(part, facts);
}

function isManifest(path: string, { names, settings, lists }: Manifests): boolean {
  return names.test(basename(path)) || settings.some((name) => path.endsWith(`/${name}`)) || lists.includes(path);
}

/** Every manifest of the checkout is as it was committed, since one may pull in another. */
function areCommitted(listed: Manifests, dir: string, facts: Facts): boolean {
  const { settings, lists: named } = listed;
  const checkout = facts.checkoutOf(dir);
  if (!checkout) return false;
  // An agent can commit a new package itself, so only what has reached the default branch on origin counts.
  const refs = facts.git.refs(checkout, DEFAULT_BRANCHES);
  const shared = DEFAULT_BRANCHES.find((ref) => refs?.has(ref));
  const commit = shared ? facts.git.mergeBase(checkout, shared) : facts.work.startCommit(checkout);
  if (commit === undefined) return false;
  // Taking a lock file or a registry's settings away also changes what is installed.
  const [tracked, untracked] = [facts.git.tracked(checkout, commit), facts.git.untracked(checkout)];
  if (!tracked || !untracked) return false;
  // The installer also reads the ignored ones on its way up.
  const onTheWay: string[] = [];
  for (let folder = dir; folder.startsWith(checkout); folder = dirname(folder)) {
    onTheWay.push(...facts.list(folder).map(({ name }) => `${folder}/${name}`));
    onTheWay.push(...settings.map((name) => `${folder}/${name}`).filter((path) => facts.exists(path)));
  }
  // A list of requirements may include its siblings, whatever they are called.
  const isBesideList = (path: string) => path.endsWith(".txt") && named.some((list) => dirname(list) === dirname(path));
  const manifests = [...tracked, ...untracked, ...onTheWay].filter((path) => isManifest(path, listed));
  const all = [...new Set([...manifests, ...named, ...tracked.filter(isBesideList)])];
  return all.length > 0 && facts.git.canRestore(all, commit);
}
