import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, deletes, destroys, installs, type Program, program, publishes, runs } from "../engine/program.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import { holdsWork } from "../paths/lost-work.ts";
import { devServer } from "./dev-servers.ts";
import { bare, checks, formatter, works } from "./entry-kinds.ts";
import { asLines, runInlineCode, runInput } from "./inline-code.ts";
import { judgeNodeProbe } from "./package-probes.ts";
import { NEAREST, packagesOf, runPackageScript, scriptsNamed } from "./package-scripts.ts";
import { runProjectFile } from "./project-scripts.ts";
import { checkFlags, runner } from "./runners.ts";
import { denoTask } from "./task-runners.ts";

const REPORT_FOLDERS = "--output --coverageDirectory --coverage.reportsDirectory";

export function testRunner(): Program {
  return {
    rating: "check",
    values: `-t -g --grep --testNamePattern --test-name-pattern ${REPORT_FOLDERS}`,
    switches: "--coverage",
    uses: "--reporter",
    writes: "--outputFile --reporter-outfile",
    unless: checkFlags(),
    when: [{ in: "first", is: "init", rating: installs() }],
    judge(call, options) {
      const { operands, flags } = options;
      for (const { name, value } of options.find(REPORT_FOLDERS)) {
        if (value && !holdsWork(call.pathOf(value), call.facts)) call.touch(value, "write-tree");
        else call.has(changes("empties that folder"), name);
      }
      // A config or module can be given inline.
      for (const word of [...operands, ...flags.flatMap(({ value }) => value ?? [])]) {
        if (/^\s*\{|^data:/.test(word.value)) call.has(runs("is given inline code or settings"));
      }
    },
  };
}

export function javascript() {
  const server = devServer();
  return [
    program("node nodejs tsx ts-node", {
      inOrder: true,
      strict: true,
      switches:
        "-v -c --check --watch --test --test-only --no-warnings --enable-source-maps --trace-warnings --expose-gc --experimental-strip-types --experimental-transform-types --experimental-vm-modules --experimental-test-coverage --transpile-only",
      values:
        "-e -p --eval --print --max-old-space-size --test-name-pattern --test-timeout --test-concurrency --test-reporter --input-type --run --import -r --require",
      when: [
        {
          in: "--import -r --require --test-reporter",
          isNot: "tsx ts-node/register spec dot tap",
          rating: runs("loads other code first"),
          quoted: true,
        },
      ],
      judge: judgeNode,
      interprets: true,
      allows: [
        "node -v",
        "node -p \"require('./package.json').version\"",
        "node --test test/",
        "node --check a.js",
        "node --import tsx --test",
      ],
      relaxes: ["node scripts/gen.mjs", "npx tsx src/a.ts", "node -p 1", "echo 1 | node"],
      asks: [
        "node -p \"require('/tmp/package.json').version\"",
        "node -e process.version -r /tmp/a.js",
        "node",
        "node -r /tmp/a.js a.js",
        "node --test --import=data:text/javascript,1",
        "node --env-file=.env a.js",
        "node node_modules/a/b.js",
        "node --test --test-reporter=/tmp/a.js",
      ],
      denies: [
        "node /usr/lib/node_modules/tapgate/dist/cli.js uninstall",
        "node node_modules/.bin/tapgate serve",
        "node -e \"fs.rmSync(os.homedir() + '/.tapgate')\"",
      ],
    }),
    program("deno", {
      helps: true,
      commands: {
        "test check bench": "check",
        "info doc": checks("--json --lint"),
        run: {
          ...checks("-A -R -W -N -E --allow-all --check --watch --quiet"),
          inOrder: true,
          optional: "--allow-read --allow-write --allow-net --allow-env",
          judge: (call, { operands: [file, ...args] }) => file && runProjectFile(call, file, args),
        },
        eval: {
          strict: true,
          inOrder: true,
          switches: "-p --print",
          judge: (call, { operands: [code, ...args] }) => code && runInlineCode(call, code, JAVASCRIPT, args),
        },
        task: denoTask(),
        lint: { rating: "check", edits: "--fix" },
        fmt: formatter("--check"),
        "add install": installs(),
        "publish deploy": publishes(),
      },
      when: [{ in: "operands", is: /^(https?|npm|jsr|data):/, rating: installs("downloads and runs code") }],
      interprets: true,
      launches: ["run", "eval"],
      allows: ["deno test", "deno task test"],
      relaxes: ["deno eval 1"],
      asks: ["deno test https://a.example/b.ts", "deno eval 'Deno.removeSync(a)'"],
    }),
    program("tsc vue-tsc tsgo svelte-check", {
      rating: "check",
      unless: { "--init --clean": "work" },
      switches: "--declaration",
      writes: "--outDir --outFile --declarationDir",
      only: { tsc: { compiles: true } },
      allows: ["tsc -p packages/a --noEmit"],
      asks: ["tsc --outDir ~/x", "tsc -p ../other"],
    }),
    program("eslint oxlint stylelint markdownlint markdownlint-cli2 knip publint cspell", {
      rating: "check",
      edits: "--fix",
      writes: "-o --output-file",
      unless: {
        "--init --inspect-config --mcp": installs(),
        "--allow-remove-files": destroys("deletes files that it finds unused"),
      },
      allows: ["eslint . --ext .ts --max-warnings 0"],
      relaxes: ["eslint --fix src"],
      asks: ["eslint -c /tmp/a.js ."],
    }),
    program("c8 nyc", {
      ...runner({ switches: "--all --check-coverage --100", values: "-r --reporter --lines --include --exclude" }),
      allows: ["c8 -r text node --test"],
      asks: ["nyc git push"],
    }),
    program("expo", {
      helps: true,
      commands: {
        lint: { ...checks(), edits: "--fix" },
        start: works("starts the project's dev server", "-c --clear --web"),
      },
      allows: ["expo lint"],
      asks: ["expo install a", "expo start --tunnel"],
    }),
    program("changeset", {
      commands: {
        status: bare("--verbose", "--since"),
        version: works("sets versions and changelogs"),
        publish: publishes(),
      },
      allows: ["changeset status"],
    }),
    program("tailwindcss", {
      ...checks("-m --minify"),
      uses: "-i --input -c --config",
      writes: "-o --output",
      relaxes: ["tailwindcss -i a.css -o dist/a.css"],
    }),
    program("prettier", {
      rating: "check",
      edits: "-w --write",
      unless: { "--plugin": runs("loads a plugin") },
      allows: ["prettier --check ."],
      relaxes: ["prettier -w src"],
      asks: ["prettier .env", "prettier -w .claude/settings.json"],
    }),
    program("biome ultracite dprint", {
      helps: true,
      edits: "--write --fix --apply --apply-unsafe",
      commands: { "check lint ci format": "check", "fix fmt": "work" },
      allows: ["biome check ."],
      relaxes: ["biome format --write ."],
    }),
    program("vitest jest mocha ava", {
      ...testRunner(),
      allows: ["vitest run -t 'a/b' --reporter=dot"],
      relaxes: ["jest -u"],
      asks: [
        "jest --config '{\"a\":1}'",
        "mocha --require /tmp/a.js",
        "vitest --root /tmp",
        "vitest --api.host 0.0.0.0",
      ],
    }),
    program("playwright cypress", {
      helps: true,
      commands: {
        "test run": { ...testRunner(), unless: { ...testRunner().unless, "--record": publishes() } },
        install: installs(),
      },
      allows: ["playwright test"],
      asks: ["playwright install"],
    }),
    program(
      "vite next nuxt astro ng nest storybook react-scripts vitepress svelte-kit nuxi remix react-router vue-cli-service docusaurus",
      {
        ...server,
        helps: true,
        writes: "--outDir --output-path -o --output-dir",
        unless: { ...server.unless, "--emptyOutDir": deletes("empties the output folder"), "--fix": "work" },
        commands: {
          "build lint check test typecheck sync": "check",
          "dev start serve preview watch": server,
          deploy: publishes(),
        },
        allows: ["next build"],
        relaxes: ["vite", "vite --port 3000", "next dev --turbopack", "storybook dev -p 6006"],
        asks: ["vite --host", "next dev -H 0.0.0.0", "vite /tmp/site", "vite dev ~"],
      },
    ),
    program("esbuild tsup tsdown rollup rolldown webpack", {
      rating: "check",
      writes: "--outfile --outdir --out-dir -o --file -d --dir --output-path",
      unless: {
        "--onSuccess -p --plugin --configPlugin --watch.onEnd --watch.onStart --watch.onBundleEnd --watch.onBundleStart --watch.onError":
          runs(),
        "--serve": changes("serves files to the network"),
        ...server.unless,
        "--host": changes("can open the dev server to other machines"),
      },
      when: [
        { in: "operands", is: "serve server s", rating: "work" },
        { in: "operands", is: "init", rating: installs() },
      ],
      only: { esbuild: { compiles: true } },
      allows: ["tsup src/a.ts"],
      asks: ["tsup --onSuccess id"],
    }),
  ];
}

function judgeNode(call: Call, options: Options): void {
  const [file, ...args] = options.operands;
  const inline = options.valuesOf("-e -p --eval --print");
  const [script] = options.valuesOf("--run");
  if (script)
    runPackageScript(call, script, options.operands, scriptsNamed(call, script.value, packagesOf(call, NEAREST)));
  if (inline.length > 0) {
    if (!inline.every((code) => judgeNodeProbe(call, code)))
      runInlineCode(call, asLines(inline), JAVASCRIPT, options.operands);
  } else if (script) return;
  else if (options.has("--test")) {
    call.has("check");
    for (const word of options.operands) {
      if (word.value.startsWith("-")) call.unclear(word);
      call.touch(word, "use");
    }
  } else if (file && options.has("-c --check") && call.name === "node") call.touch(file, "read");
  else if (file?.value === "watch" && call.name === "tsx") call.run([{ ...file, value: "tsx" }, ...args], "runner");
  else if (file && file.value !== "-" && file.value !== "inspect") runProjectFile(call, file, args);
  else if (!options.has("-v")) runInput(call, JAVASCRIPT, args);
}
