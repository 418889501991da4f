import { isScratch } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { isBlock } from "./built-in-blocks.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Program, Rating, Role } from "./program.ts";
import { hazardOfVerbs } from "./verbs.ts";
import { applyWordRules } from "./word-rules.ts";

const INHERITED = [
  "values",
  "optional",
  "switches",
  "reads",
  "writes",
  "uses",
  "buildsInto",
  "folder",
  "edits",
] as const;

/** Judges a call by a program's entry. */
export function apply(entry: Program, outer: Call): void {
  const [only, second] = outer.args;
  const isSubcommand = outer.name.includes(" ");
  const isBlocked = typeof entry.rating === "object" && isBlock(entry.rating.rule);
  const helpFlags = isSubcommand ? (entry.helps ? "--help" : "") : "--help --version";
  if (only && !second && !isBlocked && isListed(only.value, helpFlags)) return;

  const options = scan(entry, outer.args);
  const [folder, other] = options.find(entry.folder);
  // Programs differ on whether a second folder replaces the first or lies inside it.
  if (folder && (other || !folder.listed || !options.flags.includes(folder))) outer.unclear((other ?? folder).word);
  const call = folder?.value ? outer.in(folder.value) : outer;
  judgeFlags(entry, call, options);

  const [first, ...rest] = options.operands;
  if (entry.commands && first) {
    for (const flag of options.flags) if (!flag.listed) call.unclear(flag.word);
    if (options.separatorAt === 0) call.unclear(first);
    applyWordRules(entry, call, options);
    entry.judge?.(call, options);
    applySubcommand(entry, call.after(options), first, rest);
    return;
  }
  if (entry.rating === "work" && entry.does) call.raiseRoutine("project-work", entry.does);
  else if (entry.rating) call.has(entry.rating);
  else if (entry.commands && !options.has("--help --version -h -v -V"))
    call.raise("unknown-program", "is given no subcommand");
  if (isSubcommand || entry.routine) call.setStem(call.outcome.stem ?? call.name);
  judgeOperands(entry, call, options);
  applyWordRules(entry, call, options);
  judgeRewriting(entry, call, options);
  runCommands(entry, call, options);
  entry.judge?.(call, options);
  // "It writes a" would be the wrong headline for `mv a b`.
  if (entry.does && !entry.rating && call.outcome.concerns.some(({ incidental }) => incidental))
    call.add({ rule: "project-work", reason: `${call.name} ${entry.does}.` });
}

export function scan(entry: Program, args: Word[]): Options {
  const { values, reads, writes, uses, buildsInto, folder, scripts, switches, edits, unless = {} } = entry;
  return new Options(args, {
    ...entry,
    values: [values, reads, writes, uses, buildsInto, folder, scripts].join(" "),
    switches: [switches, edits, ...Object.keys(unless)].join(" "),
    inOrder: entry.inOrder || entry.commands !== undefined,
  });
}

function applySubcommand(parent: Program, call: Call, word: Word, args: Word[]): void {
  const named = Object.entries(parent.commands ?? {}).find(([names]) => isListed(word.value, names));
  const found = isLiteral(word) ? (named?.[1] ?? parent.commands?.["*"]) : undefined;
  call.setSubcommand(word);
  if (!found) {
    // Some programs take any other word for a file.
    call.touch(word, "mention");
    applyUnknown(call.with({ name: `${call.name} ${brief(word)}`, args }));
    return;
  }
  const own = typeof found === "string" || "rule" in found ? { rating: found } : found;
  const child: Program = { helps: named && parent.helps, wholeWords: parent.wholeWords, ...own };
  if (!own.strict) {
    for (const key of INHERITED) if (parent[key]) child[key] = `${parent[key]} ${own[key] ?? ""}`;
    child.unless = { ...parent.unless, ...own.unless };
  }
  // An entry for any other word is handed that word too, unless it is just a rating.
  const keepsWord = !named && own === found;
  apply(
    child,
    keepsWord ? call.with({ args: [word, ...args] }) : call.with({ name: `${call.name} ${brief(word)}`, args }),
  );
}

