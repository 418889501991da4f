import { changes, installs, type Program, program, publishes } from "../engine/program.ts";
import { bare, checks, rewrites, works } from "./entry-kinds.ts";
import { installer } from "./packages.ts";
import { runProjectFile } from "./project-scripts.ts";

export const flutter = () => [
  program("flutter", {
    helps: true,
    commands: {
      test: tests(),
      analyze: analyzer(),
      build: checks(
        "-v --debug --profile --release --no-pub --no-codesign --simulator --split-per-abi --wasm --no-tree-shake-icons",
        "--flavor --target-platform --build-name --build-number --base-href",
      ),
      "doctor devices emulators channel": bare("-v --verbose --machine"),
      "pub packages": pub(),
      "gen-l10n": works("writes the translation classes"),
      clean: works("removes the build output"),
      "run install drive": installs("puts the app on a device"),
      "upgrade downgrade": installs("replaces the Flutter SDK"),
    },
    allows: [
      "flutter doctor -v",
      "flutter test --coverage",
      "flutter test --test-randomize-ordering-seed random",
      "flutter pub outdated",
      "flutter build apk --debug",
    ],
    relaxes: ["flutter test --update-goldens", "flutter pub run build_runner build"],
    asks: [
      "flutter pub get",
      "flutter channel beta",
      "flutter test integration_test",
      "flutter test -d phone",
      "flutter doctor --android-licenses",
    ],
  }),
  program("dart", {
    helps: true,
    commands: {
      test: tests(),
      analyze: analyzer(),
      format: formatter(),
      fix: rewrites("-n --dry-run", "--apply", "--code"),
      doc: checks("--dry-run"),
      info: bare(),
      pub: pub(),
      run: runsProgram(),
    },
    allows: ["dart format --output=none --set-exit-if-changed .", "dart fix --dry-run"],
    relaxes: ["dart fix --apply", "dart format lib", "dart format -o none -o write .", "dart run tool/gen.dart"],
    asks: ["dart pub publish", "dart run other_package", "dart pub global activate a"],
  }),
  program("fvm", {
    inert: true,
    judge(call) {
      const tool = call.args[0]?.value;
      if (tool === "flutter" || tool === "dart") call.run(call.args, "runner");
      else if (tool !== "list" || call.args.length > 1) call.has(installs("manages Flutter SDKs"));
    },
    allows: ["fvm flutter test"],
    asks: ["fvm use stable"],
  }),
];

function tests(): Program {
  return {
    ...checks(
      `-v --coverage --no-pub --fail-fast --machine --no-color --chain-stack-traces --run-skipped --branch-coverage
      --no-test-assets`,
      `-r -n -N -t -x -j --reporter --name --plain-name --tags --exclude-tags --concurrency --timeout --flavor
      --test-randomize-ordering-seed --total-shards --shard-index`,
    ),
    unless: { "--update-goldens": "work" },
    when: [{ in: "operands", is: /integration_test/, rating: installs("puts the app on a device") }],
  };
}

function analyzer(): Program {
  return checks("--fatal-infos --fatal-warnings --no-fatal-infos --no-fatal-warnings --no-pub", "--format");
}

function formatter(): Program {
  return {
    ...checks("--set-exit-if-changed", "-o --output -l --line-length"),
    judge(call, options) {
      const outputs = options.valuesOf("-o --output");
      if (outputs.length > 0 && outputs.every(({ value }) => /^(none|show|json)$/.test(value))) return;
      call.raiseRoutine("project-work", "rewrites source files");
      call.rewrites(options.operands);
    },
  };
}

function pub(): Program {
  return {
    commands: {
      "outdated deps": checks("--json --no-dev --show-all --no-dev-dependencies", "-s --style"),
      run: runsProgram(),
      "get add remove upgrade downgrade global": installer(),
      publish: publishes(),
    },
  };
}

function runsProgram(): Program {
  return {
    strict: true,
    inOrder: true,
    judge(call, { operands: [target, ...args] }) {
      const line = args.map(({ value }) => value).join(" ");
      if (target?.value === "build_runner" && /^build( -d| --delete-conflicting-outputs)?$/.test(line))
        call.raiseRoutine("project-work", "writes generated code");
      else if (target?.value.endsWith(".dart")) runProjectFile(call, target, args);
      else call.has(changes("runs a package's program"));
    },
  };
}
