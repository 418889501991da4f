import { basename } from "node:path";
import { isTooBoldForGrant } from "../alarming-words.ts";
import { traitsOf } from "../programs/index.ts";
import type { Concern } from "./concerns.ts";
import { type Examined, raises, withInnerParts } from "./examined.ts";

/** All that speaks against a part is that tapgate does not know a program in it. */
export function isMerelyUnknown(part: Examined, asks: Concern[]): boolean {
  const unknown = withInnerParts(part).filter((each) => raises(each, "unknown-program"));
  return (
    part.call?.known === true && asks.every(({ rule }) => rule === "unknown-program") && unknown.every(looksHarmless)
  );
}

function looksHarmless({ call }: Examined): boolean {
  if (!call?.known) return false;
  const [program = "", ...args] = call.spellings[0];
  // Such a program is known to deploy, hold secrets or run what it is given, whichever subcommand this is.
  const { actsElsewhere, grants, interprets, launches } = traitsOf(basename(program));
  if (actsElsewhere || grants === "exact" || interprets || launches === true) return false;
  if (Array.isArray(launches) && launches.some((subcommand) => args.includes(subcommand))) return false;
  if (args.some((word) => traitsOf(word).oftenWrapped)) return false;
  return ![program, ...args, call.input?.value ?? ""].some(isTooBoldForGrant);
}
