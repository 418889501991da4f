import type { Call, Role } from "./call.ts";
import type { Hazard, Level, Rating, RuleId } from "./concerns.ts";
import type { Options, Syntax } from "./options.ts";
import type { Traits } from "./traits.ts";

export type { Hazard, Level, Rating, Role };

/** Some of a call's words: all of them, its operands, the first of those, or the values of the flags in a list. */
export type Place = "args" | "operands" | "first" | `-${string}`;
/** What a word may look like: a list of words, a pattern, or any of several. */
export type Shape = string | RegExp | Shape[];

/** A word that gives a program another rating. With `quoted`, the reason names that word. */
type WordRule = { in: Place; rating: Rating; quoted?: boolean } & ({ is: Shape } | { isNot: Shape });

/** What a program or one of its subcommands does. Lists are text with spaces between. */
export interface Program extends Syntax, Traits {
  /** With `commands`, the rating when none is given. */
  rating?: Rating;
  /** For the rating `work`, or where it only writes its paths, what it does to what: "stages files". */
  does?: string;
  /** What it does with each operand; the last role repeats. By default it reads, uses or mentions them, by `rating`. */
  operands?: Role | Role[];
  /** Flags whose value is a file that it reads. */
  reads?: string;
  /** Flags whose value is a file that it replaces. */
  writes?: string;
  /** It reads all of its input before it writes, so it can edit a file in place. */
  readsFirst?: boolean;
  /** Flags whose value is a path that it loads or runs, which must lie in the project. */
  uses?: string;
  /** Flags whose value is a folder for its output. In the project that is part of the check; in the temp folder, work. */
  buildsInto?: string;
  /** Flags whose value is the folder that it works in. */
  folder?: string;
  /** Flags that make it rewrite its operands. */
  edits?: string;
  /** It rewrites its operands, unless one of these flags makes it only report. */
  rewritesUnless?: string;
  /** Flags whose value is shell text that it runs. */
  scripts?: string;
  /** Flags whose value is an address to listen on, which must be this machine's own. */
  listens?: string;
  /** It starts the command in its operands, after this many operands of its own. */
  wrapsAfter?: number;
  /** Flags that give it another rating. */
  unless?: Record<string, Rating>;
  /** Other words that do. */
  when?: WordRule[];
  /** In these places, a word of any other shape asks, as a flag that is not known does. */
  accepts?: Partial<Record<Place, Shape>>;
  /** And in these, a word of this shape. */
  refuses?: Partial<Record<Place, Shape>>;
  /** It reads more flags from `@file`, even where a flag's value should stand. */
  argumentFiles?: boolean;
  /** No flag of it does harm, so a word that is not known needs no look. */
  inert?: boolean;
  /** A grant for it may leave its arguments open, as one for a subcommand may. */
  routine?: boolean;
  /** A flag that is not listed asks. */
  strict?: boolean;
  /** So does a flag after `--`, which it would hand to another program. */
  forwardsFlags?: boolean;
  /** Subcommands by their names. They inherit its flags; `*` stands for any other. */
  commands?: Record<string, Program | Rating>;
  /** `--help` after a subcommand only prints help. */
  helps?: boolean;
  /** Traits that hold for only some of its names. */
  only?: Record<string, Traits>;
  /** For grammar that data cannot express. */
  judge?(call: Call, options: Options): void;

  /** Examples, which one test runs. `standard` approves `allows`; `relaxed` adds `relaxes` and asks about `asks`. */
  allows?: string[];
  relaxes?: string[];
  asks?: string[];
  denies?: string[];
}

export interface NamedProgram extends Program {
  names: string;
}

export function program(names: string, entry: Program): NamedProgram {
  return { names, ...entry };
}

const hazard =
  (rule: RuleId, usual: string) =>
  (does = usual): Hazard => ({ rule, does });

export const changes = (does: string): Hazard => ({ rule: "changes-state", does });
export const installs = hazard("install", "installs or removes packages");
export const migrates = hazard("migrate", "changes the database's tables or rows");
export const connects = hazard("network", "reaches another machine");
export const sends = hazard("send-data", "sends data out");
export const publishes = hazard("publish", "publishes or deploys");
export const deletes = hazard("delete", "removes files");
export const destroys = hazard("destroy", "deletes data for good");
export const runs = hazard("runs-code", "runs another program");
export const pushes = hazard("push", "sends commits to a remote");
export const elevates = hazard("privilege", "runs commands as another user");
export const powers = hazard("power", "stops or restarts the machine");
export const pries = (does: string): Hazard => ({ rule: "private-file", does });
export const runsInput: Hazard = { rule: "opaque", does: "runs whatever arrives on its input" };
export const reveals = hazard("secret", "can show secrets");
