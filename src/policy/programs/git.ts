import { relative } from "node:path";
import { apply } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, deletes, destroys, type Program, program, reveals, runs } from "../engine/program.ts";
import { filesBeneath } from "../paths/globs.ts";
import { isWithin } from "../paths/places.ts";
import { judgeShownSettings } from "../secrets/git-output.ts";
import { judgeCommittedKeys, judgeStagedKeys } from "../secrets/new-keys.ts";
import { isSecret } from "../secrets/secret-paths.ts";
import type { Word } from "../shell/steps.ts";
import { ANYTHING, isLiteral } from "../shell/value.ts";
import { brief, briefList } from "../wording.ts";
import {
  asPathspec,
  isPlainGit,
  refsNamed,
  yieldClean,
  yieldDiscard,
  yieldMoves,
  yieldRefChange,
  yieldRewrite,
  yieldStashDrop,
  yieldStep,
  yieldSwitch,
  yieldTaking,
} from "./git-effects.ts";
import { gitHistory } from "./git-history.ts";
import { gitRemotes } from "./git-remotes.ts";
import { yieldRemoval } from "./transfer.ts";

const HARMLESS_SETTING =
  /^(color\.[\w.]+|advice\.\w+|core\.(quotepath|abbrev)|diff\.(renames|renamelimit|noprefix|algorithm)|log\.(date|decorate)|user\.(name|email))=|^core\.pager=(cat)?$|^core\.editor=true$|^(pager\.\w+|core\.fsmonitor|log\.showsignature)=false$/i;
const USUAL_BRANCH = /^(-|main|master|develop|trunk|(feat|feature|fix|bugfix|hotfix|chore|refactor)\/[\w/-]+)$/;
const PLAIN_REBASE_FLAGS = "-q --quiet --autostash --autosquash --continue";
const LIST_FILTERS = "--contains --no-contains --merged --no-merged --points-at";

export const git = () => [
  program("git", {
    inOrder: true,
    strict: true,
    folder: "-C",
    values: "-c",
    switches: "--no-pager -P --no-optional-locks --literal-pathspecs --no-replace-objects -v",
    unless: { "--exec-path --config-env": runs("can make git run another program") },
    judge(call, options) {
      for (const setting of options.valuesOf("-c")) {
        if (!HARMLESS_SETTING.test(setting.value))
          call.has(runs("can make git run another program"), `-c ${setting.value}`);
      }
      if (options.operands.length === 0) return;
      // Subcommands give -C and -c their own meanings, so they inherit nothing from here.
      apply(
        { helps: true, commands: { ...gitHistory(), ...gitWork(), ...gitRemotes() } },
        call.after(options).with({ args: options.operands }),
      );
    },
    actsElsewhere: { except: "submodule" },
    editsSource: true,
    oftenWrapped: true,
    runsGitHooks: "commit merge pull push rebase cherry-pick revert am checkout switch",
    grants: {
      // Their arguments choose files or references that nothing judges.
      except: /^(apply|am|init|symbolic-ref|update-index|submodule|subtree)$/,
      // Any other is an alias or an extension, and many of those push.
      listedOnly: true,
      messages: "-m --message --title --body",
    },
    allows: [
      "git -c color.ui=false log -p -C",
      "git show HEAD:src/a.ts",
      "git branch -avv",
      "git branch --contains abc",
      "git tag -l 'v*'",
      "git stash list",
      "git config user.name",
      "git config --get-regexp '^alias'",
      "git remote -v",
      "git reflog -5",
      "git grep -n foo -- '*.ts'",
      "git worktree list",
      "git notes show HEAD",
      "git lfs ls-files",
      "git clean -nd",
      "git push --help",
    ],
    relaxes: [
      "git commit -am 'Fix it'",
      "git commit -F - <<'EOF'\nFix\nEOF",
      "git switch -c fix/a",
      "git checkout main",
      "git branch fix/a",
      "git fetch --prune origin main",
      "git restore --staged a",
      "git reset HEAD a",
      "git stash",
      "git pull --rebase origin main",
      "git mv a b",
      "git worktree add /tmp/w -b a",
    ],
    asks: [
      "git push --force origin main",
      "git --exec-path=/tmp log",
      "git --git-dir=/tmp/x status",
      "git log --outp=/etc/x",
      "git show HEAD:.env",
      "git diff --no-index /dev/null .env",
      "git shortlog -n --output /etc/x",
      "git stash -- list",
      "git diff ~ /tmp/x",
      "git grep -Ovim a",
      "git blame --contents .env a",
      "git branch -M main",
      "git branch --list --no-list -D a",
      "git tag -d v1",
      "git checkout src/a.ts",
      "git checkout src",
      "git checkout -f main",
      "git checkout -B main",
      "git switch --discard main",
      "git restore a",
      "git restore -SW a",
      "git reset --har",
      "git clean -fd",
      "git clean -n --no-dry-run -f",
      "git commit --amend",
      "git commit -n",
      "git add .env",
      "git config user.name x",
      "git config --get http.extraheader",
      "git fetch --upload-pack=x origin",
      "git fetch https://a.example/b",
      "git fetch origin +main:main",
      "git remote add a b",
      "git reflog expire --all",
      "git -C ../other commit -m a",
      "git symbolic-ref HEAD refs/heads/a",
      "git stash clear",
    ],
    denies: ["git rebase -x 'rm -rf a' main", "git submodule foreach 'sudo ls'", "git -C ~/.tapgate status"],
  }),
];

