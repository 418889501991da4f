import { program, publishes } from "../engine/program.ts";
import { checks } from "./entry-kinds.ts";

/** Haskell, and OCaml's dune, which has the same shape. */
export const haskell = () => [
  program("cabal stack dune", {
    helps: true,
    commands: {
      "build test bench haddock check runtest": {
        ...checks(
          `--fast --pedantic --enable-tests --dry-run --test --bench --coverage --no-run-tests --no-run-benchmarks
          --keep-going --force --no-buffer`,
          "--test-show-details --display",
        ),
        judge(call, { operands }) {
          // A bare name may be a package to download. To dune `@` starts an alias, and to cabal a file of flags.
          const target = call.name.startsWith("dune") ? /^(all$|[.@])/ : /^(all$|[.:]|(lib|exe|test):)/;
          for (const word of operands) if (!target.test(word.value)) call.unclear(word);
        },
      },
      "upload publish": publishes(),
    },
    allows: ["cabal test all", "stack build --fast", "stack build --test --no-run-tests", "dune build @check --force"],
    asks: ["stack build --exec id", "cabal install", "stack build other-package", "cabal build @flags"],
  }),
  program("hlint", {
    ...checks("-s --show", "-i --ignore"),
    optional: "-j --color",
    uses: "--hint",
    allows: ["hlint src", "hlint -j --hint=.hlint.yaml src"],
    asks: ["hlint --refactor A.hs"],
  }),
];
