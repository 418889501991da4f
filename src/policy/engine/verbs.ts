import type { Word } from "../shell/steps.ts";
import { isListed, wordsOf } from "../wording.ts";
import { deletes, destroys, type Hazard, installs, publishes, reveals, sends } from "./program.ts";

/** Further on, a word is more often a name or a value than a verb. */
const MAX_VERB_DEPTH = 4;
const READING =
  "list ls show get describe status info view search find inspect diff log logs help check lint test validate";
const DESTROYING = "drop destroy delete del reset purge wipe nuke erase truncate flush flushall teardown terminate";
const RUN_TOGETHER = /^(drop|reset|wipe|flush)(db|user|all)$/i;
const PUBLISHING = "deploy publish push promote rollout rollback unpublish undeploy";

function hazardOfVerb(verb: string): Hazard | undefined {
  if (isListed(verb, DESTROYING)) return destroys("delete data");
  if (isListed(verb, PUBLISHING)) return publishes("publish or deploy");
  if (isListed(verb, "send upload submit post share")) return sends("send data out");
  if (isListed(verb, "rm remove prune kill")) return deletes("remove something");
  if (isListed(verb, "install uninstall upgrade")) return installs("change what is installed");
  if (isListed(verb, "decrypt reveal")) return reveals("show secrets");
  return undefined;
}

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
  const verbs = words.filter((word, at) => !onlyReads(at) || (isListed(word, DESTROYING) && at === words.length - 1));
  const flags = plain.filter((value) => value.startsWith("--")).map((flag) => flag.slice(2));

  for (const verb of [...verbs, ...flags]) {
    const hazard = hazardOfVerb(verb);
    if (hazard) return { ...hazard, does: `may ${hazard.does}, going by "${verb}"` };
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
