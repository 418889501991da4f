import { relative } from "node:path";
import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { changes, deletes, destroys, type Program, runs } from "../../engine/program.ts";
import { filesBeneath } from "../../paths/globs.ts";
import { isWithin } from "../../paths/places.ts";
import { judgeCommittedKeys, judgeStagedKeys } from "../../secrets/new-keys.ts";
import { isSecret } from "../../secrets/secret-paths.ts";
import type { Word } from "../../shell/steps.ts";
import { brief } from "../../wording.ts";
import { yieldRemoval } from "../transfer.ts";
import {
  asPathspec,
  isPlainGit,
  yieldDiscard,
  yieldMoves,
  yieldRefChange,
  yieldRewrite,
  yieldStep,
  yieldTaking,
} from "./effects.ts";

const PLAIN_REBASE_FLAGS = "-q --quiet --autostash --autosquash --continue";

/** The subcommands that stage changes, and make or rewrite commits. */
export const gitCommits = (): Program["commands"] => ({
  "add stage": {
    rating: "work",
    does: "stages files",
    operands: "text",
    reads: "--pathspec-from-file",
    unless: { "-f --force": changes("adds ignored files"), "-e --edit": runs("opens an editor") },
    judge: judgeAdd,
  },
  commit: {
    rating: "work",
    does: "makes a commit",
    operands: "read",
    values: "-m --message -C -c --author --date --fixup --squash --trailer",
    optional: "-S -u",
    reads: "-F --file -t --template --pathspec-from-file",
    unless: { "--amend": changes("rewrites the last commit"), "-n --no-verify": changes("skips the project's hooks") },
    judge(call, options) {
      const only = options.operands.length > 0 && !options.mayHave("-i --include");
      if (options.has("-a --all") || options.operands.length > 0)
        yieldTaking(call, "commit", options.operands, { only });
      else yieldStep(call, "commit");
      if (options.mayHave("--amend")) yieldRewrite(call, { value: "HEAD~" });
      if (options.mayHave("-a --all -p --patch --interactive --pathspec-from-file")) judgeCommittedKeys(call, []);
      else judgeCommittedKeys(call, options.operands.length > 0 ? options.operands : undefined);
    },
  },
  mv: {
    rating: "work",
    does: "moves files",
    operands: "text",
    unless: { "-f --force": destroys("overwrites a file") },
    judge(call, options) {
      for (const word of options.operands) call.judgePath(word, "write-tree");
      yieldMoves(call, options);
    },
  },
  rm: {
    strict: true,
    switches: "--cached -r -q",
    operands: "mention",
    judge(call, options) {
      call.has(options.has("--cached") ? "work" : deletes("removes files"));
      yieldStep(call, "stage");
      const targets = options.operands.map((word) => asPathspec(call, word));
      if (!options.has("--cached")) yieldRemoval(call, options, targets, options.has("-r"), isPlainGit(call));
    },
  },
  "merge cherry-pick revert": {
    rating: "work",
    does: "adds commits to the branch",
    strict: true,
    operands: "text",
    values: "-m --message",
    switches: "--ff --ff-only --no-ff --no-edit --no-commit --squash --continue -x -q --quiet",
    unless: { "--abort --skip --quit": deletes("drops the work in progress") },
    judge(call, options) {
      yieldStep(call, "merge", options.operands[0]);
      if (options.mayHave("--abort")) yieldRefChange(call, "rewrite", ["HEAD"]);
      if (options.mayHave("--abort --skip")) yieldDiscard(call);
    },
  },
  rebase: {
    rating: changes("rewrites the branch's commits"),
    values: "-x --exec",
    unless: { "-x --exec -s --strategy": runs(), "--skip": deletes("drops a commit and the work in progress") },
    judge(call, options) {
      for (const script of options.valuesOf("-x --exec")) call.runScript(script);
      // `git rebase main topic` checks out `topic`, and one that is under way returns to its branch.
      const stays = options.operands.length === 1 && !options.mayHave("--root");
      yieldRewrite(call, options.operands[0], {
        refs: stays && !options.mayHave("--update-refs") ? ["HEAD"] : undefined,
        // With any other flag, such as `--onto` or `-i`, commits may be left out.
        keepsChanges: options.hasOnly(PLAIN_REBASE_FLAGS),
        resumes: call.args.length === 1 && options.has("--continue --abort"),
      });
      if (!stays) yieldStep(call, "switch");
      if (options.mayHave("--abort --skip")) yieldDiscard(call);
    },
  },
  apply: {
    strict: true,
    operands: "read",
    switches: "--check --stat --numstat --summary -v -R --reverse --3way --cached --index",
    judge(call, options) {
      if (options.has("--check --stat --numstat --summary")) return;
      call.has(changes("writes whatever files the patch names"));
      yieldStep(call, "stage");
      call.yields({ kind: "unknown" });
    },
  },
});

/** A secret that git does not ignore would go into the next commit, and from there to a remote. */
function judgeAdd(call: Call, options: Options): void {
  const { facts } = call;
  const named = options.operands.filter(({ value }) => !/^:(!|\^|\(exclude)/.test(value));
  for (const word of named) call.touch(word, "read");
  const untracked = options.mayHave("-f --force") ? "all" : "unignored";
  const onlyTracked = options.has("-u --update") && !options.mayHave("-A --all --no-update");
  const picks = options.mayHave("-n --dry-run -p --patch -i --interactive -N --intent-to-add --pathspec-from-file");
  if (picks) yieldStep(call, "stage");
  else yieldTaking(call, "stage", options.operands, { untracked: onlyTracked ? undefined : untracked });
  if (!options.has("-n --dry-run") || options.mayHave("--no-dry-run"))
    judgeStagedKeys(call, options.operands, onlyTracked ? undefined : untracked);
  const checkout = facts.checkoutOf(call.realCwd);
  if (checkout === undefined || (options.has("-u --update -n --dry-run") && !options.mayHave("-A --all"))) return;
  // git expands wildcards and `:/` itself, across folders.
  const isWide = (word: Word) => /^:|[*?[]/.test(word.value) && !/^[\w./*-]*\*\.\w+$/.test(word.value);
  const paths = named.length === 0 ? [checkout] : named.map((word) => (isWide(word) ? checkout : call.pathOf(word)));
  const folders = paths.filter((path) => facts.kindOf(path) === "folder");
  if (folders.length === 0) return;

  const excluded = options.operands.map(({ value }) => value.replace(/^:(!|\^|\(exclude\))/, `${call.realCwd}/`));
  const candidates = facts.git.untracked(checkout) ?? filesBeneath(checkout, facts, true).map(({ path }) => path);
  const secret = candidates.find(
    (path) =>
      folders.some((folder) => isWithin(path, folder)) &&
      !excluded.includes(path) &&
      !path.includes("/node_modules/") &&
      isSecret({ path, real: true }, facts),
  );
  if (secret)
    call.raise("secret", `stages ${brief(relative(checkout, secret))}, which holds secrets and is not ignored`);
}
