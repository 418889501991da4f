import type { Word } from "../shell/steps.ts";
import { spell, type Value } from "../shell/value.ts";
import { programName } from "./dispatch.ts";

/**
 * The ways in which a pattern may write an invocation. The first has the program's plain name.
 * Others have its path as given, `~` for the home folder, or the variables that are set for it in front.
 */
export function spellingsOf(words: Word[], settings: Value[], userHome: string): [string[], ...string[][]] {
  const [program, ...args] = words.map((word) => spell(word));
  const plain = [spell({ value: words[0] ? programName(words[0]) : "" }), ...args];
  const spellings = program === undefined || program === plain[0] ? [plain] : [plain, [program, ...args]];

  const isInHome = (word: string) => word === userHome || word.startsWith(`${userHome}/`);
  if (plain.some(isInHome))
    spellings.push(plain.map((word) => (isInHome(word) ? `~${word.slice(userHome.length)}` : word)));

  const prefix = settings.map((setting) => spell(setting));
  const withSettings = prefix.length > 0 ? spellings.map((each) => [...prefix, ...each]) : [];
  return [plain, ...spellings.slice(1), ...withSettings];
}
