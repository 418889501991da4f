import { mayReachProtectedBranch } from "../capabilities/push.ts";
import { effectsOfKind } from "../effects.ts";
import type { Facts } from "../facts/facts.ts";
import { isInTemp, isWithin, locate } from "../paths/places.ts";
import { findProgram, traitsOf } from "../programs/index.ts";
import type { Word } from "../shell/steps.ts";
import { UNKNOWN } from "../shell/value.ts";
import { type Concern, isGrave } from "./concerns.ts";
import { type Examined, startedBy, withInnerParts } from "./examined.ts";
import { exactPattern, wordsSpelledBy } from "./patterns.ts";
import { hazardOfVerbs } from "./verbs.ts";

/** Stands for a wildcard where a program needs some operand before it shows what it does. */
const PLAIN_WORD = "x";

/** The command that an invocation stands in. */
export interface Scene {
  facts: Facts;
  /** All of its parts, with what they start. */
  parts(): Examined[];
  examine(command: string, cwd: string): Examined[];
}

/**
 * Whether a pattern that matches an invocation spells out all that is grave in it. It does where its own words, with
 * nothing telling in place of its wildcards, do the same harm, and name each protected branch and place outside the project.
 */
export function spellsOutHarm(pattern: string, part: Examined, concerns: Concern[], scene: Scene): boolean {
  const { call, cwd = UNKNOWN } = part;
  const spelled = call?.spellings.map((words) => wordsSpelledBy(pattern, words)).find(Boolean) ?? [];
  const fixed = spelled.filter((word) => word !== undefined);
  const isExact = fixed.length === spelled.length;
  if (pushesToProtectedBranch(part, concerns, scene, fixed, isExact)) return false;

  const isOwnPush = ({ rule }: Concern) => rule === "push" && pushesItself(part);
  const grave = concerns.filter((concern) => isGrave(concern) && !isOwnPush(concern) && !concern.runsThrough);
  if (!isExact && !spellsOutCodeFlags(part, concerns, fixed)) return false;
  if (grave.length === 0 || (isExact && !call?.input)) return true;
  const tool = toolIn(part);
  const [program = ""] = tool?.spellings[0] ?? [];
  const isBareName = fixed.length === 1 || fixed.at(-1) === program;
  if (spelled[0] === undefined || (isBareName && !nameTellsHarm(program, tool?.args ?? []))) return false;

  const named = fixed.flatMap((word) => locate({ value: word.replace(/^[\w-]+=/, "") }, cwd, scene.facts) ?? []);
  return [fixed, spelled.map((word) => word ?? PLAIN_WORD)].some((words) => {
    const plain = scene.examine(exactPattern(words), cwd);
    const places = [...named.map(({ path }) => path), ...plain.flatMap((each) => changedOutside(each, scene.facts))];
    const isNamed = (path: string) => places.some((place) => isWithin(path, place));
    const raised = plain.flatMap(withInnerParts).flatMap((each) => each.concerns.filter(isGrave));
    const count = (list: Concern[], wanted: string) => list.filter(({ rule }) => rule === wanted).length;
    const isRaised = ({ rule }: Concern) => count(raised, rule) >= (rule === "write-outside" ? 1 : count(grave, rule));
    const isSameSubcommand =
      !findProgram(program) || plain.some((each) => toolIn(each)?.subcommand === tool?.subcommand);
    return isSameSubcommand && grave.every(isRaised) && changedOutside(part, scene.facts).every(isNamed);
  });
}

/** A wildcard stands for no flag that runs other code, as `git -c` does, unless running code is the program's use. */
function spellsOutCodeFlags(part: Examined, concerns: Concern[], fixed: string[]): boolean {
  const [words = []] = toolIn(part)?.spellings ?? [];
  const runsCodeAnyway =
    traitsOf(words[0] ?? "").interprets ||
    startedBy(part, "script").length > 0 ||
    concerns.some(({ rule }) => rule === "project-check");
  const count = (flag: string, list: string[]) => list.filter((word) => word.startsWith(flag)).length;
  const flags = concerns.flatMap(({ runsThrough }) => runsThrough ?? []);
  return runsCodeAnyway || flags.every((flag) => count(flag, fixed) >= Math.max(1, count(flag, words)));
}

/** `dropdb` has one use. `vercel` and `make` have many, whatever they do when given nothing. */
function nameTellsHarm(name: string, args: Word[]): boolean {
  const entry = findProgram(name);
  const hasOneUse = !entry || (!entry.commands && (typeof entry.rating === "object" || !!hazardOfVerbs(name, [])));
  return hasOneUse && !hazardOfVerbs("", args);
}

/** A push in a script is spelled out by the script's name. */
function ownParts(part: Examined): Examined[] {
  return [part, ...startedBy(part, "runner").flatMap(ownParts)];
}

/** What a runner such as `npx` starts, or else the invocation itself. */
function toolIn(part: Examined): Examined["call"] {
  return ownParts(part).at(-1)?.call;
}

function pushesItself(part: Examined): boolean {
  return ownParts(part).some((each) => effectsOfKind(each, "push").length > 0);
}

function pushesToProtectedBranch(part: Examined, concerns: Concern[], scene: Scene, words: string[], isExact: boolean) {
  if (!concerns.some(isGrave)) return false;
  const own = ownParts(part);
  return own.some((each) =>
    effectsOfKind(each, "push").some((push) => {
      // `git push --all` and `--tags` say in full what they send.
      if (push.dryRun || (isExact && push.extra)) return false;
      const neighbours = scene.parts().filter((other) => !withInnerParts(other).includes(each));
      return mayReachProtectedBranch(push, each, { facts: scene.facts, before: [], neighbours }, words);
    }),
  );
}

function changedOutside(part: Examined, facts: Facts): string[] {
  const paths = withInnerParts(part).flatMap((each) => [
    ...(each.writes ?? []),
    ...effectsOfKind(each, "remove", "overwrite", "discard").flatMap((files) => [...files.paths, ...files.within]),
  ]);
  return paths.filter((path) => !facts.projectOf(path) && !isInTemp(path, facts) && !path.startsWith("/dev/"));
}
