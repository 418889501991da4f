import { type Harm, harmOfVerb } from "../alarming-words.ts";
import type { Word } from "../shell/steps.ts";
import { isListed, wordsOf } from "../wording.ts";
import { deletes, destroys, type Hazard, installs, publishes, reveals, sends } from "./program.ts";

/** Further on, a word is more often a name or a value than a verb. */
const MAX_VERB_DEPTH = 4;
const READING =
  "list ls show get describe status info view search find inspect diff log logs help check lint test validate";
const RUN_TOGETHER = /^(drop|reset|wipe|flush)(db|user|all)$/i;

const HAZARDS: Record<Harm, Hazard> = {
  destroy: destroys("delete data"),
  publish: publishes("publish or deploy"),
  send: sends("send data out"),
  remove: deletes("remove something"),
  install: installs("change what is installed"),
  reveal: reveals("show secrets"),
};

/**
 * What a command that tapgate does not know says of itself, in its name, its subcommands or a flag such as `--push`.
 * Words can make a command look worse, and never better.
 */
export function hazardOfVerbs(name: string, args: Word[]): Hazard | undefined {
  if (args.at(-1)?.value === "--help") return undefined;
  const plain = args.map(({ value }) => value).filter((value) => /^(--)?[a-z][\w:-]*$/i.test(value));
  const subcommands = plain.filter((value) => !value.startsWith("-")).slice(0, MAX_VERB_DEPTH);
  const words = [...name.split(" "), ...subcommands].flatMap((each) => wordsOf(each.replace(RUN_TOGETHER, "$1 $2")));
  // In `deploy list` and `show deploy`, the alarming word is only what gets listed.
  const firstReading = words.findIndex((word) => isListed(word, READING));
  const onlyReads = (at: number) => firstReading >= 0 && firstReading <= at + 1;
  if (/\b(import|restore) (db|database)\b|\b(db|database) (import|restore)\b/.test(words.join(" ")) && firstReading < 0)
    return destroys("may replace a database's data");
  const verbs = words.filter(
    (word, at) => !onlyReads(at) || (harmOfVerb(word) === "destroy" && at === words.length - 1),
  );
  const flags = plain.filter((value) => value.startsWith("--")).map((flag) => flag.slice(2));

  // As a flag, or beside a build, `release` is only a mode.
  const isBuild = words.some((word) => isListed(word, "build compile"));
  const isMode = (word: string) => word === "release" && (isBuild || !verbs.includes(word));

  for (const verb of [...verbs, ...flags].filter((word) => !isMode(word))) {
    const harm = harmOfVerb(verb);
    if (harm) return { ...HAZARDS[harm], does: `may ${HAZARDS[harm].does}, going by "${verb}"` };
  }
  return undefined;
}

/** SQL, or a call of a database's library, that deletes or overwrites rows. */
export function losesData(text: string): boolean {
  return [
    /\b(drop|alter)\s+(table|database|schema|index|view|user|role|column)\b/i,
    /\b(delete\s+from|truncate\s+["`\w]|update\s+\S+\s+set\s)/i,
    /\.(drop(Database)?|delete(Many|_all)|destroy_all|flush(all|db))\b(?![./-])|(\.|::)(delete|truncate)\(/,
  ].some((form) => form.test(text));
}

/** A shell command that deletes files, discards work or pushes. */
export function losesFiles(text: string): boolean {
  return /(^|[\s;&|])(rm\s+-\w*[rf]|git\s+(push|clean|reset\s+--hard)\b)/.test(text);
}
