import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { changes, destroys, type Program } from "../../engine/program.ts";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import { briefList } from "../../wording.ts";
import {
  yieldClean,
  yieldDiscard,
  yieldRefChange,
  yieldRewrite,
  yieldStashDrop,
  yieldStep,
  yieldSwitch,
} from "./effects.ts";
import { gitHistory } from "./history.ts";

const USUAL_BRANCH = /^(-|main|master|develop|trunk|(feat|feature|fix|bugfix|hotfix|chore|refactor)\/[\w/-]+)$/;

/** The subcommands that change which files are checked out, and so can discard work. */
export const gitCheckout = (): Program["commands"] => ({
  checkout: {
    rating: "work",
    does: "switches branches",
    strict: true,
    operands: "mention",
    values: "-b",
    switches: "-q --quiet -t --track --no-track --detach",
    unless: { "-f --force -B -p --patch --ours --theirs -m --merge": destroys("can discard changes") },
    judge: judgeCheckout,
  },
  switch: {
    rating: "work",
    does: "switches branches",
    strict: true,
    operands: "text",
    values: "-c --create",
    switches: "-q --quiet -t --track --no-track -d --detach",
    unless: { "-f --force --discard-changes -C --force-create": destroys("can discard changes") },
    judge(call, options) {
      call.note("branch", options.valuesOf("-c --create")[0] ?? options.operands[0]);
      yieldSwitch(call, options, "-c --create", "-C --force-create");
      if (options.mayHave("-f --force --discard-changes")) yieldDiscard(call, [], options.operands.at(-1));
    },
  },
  restore: {
    strict: true,
    operands: "mention",
    switches: "-S --staged -q -W --worktree",
    values: "-s --source",
    judge(call, options) {
      const onlyUnstages = options.has("-S --staged") && !options.has("-W --worktree");
      call.has(onlyUnstages ? "work" : destroys(`discards your changes to ${briefList(options.operands) || "files"}`));
      if (options.mayHave("-S --staged")) yieldStep(call, "stage");
      const [source = options.mayHave("-S --staged") ? { value: "HEAD" } : undefined] = options.valuesOf("-s --source");
      if (!onlyUnstages || options.mayHave("--worktree")) yieldDiscard(call, options.operands, source);
    },
  },
  reset: {
    strict: true,
    switches: "-q --soft --mixed",
    unless: { "--hard --merge --keep": destroys("discards uncommitted changes") },
    judge(call, options) {
      const [first] = options.operands;
      const stays = !first || first.value === "HEAD" || options.separatorAt === 0;
      call.has(stays ? "work" : changes("can move the branch"));
      yieldStep(call, "stage");
      const discards = options.mayHave("--hard --merge --keep");
      if (!stays) yieldRewrite(call, first, { keepsChanges: !discards });
      if (discards) yieldDiscard(call, [], first);
    },
  },
  clean: {
    strict: true,
    switches: "-n --dry-run -d -x -X -f --force -q",
    judge(call, options) {
      const isUnderstood = options.flags.every(({ listed }) => listed);
      if (!options.has("-n --dry-run")) call.has(destroys("deletes untracked files"));
      else if (isUnderstood) return;
      // After a flag such as `-e`, an operand may be what is spared.
      const pathspecs = isUnderstood && options.operands.length > 0 ? options.operands : [{ value: "." }];
      yieldClean(call, pathspecs, options.has("-x -X"));
    },
  },
  stash: {
    rating: "work",
    does: "sets your changes aside",
    values: "-m --message",
    switches: "-u --include-untracked -k --keep-index -q --quiet --staged",
    unless: { "-a --all": changes("also takes away ignored files") },
    judge: (call, options) => options.operands.length === 0 && yieldStash(call, options),
    commands: {
      "push save pop apply branch": {
        rating: "work",
        judge(call, options) {
          yieldStash(call, options);
          if (/ (pop|branch)$/.test(call.name)) yieldRefChange(call, "rewrite", ["refs/stash"]);
          if (call.name.endsWith(" branch")) yieldStep(call, "switch");
        },
      },
      "list show": gitHistory().log,
      "drop clear": {
        rating: destroys("discards stashed changes"),
        judge: yieldStashDrop,
      },
    },
  },
});

function yieldStash(call: Call, options: Options): void {
  yieldStep(call, "stash");
  const flags = [...call.outerFlags, ...options.flags].map(({ name }) => name);
  const takesIgnored = flags.includes("-a") || flags.includes("--all");
  if (takesIgnored || flags.includes("-u") || flags.includes("--include-untracked")) yieldClean(call, [], takesIgnored);
}

/** The same words switch branches or overwrite files, depending on what exists. */
function judgeCheckout(call: Call, options: Options): void {
  const [created] = options.valuesOf("-b");
  const [target, ...others] = options.operands;
  const switches = created || options.has("--detach -t --track") || (target && isBranch(target, call));
  const overwrites = !switches || others.length > 0 || options.separatorAt !== undefined;
  if (overwrites) call.has(destroys("can overwrite changed files"));
  else if (target?.value !== "-") call.note("branch", created ?? target);

  const pathspecs = overwrites && !options.mayHave("-B --orphan") ? pathspecsOfCheckout(call, options) : [];
  // A lone word that is no file now may be a commit, or a file that was deleted.
  const mayBeCommit =
    target && !others[0] && options.separatorAt === undefined && !call.facts.exists(call.pathOf(target));
  const maySwitch = pathspecs.length === 0 || mayBeCommit;
  if (maySwitch) yieldSwitch(call, options, "-b", "-B");
  if (maySwitch && options.mayHave("-f --force -m --merge -p --patch")) yieldDiscard(call, [], target);
  else if (pathspecs.length > 0) yieldDiscard(call, pathspecs, pathspecs[0] === target ? undefined : target);
}

/** The first of several operands is the commit to take them from, unless it is a file. */
function pathspecsOfCheckout(call: Call, { operands, separatorAt }: Options): Word[] {
  const [first, second] = operands;
  const startsWithCommit =
    first && second && isLiteral(first) && !/^:|[*?[]/.test(first.value) && !call.facts.exists(call.pathOf(first));
  return operands.slice(separatorAt ?? (startsWithCommit ? 1 : 0));
}

function isBranch(word: Word, call: Call): boolean {
  const { facts } = call;
  if (!isLiteral(word) || word.value.includes("..") || facts.exists(call.pathOf(word))) return false;
  if (USUAL_BRANCH.test(word.value)) return true;
  const ref = `refs/heads/${word.value}`;
  if (facts.git.refs(call.realCwd, [ref])?.has(ref)) return true;
  // A remote's branch, a tag, or a branch that the same command makes: with no file of that name, none is overwritten.
  return /^\w[\w./-]*$/.test(word.value) && facts.git.tracked(call.pathOf(word))?.length === 0;
}
