import { apply } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, destroys, installs, type Program, program, publishes, runsInput, sends } from "../engine/program.ts";
import { brief } from "../wording.ts";
import { checks, rewrites, works } from "./entry-kinds.ts";

const SWITCHES =
  "-L -v --verbose --quiet --print-build-logs --show-trace --no-link --json --keep-going --offline --no-write-lock-file --no-update-lock-file --no-warn-dirty";
const BUILDS_THIS_FLAKE = /^(dry-)?build --flake \.(#[\w.@-]+)?( (-v|--verbose|--show-trace|--keep-going))*$/;

export const nix = () => [
  program("nix", {
    helps: true,
    strict: true,
    commands: {
      "build eval log path-info": ofThisFlake("--raw --dry-run --print-out-paths --rebuild -S --closure-size"),
      flake: {
        commands: {
          "check show metadata info": ofThisFlake("--all-systems --no-build"),
          "update lock": installs("updates the flake's inputs"),
        },
      },
      develop: { inert: true, judge: judgeDevelop },
      fmt: works("rewrites source files"),
      "run shell profile": installs("may download and run a package"),
      copy: sends("copies builds to or from another store"),
      store: { commands: { "gc delete": destroys("deletes old builds") } },
    },
    installsOutside: "profile",
    launches: ["shell", "run", "develop"],
    allows: ["nix flake check -L --no-update-lock-file", "nix build .#default --no-link", "nix develop -c cargo test"],
    relaxes: ["nix fmt"],
    asks: [
      "nix build github:a/b",
      "nix run nixpkgs#hello",
      "nix eval --impure --expr a",
      "nix develop nixpkgs#a -c ls",
      "nix develop -c git push",
      "nix store gc",
      "nix flake check --accept-flake-config",
    ],
    denies: ["nix develop --command rm -rf a"],
  }),
  program("nix-build nix-instantiate", {
    ...checks("--parse --eval --strict --json --no-out-link --show-trace --dry-run", "-A --attr"),
    refuses: { operands: /[:<]/ },
    allows: ["nix-instantiate --parse default.nix", "nix-instantiate --eval --strict a.nix"],
    asks: ["nix-build -E a", "nix-build https://a.example/b.tar.gz"],
  }),
  program("nix-shell", {
    ...checks("--pure -p --packages"),
    scripts: "--run --command",
    judge(call, options) {
      if (options.operands.length > 0) call.has(installs("may download packages"));
      if (options.valuesOf("--run --command").length === 0) call.has(runsInput);
    },
    launches: true,
    allows: ["nix-shell --run 'cargo test'"],
    asks: ["nix-shell -p jq --run ls"],
  }),
  program("nixfmt nixpkgs-fmt alejandra", { ...rewrites("-c --check", "-q"), allows: ["nixfmt --check flake.nix"] }),
  program("deadnix", { ...checks("-f --fail"), edits: "-e --edit", allows: ["deadnix"] }),
  program("statix", { commands: { check: checks(), fix: rewrites("--dry-run") }, allows: ["statix check"] }),
  program("nixos-rebuild darwin-rebuild home-manager", {
    inert: true,
    judge(call) {
      // A later word or flag can replace the action, so the whole line must match.
      const onlyBuilds = BUILDS_THIS_FLAKE.test(call.args.map(({ value }) => value).join(" "));
      if (onlyBuilds) call.has("check");
      else apply({ rating: changes("rebuilds this machine's setup") }, call);
    },
    actsElsewhere: true,
    allows: ["nixos-rebuild dry-build --flake .#laptop", "home-manager build --flake .#me@laptop --show-trace"],
    asks: [
      "darwin-rebuild switch",
      "darwin-rebuild build --flake . switch",
      "darwin-rebuild build --flake . --rollback",
      "nixos-rebuild test --flake .",
      "nixos-rebuild build --flake github:a/b",
      "nixos-rebuild build --flake . --build-host a.example",
    ],
  }),
  // A project's script may use unknown tools, so these are named for what they do to the whole machine.
  program("nix-collect-garbage", { rating: destroys("deletes old builds"), asks: ["nix-collect-garbage -d"] }),
  program("nix-store nix-env nix-channel", {
    rating: changes("can change this machine's packages"),
    unless: { "--gc --delete --delete-generations": destroys("deletes old builds") },
    actsElsewhere: true,
    asks: ["nix-store --gc", "nix-env --delete-generations 7d", "nix-channel --update"],
  }),
  program("nh", { rating: publishes("can deploy a machine's setup or delete old builds"), asks: ["nh home switch"] }),
];

/** Any flake but the one in this folder is someone else's code. */
function ofThisFlake(switches: string): Program {
  return {
    ...checks(`${SWITCHES} ${switches}`),
    judge(call: Call, { operands }: Options) {
      for (const flake of operands)
        if (!/^\.(#[\w.-]*)?$/.test(flake.value)) call.has(installs(`may download and build ${brief(flake)}`));
    },
  };
}

/** All that follows `--command` is the command. */
function judgeDevelop(call: Call): void {
  const at = call.args.findIndex(({ value }) => value === "-c" || value === "--command");
  apply(ofThisFlake(""), call.with({ args: at < 0 ? call.args : call.args.slice(0, at) }));
  if (at < 0) call.has(runsInput);
  else call.run(call.args.slice(at + 1), "runner");
}
