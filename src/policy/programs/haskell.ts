import { type Program, program, publishes } from "../engine/program.ts";
import { checks } from "./entry-kinds.ts";

/** Haskell, and OCaml's dune, which has the same shape. */
export const haskell = () => [
  program("cabal stack", {
    // To cabal, `@` starts a file of flags.
    ...buildTool(/^(all$|[.:]|(lib|exe|test):)/),
    allows: ["cabal test all", "stack build --fast", "stack build --test --no-run-tests"],
    asks: ["stack build --exec id", "cabal install", "stack build other-package", "cabal build @flags"],
  }),
  program("dune", { ...buildTool(/^(all$|[.@])/), allows: ["dune build @check --force"] }),
  program("hlint", {
    ...checks("-s --show", "-i --ignore"),
    optional: "-j --color",
    uses: "--hint",
    allows: ["hlint src", "hlint -j --hint=.hlint.yaml src"],
    asks: ["hlint --refactor A.hs"],
  }),
];

/** A target of any other shape may be a package to download. */
function buildTool(ownTarget: RegExp): Program {
  const builds = checks(
    `--fast --pedantic --enable-tests --dry-run --test --bench --coverage --no-run-tests --no-run-benchmarks
    --keep-going --force --no-buffer`,
    "--test-show-details --display",
  );
  return {
    helps: true,
    commands: {
      "build test bench haddock check runtest": { ...builds, accepts: { operands: ownTarget } },
      "upload publish": publishes(),
    },
  };
}
