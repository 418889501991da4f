import { basename } from "node:path";
import { quote } from "shell-quote";
import { isTooBoldForGrant } from "../alarming-words.ts";
import { findProgram, traitsOf } from "../programs/index.ts";
import { isKnown } from "../shell/value.ts";
import type { Scene } from "./allowance.ts";
import type { Concern, RuleId } from "./concerns.ts";
import { type Examined, raises, withInnerParts } from "./examined.ts";
import { isApproved, type Policy, userConcerns } from "./weigh.ts";

/** Longer text is not searched for commands. */
const MAX_LENGTH = 4000;
/** Prose and data raise these when they are read as a command. */
const VAGUE: RuleId[] = ["unknown-program", "unknown-option", "unknown-word", "opaque", "environment"];

type Setting = Pick<Scene, "examine"> & { policy: Policy; before: Examined[] };

/** All that speaks against a part is that tapgate does not know a program in it. */
export function isMerelyUnknown(part: Examined, asks: Concern[], setting: Setting): boolean {
  if (!part.call?.known || asks.some(({ rule }) => rule !== "unknown-program")) return false;
  return withInnerParts(part).every((each) => !raises(each, "unknown-program") || looksHarmless(each, setting));
}

function looksHarmless({ call, cwd }: Examined, setting: Setting): boolean {
  if (!call?.known || cwd === undefined) return false;
  const [program = "", ...args] = call.spellings[0];
  if (isFamiliar(program, args)) return false;
  const texts = [...args, ...textsPipedTo(call, setting.before)];
  if (texts.join(" ").length > MAX_LENGTH || [program, ...texts].some(isTooBoldForGrant)) return false;

  // The program may be a wrapper, which runs the words from any one on, or a text as a script.
  const tails = args.map((_, at) => args.slice(at));
  if (userConcerns(tails, setting.policy).length > 0) return false;
  const commands = tails.filter(([name = "", ...rest]) => isFamiliar(name, rest)).map((words) => quote(words));
  const scripts = texts.filter((text) => /\s/.test(text)).map((text) => text.replace(/^-[\w-]+=/, ""));
  const handedOn = [...commands, ...scripts].flatMap((text) => setting.examine(text, cwd)).flatMap(withInnerParts);
  return !handedOn.some((each) => isHazard(each, setting.policy));
}

function isFamiliar(program: string, args: string[]): boolean {
  // Its unlisted subcommand may be another name for a hazard, as `npm pub` is.
  if (findProgram(basename(program))) return true;
  // These have no entry, but are known to deploy, hold secrets or run what they are given.
  const { actsElsewhere, grants, interprets, launches, oftenWrapped } = traitsOf(basename(program));
  const isLaunch = Array.isArray(launches) ? launches.some((subcommand) => args.includes(subcommand)) : launches;
  return Boolean(actsElsewhere || grants === "exact" || interprets || isLaunch || oftenWrapped);
}

/** Where it is not known what arrives, the earlier parts' arguments may be it. */
function textsPipedTo({ input }: NonNullable<Examined["call"]>, before: Examined[]): string[] {
  if (!input) return [];
  const isUnknownPipe = input.from === "pipe" && !isKnown(input);
  return isUnknownPipe ? before.flatMap(({ call }) => call?.spellings[0].slice(1) ?? []) : [input.value];
}

function isHazard(part: Examined, policy: Policy): boolean {
  const [program = "", ...args] = part.call?.spellings[0] ?? [];
  if (traitsOf(program).oftenWrapped || (raises(part, "unknown-program") && isFamiliar(program, args))) return true;
  return [...part.concerns, ...userConcerns([[program, ...args]], policy)].some(
    (concern) => !VAGUE.includes(concern.rule) && !isApproved(concern, { ...policy, profile: "relaxed" }),
  );
}
