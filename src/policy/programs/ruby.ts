import { changes, destroys, migrates, type Program, program, publishes, reveals, runs } from "../engine/program.ts";
import { checks, works } from "./entry-kinds.ts";
import { installer, registryQuery } from "./packages.ts";
import { checkFlags, runner } from "./runners.ts";

export const ruby = () => [
  program("bundle bundler", {
    helps: true,
    strict: true,
    switches: "-v",
    commands: {
      exec: runner({}),
      // These load the project's Gemfile.
      "list show info outdated platform version doctor": {
        ...registryQuery(
          `--path --paths --name-only --strict --parseable --porcelain --only-explicit --local --pre --groups --patch
          --minor --major --filter-patch --filter-minor --filter-major --ruby --quiet`,
        ),
        rating: "check",
      },
      // Its `--path` sets where later installs go.
      check: checks("--dry-run"),
      audit: checks("--no-update"),
      "install add update remove lock": installer(),
      config: reveals("can show or change registry logins"),
    },
    launches: ["exec"],
    allows: ["bundle exec rspec spec/a_spec.rb:3", "bundle info rails --path", "bundle outdated --patch --groups"],
    asks: ["bundle install", "bundle check --path vendor", "bundle config"],
    denies: ["bundle exec sudo ls"],
  }),
  program("gem", {
    helps: true,
    strict: true,
    switches: "-v",
    commands: {
      "list info search which contents dependency outdated": registryQuery(
        "-l -i -a -e --local --installed --all --exact",
      ),
      build: checks(),
      "install update uninstall": installer(),
      "push yank": publishes(),
    },
    installsOutside: true,
    // It hands a package to someone else.
    grants: { except: /^owner\b/ },
    allows: ["gem list -i rails"],
    asks: ["gem push a.gem", "gem list --source https://a.example"],
  }),
  program("rspec cucumber", {
    rating: "check",
    values: "-e --example",
    switchesLike: [/^-f(d|doc|documentation|p|progress|j|json)$/],
    writes: "-o --out --deprecation-out",
    unless: {
      ...checkFlags(),
      "-r -O --options": runs("loads other code"),
      "--init": "work",
      "--publish": publishes(),
    },
    allows: ["rspec -e 'a b'", "rspec -fd", "cucumber -d"],
    relaxes: ["rspec --init"],
    asks: ["rspec -r /tmp/a", "rspec -O /tmp/a", "cucumber --publish"],
  }),
  program("bats", {
    rating: "check",
    values: "-f --filter",
    writes: "-o --output",
    unless: { "--parallel-binary-name": runs() },
    allows: ["bats -r test -f 'adds an order'"],
    asks: ["bats -j 2 --parallel-binary-name x test", "bats -F /tmp/x test"],
  }),
  program("rubocop standardrb", {
    rating: "check",
    switches: "--safe",
    edits: `-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --safe-auto-correct --fix
      --fix-layout --fix-unsafely`,
    writes: "-o --out",
    unless: {
      "-r --require --plugin": runs("loads other code"),
      "--init --auto-gen-config --regenerate-todo --generate-todo": "work",
    },
    allows: ["rubocop --safe"],
    relaxes: ["rubocop -A", "rubocop --fix-layout", "rubocop --auto-correct-all", "rubocop --auto-gen-config"],
  }),
  program("brakeman", {
    ...checks(
      "-q -A -z --quiet --no-pager --no-color --no-progress --no-summary --summary --no-exit-on-warn --no-exit-on-error",
      "-f -w -t -x --format --confidence-level --test --except --only-files --skip-files",
    ),
    writes: "-o --output",
    allows: ["brakeman -q -w2 --no-pager"],
    asks: ["brakeman --add-checks-path /tmp/a"],
  }),
  program("erb_lint erblint haml-lint slim-lint reek", {
    ...checks("--lint-all", "-f --format"),
    edits: "-a --autocorrect --auto-correct",
    allows: ["erb_lint --lint-all"],
    relaxes: ["erb_lint -a app/views"],
  }),
  program("srb steep bundle-audit bundler-audit packwerk", {
    commands: { "tc typecheck check validate": checks("--no-update") },
    allows: ["srb tc"],
    asks: ["srb init"],
  }),
  program("rails", {
    ...rails(),
    launches: ["runner", "r"],
    allows: [
      "bin/rails test test/a_test.rb:3",
      "bin/rails db:migrate:status",
      "bin/rails routes -g orders",
      "rails test:system test/system/a_test.rb",
      "rails test:jobs",
      "rails notes -a TODO",
    ],
    relaxes: ["bin/rails g model Order total:integer", "bin/rails server -p 3001"],
    asks: [
      "rails runner 1",
      "rails test:all db:drop",
      "rails test:system -E 1",
      "rails test:models restart",
      "rails db:migrate:status db:drop",
      "rails routes -e production",
      "rails test -e production",
      "rails server -b 0.0.0.0",
      "rails g model Order --force",
    ],
  }),
];

function rails(): Program {
  return {
    helps: true,
    switches: "-T",
    commands: {
      "test t": {
        rating: "check",
        values: "-n --name",
        unless: { "-e --environment": changes("runs against another environment's database") },
        // A task or a variable, should Rake be handed the words.
        refuses: { operands: /^[^/]*(:[a-z]|=)/i },
      },
      // In older versions these are Rake tasks: Rake's flags run code, and a word that is no path names another task.
      ["all system models controllers integration helpers mailers jobs channels units".replace(/\w+/g, "test:$&")]: {
        ...checks("-v --verbose", "-n --name"),
        accepts: { operands: /^[\w.-]*\/[^=]*$/ },
      },
      notes: { ...checks("", "-a --annotations"), commands: {} },
      routes: { ...checks("-E -u --expanded --unused", "-g -c --grep --controller"), commands: {} },
      // These are Rake tasks, and a further word would be another.
      "about stats middleware version zeitwerk:check db:migrate:status db:version": { ...checks(), commands: {} },
      "generate g": {
        rating: "work",
        does: "adds source files",
        unless: { "-f --force": destroys("overwrites files") },
      },
      "server s": { ...works("starts the project's dev server", "", "-p --port"), commands: {} },
      "runner r console c dbconsole": runs("runs any code against the application's data"),
      "credentials:show credentials:edit": reveals(),
      "db:migrate db:prepare db:seed": migrates(),
      "db:create db:test:prepare": changes("sets up a database"),
      "db:drop db:reset db:rollback db:migrate:down db:migrate:redo db:setup db:schema:load db:seed:replant": destroys(
        "can delete the database's data",
      ),
    },
  };
}
