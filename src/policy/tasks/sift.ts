import { isBlock } from "../engine/built-in-blocks.ts";
import type { Concern, RuleId } from "../engine/concerns.ts";
import type { Examined, Trust } from "../engine/examined.ts";
import { losesData } from "../engine/verbs.ts";
import type { Facts } from "../facts/facts.ts";
import { filesAt, holdsWork } from "../paths/lost-work.ts";
import { isInTemp } from "../paths/places.ts";
import { findProgram } from "../programs/index.ts";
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
/** Whatever these change or run is not confined to the working tree. */
const ACT_ELSEWHERE = `git gh glab jj hg ssh mosh kubectl oc helm adb fly flyctl heroku cdk dbt
  psql mysql mariadb mysqladmin mongosh mongo redis-cli valkey-cli clickhouse-client cqlsh sqlcmd
  systemctl loginctl launchctl service brew pm2 supervisorctl forever nginx apachectl caddy
  defaults crontab osascript dd diskutil hostname sysctl ifconfig ip nixos-rebuild darwin-rebuild home-manager
  nix-env nix-channel nix-store
  claude codex gemini copilot droid aider`.split(/\s+/);
const SYSTEM_INSTALLERS = "brew apt apt-get dnf yum apk zypper snap port dpkg gem pipx";
const FORMATTERS = "black isort autopep8 yapf autoflake rustfmt pint swiftformat stylua pre-commit";
const FILE_TOOLS = "cp mv mkdir touch tee rm rimraf del del-cli find rsync";
/** These write files that tapgate does not work out. */
const UNFOLLOWED = "tar zip unzip gzip gunzip xz zstd 7z chown chgrp patch";
const PICKS_TEST_DATABASE = /^(\w+_ENV|--env)=test(ing)?$/;
const TIDYING = /clean|^(kill|rmdir|--emptyOutDir)$/i;
const EDITING_FLAG = /^--(fix|write|autocorrect|auto-correct)(-\w+)?$/;
const EDITING_WORD = /^(--(in-place|apply|update).*|fmt|format|fix)$/;
const EDITING_LETTER = /^-([wuaA]|i.*)$/;

/** What is left to say against the parts of a script's body. */
export function sift(parts: Examined[], script: string, trust: Trust, facts: Facts): Examined[] {
  const named = parts.every((part) => isHarmless(part, facts)) ? [] : trust.unlessHarmless;
  const siftPart = (part: Examined): Examined => {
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
    const inner = call?.inner.map((each) => ({ ...each, parts: each.parts.map(siftPart) })) ?? [];
    return { ...part, concerns, call: call && { ...call, inner } };
  };
  return [...parts.map(siftPart), { text: "", concerns: named }];
}

/** The agent cannot respell what a script says, so a block there goes to the owner. */
function asAsk(concern: Concern): Concern {
  if (!isBlock(concern.rule) || concern.rule === "self-protection") return concern;
  return { rule: "blocked-in-script", reason: concern.reason };
}

function isHazard({ rule, reason }: Concern, part: Examined, facts: Facts): boolean {
  const { call, cwd } = part;
  const words = call?.spellings[0] ?? [];
  const [program = "", subcommand] = words;
  const actsElsewhere = ACT_ELSEWHERE.includes(program) && subcommand !== "submodule";
  switch (rule) {
    case "changes-state":
      return actsElsewhere || subcommand === "version" || (isListed(program, UNFOLLOWED) && namesOutside(part, facts));
    case "migrate":
      return !call?.spellings.flat().some((word) => PICKS_TEST_DATABASE.test(word));
    case "runs-code":
      return actsElsewhere || losesData(words.join(" "));
    case "remote-command":
      return actsElsewhere;
    case "install":
      return actsElsewhere || installsOutside(words);
    case "delete":
      // Without an invocation, the concern is about a script's name.
      return actsElsewhere || !(call ? words : [reason]).some((word) => TIDYING.test(word));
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
  if (isListed(program, "go cargo make cmake meson ninja")) return args.some((word) => /^(--)?install$/.test(word));
  if (args.join(" ") === "link" || (program === "nix" && args[0] === "profile")) return true;
  return isListed(program, SYSTEM_INSTALLERS) || args.some((word) => isListed(word, "-g --global global --user"));
}

function editsSource(part: Examined, facts: Facts): boolean {
  const [program = "", ...args] = part.call?.spellings[0] ?? [];
  if (isListed(program, FILE_TOOLS) || writesOnlyOutput(part, facts)) return false;
  // To the project's own programs, a letter can mean anything.
  const isKnownTool = part.writes?.length || part.concerns.some(({ rule }) => rule === "project-check");
  const isEditing = (word: string) =>
    EDITING_FLAG.test(word) || EDITING_WORD.test(word) || (isKnownTool && EDITING_LETTER.test(word));
  return program === "git" || isListed(program, FORMATTERS) || args.some(isEditing);
}

/** It only reads, checks, and writes or cleans build output. */
function isHarmless(part: Examined, facts: Facts): boolean {
  const { call, concerns } = part;
  const isCheck = ({ rule }: Concern) => rule === "project-check";
  const onlyWrites = !call || isListed(call.spellings[0][0] ?? "", FILE_TOOLS) || concerns.some(isCheck);
  const isOutput = ({ rule }: Concern) => rule === "project-work" && onlyWrites && writesOnlyOutput(part, facts);
  const inner = call?.inner.flatMap(({ parts }) => parts) ?? [];
  return (
    concerns.every((concern) => isCheck(concern) || isOutput(concern)) && inner.every((each) => isHarmless(each, facts))
  );
}

function writesOnlyOutput({ writes = [], cleans }: Examined, facts: Facts): boolean {
  return cleans === true || (writes.length > 0 && !writes.some((path) => holdsWork(path, facts)));
}
