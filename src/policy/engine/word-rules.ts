import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Word } from "../shell/steps.ts";
import { isListed } from "../wording.ts";
import type { Call } from "./call.ts";
import type { Options } from "./options.ts";
import { changes, type Place, type Program, type Shape } from "./program.ts";

/** Applies the fields of an entry that look at what its words say. */
export function applyWordRules(entry: Program, call: Call, options: Options): void {
  const wordsIn = (place: Place): Word[] => {
    if (place === "args") return call.args;
    if (place === "operands") return options.operands;
    return place === "first" ? options.operands.slice(0, 1) : options.valuesOf(place);
  };
  const byPlace = (shapes: Program["accepts"] = {}) => Object.entries(shapes) as [Place, Shape][];

  for (const { name, value, word } of options.find(entry.listens)) {
    // With no address after it, such a flag means every address.
    const address = value ?? call.args[call.args.indexOf(word) + 1];
    if (!isLoopbackUrl(address?.value ?? "")) call.has(changes("can open the dev server to other machines"), name);
  }
  if (entry.argumentFiles) {
    const words = [...options.operands, ...options.flags.flatMap(({ value }) => value ?? [])];
    for (const word of words) if (word.value.startsWith("@")) call.unclear(word);
  }
  for (const [place, shape] of byPlace(entry.accepts))
    for (const word of wordsIn(place)) if (!fits(word, shape)) call.unclear(word);
  for (const [place, shape] of byPlace(entry.refuses))
    for (const word of wordsIn(place)) if (fits(word, shape)) call.unclear(word);

  for (const rule of entry.when ?? []) {
    const found = wordsIn(rule.in).filter((word) => ("is" in rule ? fits(word, rule.is) : !fits(word, rule.isNot)));
    if (rule.quoted) for (const { value } of found) call.has(rule.rating, value);
    else if (found.length > 0) call.has(rule.rating);
  }
}

function fits(word: Word, shape: Shape): boolean {
  if (Array.isArray(shape)) return shape.some((each) => fits(word, each));
  return typeof shape === "string" ? isListed(word.value, shape) : shape.test(word.value);
}
