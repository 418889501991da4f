import { apply } from "../../engine/apply.ts";
import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { changes, destroys, type Program, program, reveals, runs } from "../../engine/program.ts";
import { judgeShownSettings } from "../../secrets/git-output.ts";
import { isLiteral } from "../../shell/value.ts";
import { gitBranches } from "./branches.ts";
import { gitCheckout } from "./checkout.ts";
import { gitCommits } from "./commits.ts";
import { gitHistory } from "./history.ts";
import { gitRemotes } from "./remotes.ts";

const HARMLESS_SETTING =
  /^(color\.[\w.]+|advice\.\w+|core\.(quotepath|abbrev)|diff\.(renames|renamelimit|noprefix|algorithm)|log\.(date|decorate)|user\.(name|email))=|^core\.pager=(cat)?$|^core\.editor=true$|^(pager\.\w+|core\.fsmonitor|log\.showsignature)=false$/i;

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
        {
          helps: true,
          commands: {
            ...gitHistory(),
            ...gitCommits(),
            ...gitBranches(),
            ...gitCheckout(),
            ...gitUpkeep(),
            ...gitRemotes(),
          },
        },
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

/** The subcommands that look after the repository itself. */
const gitUpkeep = (): Program["commands"] => ({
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