/** The subcommands that change the checkout. */
const gitWork = (): Program["commands"] => ({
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
  branch: listsOrCreates({
    switches: `-a -r -v -l -i -q -t --all --remotes --verbose --list --show-current --no-color --no-column --track --no-track ${LIST_FILTERS}`,
    unless: {
      "-d --delete": deletes("deletes a merged branch"),
      "-D -M -C -f --force": destroys("can discard a branch's commits"),
      "-m -c --move --copy": "work",
      "-u --set-upstream-to --unset-upstream": changes("changes a branch"),
    },
  }),
  tag: listsOrCreates({
    switches: `-l -a --list ${LIST_FILTERS}`,
    values: "-m --message",
    optional: "-n",
    unless: { "-d --delete -f --force": deletes("deletes or moves a tag") },
  }),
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
  worktree: {
    commands: {
      list: "read",
      add: {
        rating: "work",
        strict: true,
        values: "-b",
        switches: "-d --detach -q --track --no-track",
        operands: ["write", "text"],
      },
      "remove prune": {
        rating: deletes("removes a worktree"),
        unless: { "-f --force": destroys("discards its changes") },
        judge(call, options) {
          // A worktree also goes by the last part of its path.
          const named = options.operands.map((word) => (call.facts.exists(call.pathOf(word)) ? word : ANYTHING));
          if (named.length > 0) yieldRemoval(call, options, named, true);
        },
      },
    },
  },
  submodule: {
    switches: "-q --quiet",
    commands: {
      "status summary": "read",
      "update init sync add": changes("fetches and checks out other repositories"),
      foreach: {
        rating: runs(),
        inOrder: true,
        judge: (call, { operands }) => call.runScript({ value: operands.map(({ value }) => value).join(" ") }),
      },
    },
  },
  bisect: {
    commands: {
      log: "read",
      "start good bad skip reset": changes("checks out other commits"),
      run: { rating: runs(), inert: true, judge: (call) => call.run(call.args) },
    },
  },
  config: {
    strict: true,
    switches:
      "--get --get-all --get-regexp -l --list --local --global --system --show-origin --show-scope --name-only --bool -z --add --unset --unset-all --replace-all",
    reads: "-f --file",
    judge: judgeConfig,
  },
  init: changes("makes a repository"),
  am: changes("commits whatever the patches hold"),
  "format-patch archive": changes("writes commits or files out"),
  "notes sparse-checkout": {
    commands: { "list show": { strict: true }, "*": changes("changes the repository's notes or layout") },
  },
  "update-index": changes("changes what git tracks"),
  "gc prune filter-branch filter-repo update-ref replace checkout-index read-tree": destroys(
    "can discard commits or changes",
  ),
  "credential credential-store credential-cache": reveals(),
  "difftool mergetool": { rating: runs(), unless: { "-x --extcmd": runs() } },
});

/** `git branch` and `git tag` list without a name or with a filter, and otherwise create that name. */
function listsOrCreates(entry: Program): Program {
  return {
    ...entry,
    strict: true,
    values: `--sort --format ${entry.values ?? ""}`,
    optional: `--color --column --abbrev ${entry.optional ?? ""}`,
    judge(call, options) {
      const [name] = options.operands;
      const lists = !name || options.has(`-l --list ${LIST_FILTERS}`);
      const [kind, folder] = call.name === "git tag" ? (["tag", "tags"] as const) : (["branch", "heads"] as const);
      // A rename or copy replaces only the last name, and `-f` only the first.
      const replaced = options.has("-M -C -m -c --move --copy")
        ? options.operands.slice(-1)
        : options.operands.slice(0, 1);
      const losing = options.mayHave("-d -D --delete") ? options.operands : replaced;
      if (options.mayHave("-d -D -M -C -f --delete --force"))
        yieldRefChange(call, kind, refsNamed(`refs/${options.has("-r --remotes") ? "remotes" : folder}/`, losing));
      else if (!lists) yieldRefChange(call, kind, []);
      if (lists) return;
      call.has(call.name === "git tag" ? changes("makes a tag, which can start a release") : "work");
      if (call.name === "git branch") call.note("branch", name);
    },
  };
}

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

function judgeConfig(call: Call, options: Options): void {
  const words = options.operands.map(({ value }) => value);
  const isNewStyle = /^(get|list)$/.test(words[0] ?? "");
  const asksForKey = options.has("--get --get-all --get-regexp") || (words.length === 1 && words[0]?.includes("."));
  const writes =
    options.has("--add --unset --unset-all --replace-all") || !(isNewStyle || asksForKey || options.has("-l --list"));
  if (writes) call.raise("protected-path", "changes git's settings, which decide what it runs");
  else if (words.some((key) => /credential|token|pass|secret|header|key$/i.test(key))) call.has(reveals());
  else {
    const [wanted = ""] = words.slice(isNewStyle ? 1 : 0);
    // A pattern narrows the settings only where it is a plain section's name.
    const part = options.has("--get-regexp") ? (/^\^?(\w+)(\\?\.\*?)*$/.exec(wanted)?.[1] ?? "") : wanted;
    const isPlain = options.operands.every(isLiteral);
    judgeShownSettings(call, (setting) => !isPlain || setting.toLowerCase().includes(part.toLowerCase()));
  }
}