export function applyUnknown(call: Call): void {
  const hazard = hazardOfVerbs(call.name, call.args);
  if (hazard) call.has(hazard);
  else call.raise("unknown-program", "is not a command that tapgate knows");
  for (const word of call.args) call.touch(word, "mention");
  call.markUnknown();
}

function judgeFlags(entry: Program, call: Call, options: Options): void {
  if (entry.inert) return;
  for (const word of options.unclear) call.unclear(word);
  for (const word of options.operands) if (options.separatorAt !== 0 && call.couldMatchOption(word)) call.unclear(word);

  if (entry.forwardsFlags && !entry.inOrder && options.separatorAt !== undefined) {
    for (const word of options.operands) if (word.value.startsWith("-")) call.unclear(word);
  }

  for (const [names, rating] of Object.entries(entry.unless ?? {})) {
    for (const { name, value } of options.find(names)) {
      call.has(rating, name);
      if (value) call.touch(value, "mention");
    }
  }
  for (const role of ["read", "write", "use"] as const) {
    for (const { value, word } of options.find(entry[`${role}s`])) {
      const isInPlace = entry.readsFirst && options.operands.some((operand) => operand.value === value?.value);
      // Some tools send their report to an address that is given in place of a file.
      if (!value || (role === "write" && value.value.includes("://"))) call.unclear(value ?? word);
      if (value) call.touch(value, role === "write" && !isInPlace ? "replace" : role);
    }
  }
  for (const folder of options.valuesOf(entry.buildsInto))
    call.touch(folder, isScratch(call.pathOf(folder), call.facts) ? "write" : "use");

  if (entry.strict) for (const { listed, word } of options.possible) if (!listed) call.unclear(word);

  const role = usualRole(entry.rating);
  for (const { name, listed, value, word } of options.flags) {
    if (listed) {
      // A glob after a flag spills its other matches into the operands.
      if (value?.glob && !value.standIn) call.touch(value, role === "text" && !entry.inOrder ? "read" : role);
      if (value && call.couldMatchOption(value)) call.unclear(value);
      continue;
    }
    if (entry.strict) call.unclear(word);
    // Whatever such a flag means, what it carries may be a path.
    const attached = /^-[./~]$/.test(name) ? /[./~].*/s.exec(word.value)?.[0] : undefined;
    const carried = value ?? (attached === undefined ? undefined : { value: attached });
    if (carried && entry.operands !== "text") call.touch(carried, role);
  }
}

function judgeOperands(entry: Program, call: Call, options: Options): void {
  const [edit] = options.find(entry.edits);
  if (edit) call.raiseRoutine("project-work", `${edit.name} rewrites files`);
  const roles = [entry.operands ?? usualRole(entry.rating)].flat();
  touchOperands(call, options.operands, roles);
  if (edit) call.rewrites(options.operands);
}

function judgeRewriting({ rewritesUnless: reportsOnly }: Program, call: Call, options: Options): void {
  if (reportsOnly === undefined) return;
  // `--check=false` and `--no-check` each undo a `--check`.
  const given = options.flags.filter(({ name }) => isListed(name.replace(/^--no-/, "--"), reportsOnly));
  if (given.length > 0 && given.every(({ name, value }) => !value && isListed(name, reportsOnly))) return;
  call.raiseRoutine("project-work", "rewrites source files");
  call.rewrites(options.operands);
}

function runCommands({ scripts, wrapsAfter }: Program, call: Call, options: Options): void {
  for (const script of options.valuesOf(scripts)) call.runScript(script);
  if (wrapsAfter === undefined) return;
  for (const word of options.operands.slice(0, wrapsAfter)) if (word.splits || word.glob) call.unclear(word);
  call.run(options.operands.slice(wrapsAfter));
}

/** The last role repeats. A glob may fill every role from its own on. */
export function touchOperands(call: Call, operands: Word[], roles: Role[]): void {
  operands.forEach((operand, at) => {
    const from = Math.min(at, roles.length - 1);
    for (const role of roles.slice(from, operand.glob || operand.splits ? undefined : from + 1))
      call.touch(operand, role);
  });
}

function usualRole(rating: Rating | undefined): Role {
  if (rating === undefined) return "text";
  if (typeof rating === "object") return "mention";
  return rating === "read" ? "read" : "use";
}
