import { program, publishes } from "../engine/program.ts";
import { checks, rewrites } from "./entry-kinds.ts";

/** Linters and formatters that belong to no one ecosystem, or to one with few tools. */
export const linters = () => [
  program("actionlint", {
    ...checks("-color -no-color -oneline -verbose -version", "-ignore -format"),
    wholeWords: true,
    allows: ["actionlint -color"],
    asks: ["actionlint -shellcheck /tmp/x"],
  }),
  program("codespell", {
    ...checks(
      "-d -f -H -s --count --summary --check-filenames --check-hidden",
      "-L -S -q --skip --ignore-words-list --quiet-level",
    ),
    uses: "-I --ignore-words --config --toml",
    edits: "-w --write-changes",
    allows: ["codespell -q 3 --count src"],
  }),
  program("typos", {
    ...checks("-q --quiet --diff --hidden --force-exclude", "--format --exclude --color"),
    uses: "-c --config",
    edits: "-w --write-changes",
    allows: ["typos --config _typos.toml"],
    relaxes: ["typos -w"],
  }),
  program("vale zizmor editorconfig-checker checkmake kubeconform luacheck selene ansible-lint", {
    ...checks(
      "-q --quiet --offline --no-color --nocolor --pedantic --no-progress --no-exit --codes --no-summary",
      "--min-severity --min-confidence --persona --minAlertLevel",
    ),

    // Subcommands of Vale and selene that download, install or upload.
    refuses: { first: /^(sync|tag|host-\w+|[a-z-]+-std)$/ },
    allows: ["zizmor --pedantic --min-severity high .github/workflows", "vale --minAlertLevel=error docs"],
    asks: [
      "vale sync",
      "vale host-install chrome",
      "vale tag a.md en a.example",
      "selene update-roblox-std",
      "ansible-lint --fix",
    ],
  }),
  program("stylua mdformat oxfmt", {
    ...rewrites("--check"),
    allows: ["stylua --check ."],
    relaxes: ["mdformat docs"],
  }),
  program("treefmt", {
    // It rewrites even with `--fail-on-change`.
    ...rewrites("", "-q -v --quiet --verbose --fail-on-change --no-cache --clear-cache --allow-missing-formatter"),
    relaxes: ["treefmt", "treefmt --fail-on-change src"],
    asks: ["treefmt --config-file /tmp/a.toml", "treefmt ../other"],
  }),
  program("taplo", {
    commands: { "check lint": checks("--no-schema"), "fmt format": rewrites("--check", "--diff") },
    allows: ["taplo fmt --check"],
  }),
  program("buf", {
    helps: true,
    commands: {
      "lint build ls-files": checks("", "--path --exclude-path --error-format"),
      breaking: {
        ...checks("", "--against --path --exclude-path --error-format"),
        accepts: { "--against": /^\.git#(branch|tag)=\w[\w./-]*$/ },
      },
      format: { ...checks("-d --diff --exit-code"), edits: "-w --write" },
      push: publishes(),
    },
    // An input such as `a.example/b/c` is a module on that host.
    refuses: { operands: /^[\w-]+\.[^/]+\/|:/ },
    allows: ["buf lint", "buf breaking --against '.git#branch=main'"],
    relaxes: ["buf format -w"],
    asks: ["buf generate", "buf push", "buf build a.example/b/c", "buf breaking --against=a.example/b/c"],
  }),
  program("madge depcheck depcruise jscpd ts-prune type-coverage attw tsd size-limit expo-doctor", {
    ...checks("-c --circular --json --pack --no-spinner", "--extensions --ignores --ignore --ignore-rules"),
    allows: ["madge --circular src"],
  }),
  program("commitlint", {
    ...checks("-V --verbose --last", "-f -t --from --to"),
    allows: ["commitlint --from HEAD~1"],
  }),
  program("deptry lint-imports interrogate pip-audit pipdeptree", {
    ...checks("-v --verbose --json"),
    allows: ["deptry src"],
    asks: ["pip-audit --fix"],
  }),
  program("radon", { commands: { "cc mi raw hal": checks("-a -s -j", "-n --min") }, allows: ["radon cc -s src"] }),
];
