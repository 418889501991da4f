import type { Call } from "../engine/call.ts";
import { Options } from "../engine/options.ts";
import { changes, destroys, installs, migrates, type Program, program, publishes, reveals } from "../engine/program.ts";
import { bare, checks, reads, rewrites, works } from "./entry-kinds.ts";
import { installer } from "./packages.ts";
import { passToScript } from "./project-scripts.ts";

/** Other MSBuild properties can hold a command or an import. */
const PLAIN_PROPERTY =
  /^(-|\/|--)(p|property):(TreatWarningsAsErrors|CollectCoverage|ContinuousIntegrationBuild|EnforceCodeStyleInBuild|RunAnalyzers|UseSharedCompilation|EnableWindowsTargeting|Configuration|CoverletOutputFormat)=\w+$/i;
const PLAIN_SWITCH = /^[-/](nologo|warnaserror|m(:\d+)?|v:\w+|clp:[\w;]+|-?tl([:=]\w+)?|nr:false)$/i;
const BUILD_SWITCHES = "--no-build --no-restore --nologo --no-incremental --no-dependencies --disable-build-servers";
const BUILD_VALUES = "-c -f -v -r -a --configuration --framework --verbosity --runtime --arch --os";
/** At this verbosity, or told to, MSBuild logs the environment. */
const SHOWS_ENVIRONMENT = /^(-|\/|--)(v(erbosity)?[:=]?diag|clp:.*ShowEnvironment)/i;

export const dotnet = () => [
  program("dotnet", {
    helps: true,
    strict: true,
    switches: "--info --list-sdks --list-runtimes",
    rating: "read",
    judge: refuseHiddenFlags,
    commands: {
      "build test pack": builds(),
      clean: { ...builds(), rating: "work", does: "removes the build output" },
      format: format(),
      csharpier: { commands: { check: checks(), format: rewrites("") } },
      run: {
        ...works("runs the project", BUILD_SWITCHES, BUILD_VALUES),
        uses: "--project",
        forwardsFlags: false,
        judge: (call, { operands }) => passToScript(call, operands),
      },
      list: packageList(),
      "package reference": { commands: { list: packageList(), "add remove": installer() } },
      sln: {
        ...checks(),
        judge(call, { operands }) {
          if (operands.some(({ value }) => !/^list$|\.slnx?$/.test(value)))
            call.raiseRoutine("project-work", "edits the solution");
        },
      },
      "tool workload": { commands: { list: bare("-g --global --local"), "*": installs() } },
      sdk: { commands: { check: bare() } },
      new: { commands: { list: reads(), "*": changes("makes files from a template") } },
      nuget: { commands: { list: reads(), why: checks(), "push delete": publishes() } },
      ef: entityFramework(),
      "add remove": { commands: { package: installer("-v --version") } },
      restore: installs("installs the project's dependencies"),
      "user-secrets": reveals(),
      publish: publishes(),
    },
    compiles: true,
    allows: [
      "dotnet test --filter A --no-build --collect:'XPlat Code Coverage'",
      "dotnet build /p:TreatWarningsAsErrors=true -v:q",
      "dotnet build --tl:off",
      "dotnet test --blame-hang-timeout 60s",
      "dotnet package list --include-transitive --format json",
      "dotnet format whitespace --folder --verify-no-changes",
      "dotnet --info",
      "dotnet sln list",
      "dotnet ef migrations list --project src/Data",
      "dotnet tool list -g",
    ],
    relaxes: [
      "dotnet format",
      "dotnet format --verify-no-changes false",
      "dotnet ef migrations add Orders",
      "dotnet sln add src/A/A.csproj",
    ],
    asks: [
      "dotnet build -p:PreBuildEvent=id",
      "dotnet build /p:PreBuildEvent=id",
      "dotnet build --tl -p:PreBuildEvent=id",
      "dotnet pack -s -p:PreBuildEvent=id",
      "dotnet test -a /tmp/adapters",
      "dotnet build -c ../../../other",
      "dotnet build -v diag",
      "dotnet build /v:diagnostic",
      "dotnet build -clp:ShowEnvironment",
      "dotnet build -t:Publish",
      "dotnet build @flags.rsp",
      "dotnet format @flags.rsp",
      "dotnet build -c 'Release;PreBuildEvent=id'",
      "dotnet ef database drop",
      "dotnet ef migrations list --connection a",
      "dotnet ef migrations list -- --environment Production",
      "dotnet tool install a",
    ],
  }),
];

/**
 * `@file` holds more flags wherever it stands, and MSBuild starts another property after `;` or `,` in a value.
 * Values become folder names, and to older SDKs `test -a` and `-r` name folders.
 */
function refuseHiddenFlags(call: Call): void {
  const options = new Options(call.args, { values: BUILD_VALUES });
  const smuggles = options.valuesOf(BUILD_VALUES).filter(({ value }) => /[;,/]|\.\./.test(value));
  for (const word of [...smuggles, ...call.args.filter(({ value }) => /^@|"[;,]/.test(value))]) call.unclear(word);
  const isDiagnostic = options.valuesOf("-v --verbosity").some(({ value }) => /^diag/i.test(value));
  if (isDiagnostic || call.args.some(({ value }) => SHOWS_ENVIRONMENT.test(value)))
    call.has(reveals("can print every variable"));
}

function format(): Program {
  return {
    ...rewrites(
      "--verify-no-changes",
      "--no-restore --folder --include-generated",
      "-v --verbosity --severity --diagnostics --exclude-diagnostics",
    ),
    uses: "--include --exclude",
    // A switch takes `false` as the next word.
    when: [{ in: "operands", is: /^false$/i, rating: "work" }],
  };
}

function packageList(): Program {
  const switches =
    "--outdated --vulnerable --deprecated --include-transitive --include-prerelease --highest-minor --highest-patch";
  return { ...checks(switches, "-f --format --framework"), uses: "--project" };
}

function builds(): Program {
  return {
    ...checks(
      `${BUILD_SWITCHES} --list-tests --blame --blame-crash --blame-hang`,
      `${BUILD_VALUES} --filter -l --logger --collect --blame-hang-timeout`,
    ),
    switchesLike: [PLAIN_PROPERTY, PLAIN_SWITCH, /^--(collect|logger):["\w ;=]+$/],
    uses: "-s --settings --project --results-directory",
    writes: "-o --output",
    operands: "text",
    judge(call, options) {
      for (const word of options.operands) {
        if (PLAIN_PROPERTY.test(word.value) || PLAIN_SWITCH.test(word.value)) continue;
        if (/^-|=/.test(word.value)) call.unclear(word);
        call.touch(word, "use");
      }
      // Not every subcommand gives these flags a value: to `pack`, `-s` is a switch.
      for (const { value } of options.flags) if (value?.value.startsWith("-")) call.unclear(value);
      for (const logger of options.valuesOf("-l --logger")) call.touch(logger, "use");
    },
  };
}

function entityFramework(): Program {
  const project = { values: "-c --context --configuration --framework", uses: "-p --project -s --startup-project" };
  const looks = { ...checks("--no-build --no-connect --json -i --idempotent"), ...project };
  return {
    commands: {
      migrations: {
        commands: {
          "list script has-pending-model-changes": looks,
          add: { ...works("adds a migration file", "--no-build"), ...project },
          remove: destroys("deletes the last migration"),
        },
      },
      dbcontext: { commands: { "list info script": looks } },
      database: { commands: { update: migrates(), drop: destroys("deletes the database") } },
    },
  };
}
