import { isTooBoldForGrant } from "../alarming-words.ts";
import type { RuleId } from "../engine/concerns.ts";
import { raises } from "../engine/examined.ts";
import type { GrantLimits } from "../engine/traits.ts";
import type { Facts } from "../facts/facts.ts";
import { isInTemp, isWithin, locate, segmentsOf } from "../paths/places.ts";
import { findProgram, traitsOf } from "../programs/index.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { type ExaminedCall, type Matcher, throughRunners, valuesOf } from "./capability.ts";

const PLAIN_WORD = /^[a-z][a-z\d:._-]*$/i;
/** What follows such a subcommand is a command or code of its own. */
const RUNS_ITS_ARGUMENTS = "run r exec execute x eval shell sh ssh do with call invoke develop env watch";
/** After a word that tapgate does not know, these show that it was a group, as in `frob job stop`. */
const VERBS = `list ls get show view status create new add set put edit update apply sync import export start stop
  restart enable disable up move rename cancel`.split(/\s+/);
/** To migrate to these is to undo every migration. */
const EMPTY_SCHEMA = /^(0|zero|base|first|VERSION=.*)$/;

const ROUTINE: RuleId[] = ["unknown-program", "changes-state", "migrate", "project-check", "project-work"];
/** A script's body is the project's own, and so are the variables and addresses in it. */
const ROUTINE_IN_SCRIPT: RuleId[] = [...ROUTINE, "environment", "network"];

export const subcommandWithAnyArguments: Matcher = (outer, { facts }) => {
  const invocation = throughRunners(outer);
  const { call } = invocation.part;
  const { grants: limits = {} } = traitsOf(invocation.program);
  if (limits === "exact") return undefined;
  const words = subcommandOf(invocation, limits);
  if (!call?.known || !call.inProject || !words) return undefined;
  const name = words.join(" ");
  if (!mayStayOpen(words, invocation, limits)) return undefined;
  if ((call.input && !isKnown(call.input)) || instructionsOf(invocation, limits).some(isTooBoldForGrant))
    return undefined;
  if (invocation.args.some((word) => leavesTheProject(word, invocation.cwd, facts))) return undefined;
  const isScript = call.inner.some(({ via }) => via !== "wrapper" && via !== "runner");
  if (call.inner.length > 0 && !isScript) return undefined;
  return {
    capabilities: [{ id: `subcommand ${name}`, label: `${name} with any arguments` }],
    lifts: isScript ? ROUTINE_IN_SCRIPT : ROUTINE,
  };
};

function mayStayOpen(words: string[], { args, part }: ExaminedCall, limits: GrantLimits): boolean {
  const subcommand = words.slice(1).join(" ");
  const given = valuesOf(args);
  if (limits.except?.test(subcommand) || given.some((word) => limits.refuses?.test(word))) return false;
  if (limits.only) return limits.only.test(subcommand);
  if (limits.listedOnly && raises(part, "unknown-program")) return false;
  if (raises(part, "migrate") && given.some((word) => EMPTY_SCHEMA.test(word))) return false;
  // In `frob run ls`, the last word was taken for a verb.
  const last = raises(part, "unknown-program") ? words.slice(1).slice(-2) : words.slice(-1);
  return !last.some((word) => isListed(word, RUNS_ITS_ARGUMENTS));
}

/** The program and its subcommands, where they come first. An unknown program is taken to have one, or a group and a verb. */
function subcommandOf({ program, args, part }: ExaminedCall, { byService }: GrantLimits): string[] | undefined {
  const spelled = [program, ...valuesOf(args)];
  const plainUntil = spelled.findIndex((word) => !PLAIN_WORD.test(word));
  const plain = plainUntil < 0 ? spelled : spelled.slice(0, plainUntil);
  const named = (part.call?.stem ?? part.call?.subcommand)?.split(" ");
  let words = findProgram(program) ? named : plain.slice(0, 2);
  if (byService) words = plain.length > 2 ? plain : undefined;
  const next = plain[words?.length ?? 0] ?? "";
  if (words && raises(part, "unknown-program") && VERBS.includes(next)) words = [...words, next];
  // In `frob notes.txt`, the second word is a file.
  if (!named && words?.[1]?.includes(".")) return undefined;
  return words && words.length > 1 && words.every((word, at) => word === plain[at]) ? words : undefined;
}

/** Its words and its input, apart from the messages that it only passes on. */
function instructionsOf({ program, args, part }: ExaminedCall, { messages }: GrantLimits): string[] {
  const words = [program, ...valuesOf(args)];
  if (!messages) return [...words, part.call?.input?.value ?? ""];
  return words.filter((word, at) => !(isListed(words[at - 1] ?? "", messages) && /^[^-].*\s/.test(word)));
}

/** It names a place on this machine outside the project and the temp folder. `/api/users` names none. */
function leavesTheProject(word: Word, cwd: string, facts: Facts): boolean {
  const paths = word.value.replace(/^-\w(?=[/~.])/, "").split(/[=,\s]|:(?!\/\/)/);
  const places = paths.flatMap((value) => (/^[/~]|\.\./.test(value) && locate({ value }, cwd, facts)) || []);
  return places.some(({ path, real }) => {
    if (!real || facts.projectOf(path) || isInTemp(path, facts) || path === "/dev/null") return false;
    return isWithin(path, facts.userHome) || facts.exists(`/${segmentsOf(path)[0] ?? ""}`);
  });
}
