import { basename, resolve } from "node:path";
import type { RuleId } from "../engine/concerns.ts";
import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import type { Facts } from "../facts/facts.ts";
import { isBuildOutput, isToolsOwn } from "../paths/build-output.ts";
import { couldMatch, expandGlob, type FoundFile, filesBeneath } from "../paths/globs.ts";
import { deletedByFind } from "../programs/find.ts";
import { isSecretName } from "../secrets/file-names.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown } from "../shell/value.ts";
import type { Capability } from "../verdict.ts";
import { type ExaminedCall, invocationOf, type Matcher, throughRunners } from "./capability.ts";
import { isInCheckout, readGitCommand } from "./git-command.ts";

const BUILD_OUTPUT: Capability = { id: "delete-build-output", label: "deleting build output and dependencies" };
const RESTORABLE: Capability = { id: "delete-restorable", label: "deleting files that git can give back" };

const FLAGS = "-r -R -f -v -d -q --recursive --force --verbose --quiet";
const DATABASE = /\.(db|sqlite3?|duckdb|rdb|mdb)$/i;
/** People and programs keep things there that no build makes again. */
const SCRATCH_FOLDER = /^\/(\.?tmp|temp)(\/|$)/;
const DATA_FOLDER = /\/(uploads|backups)(\/|$)/i;
const COMPILED_CODE = /\.([cm]?[jt]s|map|class|pyc|html)$/;
/** Each path may cost a few runs of git. */
const MAX_PATHS = 40;
const LIFTS: RuleId[] = ["delete", "destroy", "project-work"];

export const deleting: Matcher = (outer, { facts, before }) => {
  const invocation = throughRunners(outer);
  const paths = pathsRemoved(invocation, facts);
  if (!paths && !sweepsBuildOutput(invocation, facts)) return undefined;
  if (!before.every((part) => leavesFilesAlone(part) || removes(part, facts))) return undefined;
  const lifts: RuleId[] = invocation === outer ? LIFTS : [...LIFTS, "project-check"];
  if (!paths) return { capabilities: [BUILD_OUTPUT], lifts };
  const others = paths.filter((path) => !isDisposable(path, facts));
  if (others.length > 0 && !facts.git.canRestore(others)) return undefined;
  return {
    capabilities: [...(others.length < paths.length ? [BUILD_OUTPUT] : []), ...(others.length > 0 ? [RESTORABLE] : [])],
    lifts,
  };
};

export function removesOnlyBuildOutput(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  return (invocation && pathsRemoved(invocation, facts))?.every((path) => isDisposable(path, facts)) === true;
}

/** It reads, or runs a check. */
export function leavesFilesAlone({ concerns }: Examined): boolean {
  return concerns.every(({ rule }) => rule === "project-check");
}

function removes(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  if (!invocation) return false;
  return pathsRemoved(throughRunners(invocation), facts) !== undefined || sweepsBuildOutput(invocation, facts);
}

/** `find … -delete` inside build output, or in the project for names such as `*.pyc` that git does not track. */
function sweepsBuildOutput({ program, args, cwd, part }: ExaminedCall, facts: Facts): boolean {
  const found = program === "find" && part.call?.known ? deletedByFind(args) : undefined;
  if (!found || found.roots.length > MAX_PATHS) return false;
  const { roots, names } = found;
  const dir = facts.realPath(cwd);
  const isMatched = (file: string) =>
    names?.some((name) => couldMatch(name.toLowerCase(), basename(file).toLowerCase(), true));
  const holdsOnlyOutput = (path: string) =>
    names?.every(isToolsOwn) ? facts.git.tracked(path)?.some(isMatched) === false : isDisposable(path, facts);
  return roots.every((root) => (root.value === "." ? [dir] : pathsOf(root, dir, facts))?.every(holdsOnlyOutput));
}

/** All that a plain removal takes away. Undefined unless each path is known and lies in the project. */
function pathsRemoved(invocation: ExaminedCall, facts: Facts): string[] | undefined {
  const git = readGitCommand(invocation, facts);
  const isRemoval = git ? git.verb === "rm" : /^(rm|rmdir|unlink|rimraf)$/.test(invocation.program);
  const dir = git ? git.dir : invocation.part.call?.known && facts.realPath(invocation.cwd);
  if (!isRemoval || !dir) return undefined;
  const { flags, operands } = new Options((git ?? invocation).args, { switches: FLAGS });
  // git and rimraf expand wildcards by their own rules.
  const expandsItself = git !== undefined || invocation.program === "rimraf";
  const isOdd = (word: Word) => !isKnown(word) || (expandsItself && /^:|[*?[{(\\]/.test(word.value));
  if (flags.some(({ listed }) => !listed) || operands.some(isOdd)) return undefined;

  const paths = operands.flatMap((word) => pathsOf(word, dir, facts) ?? [undefined]);
  return paths.length > 0 && paths.length <= MAX_PATHS && paths.every((path) => path !== undefined) ? paths : undefined;
}

function pathsOf({ value, glob, hidden }: Word, dir: string, facts: Facts): string[] | undefined {
  if (value.includes("**") || value.startsWith("~") || value.replace(/^(\.\.?\/)*/, "").includes(".."))
    return undefined;
  const spelled = resolve(dir, value);
  const matches = glob ? expandGlob(spelled, hidden === true, facts) : [];
  const paths = matches?.length === 0 ? [spelled] : matches;
  // Through a link, what goes depends on a last slash.
  const isPlain = (path: string) => facts.realPath(path) === path && (facts.projectOf(path) ?? path) !== path;
  return paths?.every(isPlain) ? paths : undefined;
}

/** Build output that holds no data or key of the owner's, and no change to a tracked file. */
function isDisposable(path: string, facts: Facts): boolean {
  const project = facts.projectOf(path);
  const inProject = (file: string) => file.slice(project?.length);
  const isData = (file: string) => DATABASE.test(file) || DATA_FOLDER.test(inProject(file)) || isSecretName(file);
  if (!isBuildOutput(path, facts) || isData(path) || SCRATCH_FOLDER.test(inProject(path))) return false;
  // Tools keep their caches in databases, but a folder such as `out` may hold the application's.
  const mayHoldData = !/^\.|^node_modules$/.test(basename(path));
  // Compiled code mirrors its source, where `uploads` may well be a module.
  const isKept = (file: FoundFile) => !COMPILED_CODE.test(file.name) && isData(file.path);
  if (mayHoldData && filesBeneath(path, facts, true).some(isKept)) return false;
  return !isInCheckout(path, facts) || facts.git.tracked(path)?.length === 0 || facts.git.canRestore([path]);
}
