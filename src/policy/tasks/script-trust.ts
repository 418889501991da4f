import { isBlock } from "../engine/built-in-blocks.ts";
import type { Concern, RuleId } from "../engine/concerns.ts";
import type { Examined, Trust } from "../engine/examined.ts";
import { losesData } from "../engine/verbs.ts";
import type { Facts } from "../facts/facts.ts";
import { filesAt, holdsWork } from "../paths/lost-work.ts";
import { isInTemp } from "../paths/places.ts";
import { findProgram, traitsOf } from "../programs/index.ts";
import { UNKNOWN } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { definesFunction } from "./shell-script.ts";

const NOT_KNOWN: RuleId[] = [
  "unknown-program",
  "unknown-option",
  "unknown-word",
  "opaque",
  "environment",
  "remote-read",
];
const GUESSED_FROM_NAME: RuleId[] = ["destroy", "delete", "publish", "send-data"];
const PICKS_TEST_DATABASE = /^(\w+_ENV|--env)=test(ing)?$/;
const TIDYING = /clean|^(kill|rmdir|--emptyOutDir)$/i;
const EDITING_FLAG = /^--(fix|write|autocorrect|auto-correct)(-\w+)?$/;
const EDITING_WORD = /^(--(in-place|apply|update).*|fmt|format|fix)$/;
const EDITING_LETTER = /^-([wuaA]|i.*)$/;

/** What is left to say against the parts of a script's body. */
export function applyTrust(parts: Examined[], script: string, trust: Trust, facts: Facts): Examined[] {
  const named = parts.every((part) => isHarmless(part, facts)) ? [] : trust.unlessHarmless;
  const trustPart = (part: Examined): Examined => {
    const { call } = part;
    const words = call?.spellings[0] ?? [];
    const [program = ""] = words;
    const isOwnFunction = /^[\w:-]+$/.test(program) && definesFunction(script, program) && !findProgram(program);
    const concerns = part.concerns.map(asAsk).filter((concern) => {
      if (concern.rule === "project-work") return !trust.isCheck || editsSource(part, facts);
      if (!trust.lenient) return true;
      // A function's body is judged where it stands, so its name need not be.
      return isHazard(concern, part, facts) && !(isOwnFunction && GUESSED_FROM_NAME.includes(concern.rule));
    });
    if (words.some((word) => EDITING_FLAG.test(word)) && !concerns.some(({ rule }) => rule === "project-work")) {
      concerns.push({ rule: "project-work", reason: `${brief(program)} is told to rewrite files.` });
    }
    const inner = call?.inner.map((each) => ({ ...each, parts: each.parts.map(trustPart) })) ?? [];
    return { ...part, concerns, call: call && { ...call, inner } };
  };
  return [...parts.map(trustPart), { text: "", concerns: named }];
}

/** The agent cannot respell what a script says, so a block there goes to the owner. */
function asAsk(concern: Concern): Concern {
  if (!isBlock(concern.rule) || concern.rule === "self-protection") return concern;
  return { rule: "blocked-in-script", reason: concern.reason };
}

function isHazard({ rule }: Concern, part: Examined, facts: Facts): boolean {
  const { call, cwd } = part;
  const words = call?.spellings[0] ?? [];
  const [program = "", subcommand] = words;
  const { actsElsewhere: acts = false, writesUnseen = false } = traitsOf(program);
  const actsElsewhere = typeof acts === "object" ? subcommand !== acts.except : acts;
  switch (rule) {
    case "changes-state":
      return actsElsewhere || subcommand === "version" || (writesUnseen && namesOutside(part, facts));
    case "migrate":
      return !call?.spellings.flat().some((word) => PICKS_TEST_DATABASE.test(word));
    case "runs-code":
      return actsElsewhere || losesData(words.join(" "));
    case "remote-command":
      return actsElsewhere;
    case "install":
      return actsElsewhere || installsOutside(words);
    case "delete":
      // Without an invocation, the concern is about a script that is named for cleaning up.
      return actsElsewhere || (call !== undefined && !words.some((word) => TIDYING.test(word)));
    case "outside-project":
      return cwd !== UNKNOWN && call?.inProject === false;
    default:
      return !NOT_KNOWN.includes(rule);
  }
}

function namesOutside({ call, cwd = UNKNOWN }: Examined, facts: Facts): boolean {
  const paths = call?.args.flatMap((word) => filesAt(word, cwd, facts)) ?? [];
  return paths.some((path) => !facts.projectOf(path) && !isInTemp(path, facts) && !path.startsWith("/dev/"));
}

function installsOutside([program = "", ...args]: string[]): boolean {
  const own = traitsOf(program).installsOutside ?? "";
  if (own === true || args.join(" ") === "link") return true;
  return args.some((word) => isListed(word, `-g --global global --user ${own}`));
}

function editsSource(part: Examined, facts: Facts): boolean {
  const [program = "", ...args] = part.call?.spellings[0] ?? [];
  const traits = traitsOf(program);
  if (traits.fileTool || writesOnlyOutput(part, facts)) return false;
  // To the project's own programs, a letter can mean anything.
  const isKnownTool = part.writes?.length || part.concerns.some(({ rule }) => rule === "project-check");
  const isEditing = (word: string) =>
    EDITING_FLAG.test(word) || EDITING_WORD.test(word) || (isKnownTool && EDITING_LETTER.test(word));
  return traits.editsSource || args.some(isEditing);
}

/** It only reads, checks, and writes or cleans build output. */
function isHarmless(part: Examined, facts: Facts): boolean {
  const { call, concerns } = part;
  const isCheck = ({ rule }: Concern) => rule === "project-check";
  const onlyWrites = !call || traitsOf(call.spellings[0][0] ?? "").fileTool || concerns.some(isCheck);
  const isOutput = ({ rule }: Concern) => rule === "project-work" && onlyWrites && writesOnlyOutput(part, facts);
  const inner = call?.inner.flatMap(({ parts }) => parts) ?? [];
  return (
    concerns.every((concern) => isCheck(concern) || isOutput(concern)) && inner.every((each) => isHarmless(each, facts))
  );
}

function writesOnlyOutput({ writes = [], cleans }: Examined, facts: Facts): boolean {
  return cleans === true || (writes.length > 0 && !writes.some((path) => holdsWork(path, facts)));
}
