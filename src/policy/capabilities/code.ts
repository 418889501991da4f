import { basename } from "node:path";
import { raises } from "../engine/examined.ts";
import type { Language } from "../engine/traits.ts";
import type { Facts } from "../facts/facts.ts";
import { judgeAccess } from "../paths/access.ts";
import { isInTemp, locate } from "../paths/places.ts";
import { traitsOf } from "../programs/index.ts";
import { isSecretVariable } from "../secrets/names.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { type ExaminedCall, type Matcher, throughRunners } from "./capability.ts";

/** Flags before the code that take no value and load nothing. */
const PLAIN_FLAG = /^(-[BIOuwx]+|--(input-type=\w+|no-warnings|experimental-strip-types))$/;
const SPELLS_OUT_DANGER = /\b(sudo|doas|reboot|shutdown|rm\W+-\w*[rR]|git\W+push|npm\W+publish)/;

/** Code that stands in the command, a program in the temp folder, or one that the same command writes. */
export const runningAnyCode: Matcher = (outer, { facts }) => {
  const invocation = throughRunners(outer);
  const language = languageOf(invocation);
  const code = inlineCodeOf(invocation) ?? scratchProgramOf(invocation, facts);
  if (code === undefined || !raises(invocation.part, "runs-code")) return undefined;
  if (namesWhatIsGuarded(code, invocation.cwd, facts)) return undefined;
  const kind = language?.codeFlags ? `inline or temp-folder ${language.name}` : "temp-folder scripts and programs";
  return {
    capabilities: [{ id: `code ${kind}`, label: `⚠ any code, as ${kind}`, sessionOnly: true }],
    lifts: ["runs-code", "project-check", "project-work"],
  };
};

/** The code that an interpreter is given in the command itself, where all of it is known. */
export function inlineCodeOf(invocation: ExaminedCall): string | undefined {
  const inline = languageOf(invocation)?.codeFlags;
  if (!inline) return undefined;
  const [first, second] = afterPlainFlags(invocation);
  const input = invocation.part.call?.input;
  const onInput = (!first || first.value === "-") && input?.from === "heredoc" ? input : undefined;
  const code = first && isListed(first.value, inline) ? second : onInput;
  return code && isLiteral(code) ? code.value : undefined;
}

/** The text of such a program, which is empty where it cannot be read yet. */
function scratchProgramOf(invocation: ExaminedCall, facts: Facts): string | undefined {
  const { program, cwd, part } = invocation;
  const file = languageOf(invocation) ? afterPlainFlags(invocation)[0] : { value: program };
  if (!file || !isLiteral(file) || file.value.startsWith("-") || !/[./]/.test(file.value)) return undefined;
  const path = locate(file, cwd, facts)?.[0]?.path;
  if (path === undefined) return undefined;
  const isScratch = facts.projectOf(path) ? part.call?.runsWhatIsWritten : isInTemp(path, facts);
  return isScratch ? (facts.readText(path) ?? "") : undefined;
}

function languageOf({ program }: ExaminedCall): Language | undefined {
  return traitsOf(basename(program).replace(/[\d.]+$/, "")).language;
}

function afterPlainFlags({ args }: ExaminedCall): ExaminedCall["args"] {
  const start = args.findIndex(({ value }) => !PLAIN_FLAG.test(value));
  return start < 0 ? [] : args.slice(start);
}

/** Code can hide anything. But where it openly names a secret, a protected path or a block, the owner sees it first. */
function namesWhatIsGuarded(code: string, cwd: string, facts: Facts): boolean {
  const variables = code.match(/(?<=(?:env|environ|getenv)\W{1,3}(?:get\(.)?|\$\{?)\w+/gi) ?? [];
  if (SPELLS_OUT_DANGER.test(code) || variables.some(isSecretVariable)) return true;
  // Paths, as they stand in a string or a shell line. `process.env` and `row.key` are not among them.
  const paths = code.match(/(?<=["'`])[\w~./-]+(?=["'`])|(?<![\w)\]])[~./][\w~./-]+/g) ?? [];
  return [...new Set(paths)].some((value) => judgeAccess({ value }, "mention", cwd, facts).length > 0);
}
