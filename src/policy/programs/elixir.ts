import { changes, destroys, installs, migrates, program, publishes, runs } from "../engine/program.ts";
import { checks, rewrites, works } from "./entry-kinds.ts";
import { passToScript } from "./project-scripts.ts";
import { runTask } from "./task-names.ts";

/** Elixir, Erlang and Gleam. */
export const elixir = () => [
  program("mix", {
    commands: {
      "test compile dialyzer xref coveralls coveralls.html coveralls.detail help": "check",
      docs: { rating: "check", unless: { "--open": changes("opens a browser") } },
      credo: { rating: "check", when: [{ in: "operands", is: /^gen\./, rating: "work", quoted: true }] },
      sobelow: {
        rating: "check",
        unless: {
          "--diff": runs("hands its arguments to a shell"),
          "--mark-skip-all --clear-skip --save-config": "work",
        },
      },
      "deps deps.tree deps.audit hex.outdated hex.info hex.audit hex.search app.tree phx.routes ecto.migrations":
        "check",
      // Every switch has a `--no-` form that undoes it, so only these are known.
      format: {
        ...rewrites("--check-formatted --dry-run", "--force --no-exit --migrate", "--stdin-filename"),
        uses: "--dot-formatter",
      },
      "deps.unlock": {
        ...checks("--check-unused"),
        judge: (call, options) => options.has("--check-unused") || call.has(installs("unlocks dependencies")),
      },
      "deps.get deps.update archive.install escript.install local.hex": installs(),
      "hex.publish release": publishes(),
      "ecto.drop ecto.reset ecto.rollback": destroys("drops the database's data"),
      "ecto.create": changes("adds a database"),
      "ecto.migrate ecto.load ash.migrate": migrates(),
      "phx.server": works("starts the project's dev server"),
      "ecto.gen.migration ash.codegen ash_postgres.generate_migrations": {
        rating: "work",
        does: "adds a migration file",
      },
      "gettext.extract deps.compile": "work",
      "run eval do cmd": runs("runs any code or task"),
      "*": {
        inOrder: true,
        judge(call, { operands: [task, ...args] }) {
          if (task) runTask(call, task, changes("is a task that tapgate does not know"));
          passToScript(call, args);
        },
      },
    },
    allows: [
      "MIX_ENV=test mix test --seed 0",
      "mix format --check-formatted",
      "mix assets.build",
      "mix deps.unlock --check-unused",
    ],
    relaxes: ["mix format", "mix phx.server", "mix credo gen.config", "mix sobelow --mark-skip-all"],
    asks: [
      "mix run -e 1",
      "mix ecto.reset",
      "mix do test, cmd id",
      "mix hex.user auth",
      "mix sobelow --diff 'a; id'",
      "mix format --dry-run --no-dry-run",
      "mix docs --open",
    ],
  }),
  program("rebar3", {
    commands: {
      "compile eunit ct dialyzer xref cover tree deps edoc version": {
        ...checks("-v -c --verbose --cover", "-m --module --case --group --app --application --min_coverage"),
        uses: "--suite --dir --file",
        // A comma starts another task.
        commands: {},
      },
      fmt: rewrites("-c --check", "-w"),
      "hex release": publishes(),
    },
    allows: ["rebar3 eunit --module=cart", "rebar3 ct --dir test --group cart", "rebar3 deps"],
    asks: ["rebar3 shell", "rebar3 ct --suite /tmp/a_SUITE", "rebar3 do eunit, hex publish"],
  }),
  program("gleam", {
    helps: true,
    commands: {
      "build check test": checks("--warnings-as-errors", "-t --target"),
      format: rewrites("--check"),
      deps: { commands: { "list tree": checks(), "download update": installs() } },
      "add remove update": installs(),
    },
    allows: ["gleam test"],
    asks: ["gleam publish"],
  }),
];
