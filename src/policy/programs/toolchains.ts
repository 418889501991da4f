import { apply } from "../engine/apply.ts";
import {
  changes,
  deletes,
  installs,
  type Program,
  program,
  publishes,
  type Rating,
  runs,
  sends,
} from "../engine/program.ts";
import { bare, checks, formatter, readsFiles, works } from "./entry-kinds.ts";
import { installer, registryQuery } from "./packages.ts";
import { passToScript } from "./project-scripts.ts";

const WRITES_DESPITE_CHECK = /^--print-config|emit_mode/;

/** Go, Rust, Haskell and OCaml. */
export const toolchains = () => [
  program("go", {
    helps: true,
    wholeWords: true,
    folder: "-C",
    values: "-run -skip -bench -count -timeout -tags -p -f -ldflags -mod",
    writes: "-o -trace -debug-trace -debug-actiongraph",
    unless: {
      "-exec -toolexec -vettool -fixtool -gcflags -asmflags -gccgoflags -compiler -overlay -modfile":
        runs("can run another program"),
    },
    commands: {
      "test build vet list": { rating: "check", edits: "-fix", when: goBuildRules() },
      fmt: "work",
      fix: unlessDiff("work"),
      generate: runs("runs the commands in the source's comments"),
      run: {
        rating: "work",
        inOrder: true,
        when: goBuildRules(),
        judge: (call, { operands }) => passToScript(call, operands),
      },
      "version doc help": { strict: true, switches: "-m -all -src -short -u" },
      env: { strict: true, switches: "-json -changed" },
      mod: {
        commands: {
          "graph why verify": "check",
          tidy: unlessDiff(installs()),
          "download vendor": installs(),
          "init edit": changes("rewrites go.mod"),
        },
      },
      tool: {
        commands: {
          cover: {
            ...checks(),
            reads: "-func -html",
            writes: "-o",
            judge: (call, options) =>
              options.has("-html") && !options.has("-o") && call.has(changes("opens a browser")),
          },
        },
      },
      "get install": installer(),
      clean: {
        ...works("empties Go's cache of test results", "-testcache"),
        judge: (call, { flags }) => flags.length > 0 || call.has(deletes("removes built files")),
      },
    },
    installsOutside: "install --install",
    compiles: true,
    allows: [
      "go test -race -run 'A/b' ./...",
      "go env GOPATH",
      "go vet -mod=vendor ./...",
      "go mod tidy -diff",
      "go fix -diff ./...",
      "go build -ldflags '-s -w -X main.v=1' ./...",
    ],
    relaxes: ["go build -o /tmp/app .", "go run ./cmd/gen", "go vet -fix ./...", "go test -trace main.go"],
    asks: [
      "go build --toolexec=x",
      "go build -ldflags '-s -extld=x'",
      "go run -ldflags=-extld=x .",
      "go run example.com/a@latest",
      "go env -w A=b",
      "go fix -fixtool=x ./...",
      "go build -mod=mod ./...",
      "go mod tidy",
      "go mod tidy -diff -diff=false",
      "go tool cover -html=c.out",
      "go test ../other",
      "go build -o ~/bin/a",
    ],
  }),
  program("gofmt goimports gofumpt", {
    ...readsFiles("-l -d -e -s -v -extra -format-only -version", "-r -local -lang"),
    wholeWords: true,
    edits: "-w",
    allows: ["gofmt -l .", "goimports -local example.com/shop -l ."],
    relaxes: ["gofmt -w ."],
    asks: ["gofmt -cpuprofile=/etc/x a.go"],
  }),
  program("shfmt", {
    ...readsFiles(
      `-l -d -s -p -f -mn -bn -ci -sr -kp -fn -list -diff -simplify -posix -find -minify -binary-next-line -case-indent
      -space-redirects -keep-padding -func-next-line -version`,
      "-i -ln -indent -language-dialect -filename",
    ),
    wholeWords: true,
    edits: "-w -write",
    allows: ["shfmt -i 2 -ci -d ."],
    relaxes: ["shfmt --write a.sh"],
  }),
  program("clang-format", {
    ...readsFiles(
      "-n -dry-run -Werror -verbose -dump-config -sort-includes -output-replacements-xml -version",
      "-style -fallback-style -assume-filename -lines -ferror-limit",
    ),
    wholeWords: true,
    edits: "-i",
    argumentFiles: true,
    allows: ["clang-format -style=file --dry-run -Werror a.c"],
    relaxes: ["clang-format -i a.c"],
    asks: ["clang-format @flags", "clang-format -i --files=list"],
  }),
  program("golangci-lint", {
    commands: {
      run: { rating: "check", edits: "--fix" },
      fmt: unlessDiff("work"),
      "version linters": "read",
      formatters: checks(),
      config: { commands: { "verify path": checks() } },
    },
    allows: ["golangci-lint run ./...", "golangci-lint fmt --diff", "golangci-lint formatters"],
    relaxes: ["golangci-lint fmt"],
  }),
  program("staticcheck govulncheck shellcheck hadolint yamllint tflint revive errcheck deadcode gocyclo", {
    rating: "check",
    edits: "--fix",
    unless: { "--init": installs() },
    allows: ["shellcheck a.sh"],
  }),
  program("gosec", {
    rating: "check",
    wholeWords: true,
    writes: "-log",
    unless: { "-ai-api-provider": sends("sends its findings to a model's provider") },
    allows: ["gosec -exclude=G104 ./..."],
    asks: ["gosec -ai-api-provider=gemini ./..."],
  }),
  program("gotestsum", {
    ...checks("", "-f --format"),
    forwardsFlags: false,
    operands: "text",
    judge: (call, { operands }) => call.run([...["go", "test"].map((value) => ({ text: value, value })), ...operands]),
    allows: ["gotestsum --format dots -- -race ./..."],
    asks: ["gotestsum -- -exec x", "gotestsum --raw-command -- id"],
  }),
  program("cargo", {
    inert: true,
    // `+nightly` picks an installed toolchain.
    judge: (call) =>
      apply(
        cargo(),
        call.with({ args: call.args.filter(({ value }, at) => at > 0 || !/^\+(stable|beta|nightly)$/.test(value)) }),
      ),
    installsOutside: "install --install",
    // It hands a package to someone else.
    grants: { except: /^owner\b/ },
    compiles: true,
    allows: [
      "cargo +nightly test -p a -- --nocapture",
      "cargo fmt --all -- --check",
      "cargo clippy -- -D warnings",
      "cargo build --release",
      "cargo deny check licenses",
      "cargo llvm-cov --html --fail-under-lines 80",
      "cargo package --workspace --locked",
    ],
    relaxes: ["cargo fmt", "cargo clippy --fix", "cargo run -- a", "cargo llvm-cov run"],
    asks: [
      "cargo test --config 'build.rustc=\"x\"'",
      "cargo install a",
      "cargo audit fix",
      "cargo build --manifest-path /tmp/Cargo.toml",
      "cargo clippy -- -C linker=x",
      "cargo clippy -- -gClinker=x",
      "cargo nextest run --debugger x",
      "cargo nextest run --tracer x",
      "cargo fmt --check -- --config emit_mode=files",
      "cargo +/tmp/x build",
    ],
  }),
  program("rustc", {
    ...checks("-g -O -v -V --test", "--edition --explain --crate-type --crate-name --print -W -D -A"),
    uses: "-L",
    writes: "-o",
    argumentFiles: true,
    // `--print cfg=FILE` writes that file.
    refuses: { "--print": /=/ },
    compiles: true,
    allows: ["rustc -vV", "rustc --explain E0502", "rustc --print sysroot", "rustc --edition 2021 a.rs"],
    asks: ["rustc -C linker=x a.rs", "rustc --print cfg=/etc/x", "rustc -W @flags a.rs"],
  }),
  program("rustfmt", {
    ...formatter("--check"),
    refuses: { args: WRITES_DESPITE_CHECK },
    relaxes: ["rustfmt src/a.rs"],
    asks: ["rustfmt --check --print-config default src/a.rs"],
  }),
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

function cargo(): Program {
  return {
    helps: true,
    switches: "-q -v --quiet --locked --offline --frozen",
    values: "-p --package -F --features -j --bin --test --example",
    uses: "--manifest-path --target --target-dir",
    unless: { "--config -Z -C --codegen": runs("can run another program") },
    commands: {
      "build b check c test t bench doc clippy tree metadata": {
        rating: "check",
        unless: { "--fix": "work", "--open": changes("opens a browser") },
        // What follows `--` goes to the compiler.
        refuses: { operands: /^(-[gOvV]*[CZLlo]|--(codegen|extern|sysroot|emit)|@)/ },
      },
      "outdated machete udeps expand pkgid locate-project verify-project tarpaulin": checks(
        "-d -R --workspace --all --all-features --all-targets --lib --locked --summary-only --text --root-deps-only",
        "-p --package --features --depth --bin --test",
      ),
      "llvm-cov": {
        ...checks(
          `-q --workspace --all --all-features --no-default-features --all-targets --lib --tests --release --locked
          --text --json --lcov --html --summary-only --show-missing-lines --no-report --no-fail-fast`,
          "-p --package --exclude --features --bin --test --fail-under-lines --ignore-filename-regex",
        ),
        writes: "--output-path",
        when: [{ in: "operands", is: "run", rating: "work", quoted: true }],
      },
      audit: bare("--json -q -n --no-fetch"),
      package: checks(
        "-l --list --allow-dirty --no-verify --workspace --all-features --locked --offline",
        "-p --package",
      ),
      deny: { commands: { "check list": checks("--hide-inclusion-graph") } },
      insta: {
        commands: { "test pending-snapshots": checks("--workspace", "-p"), accept: works("updates snapshots") },
      },
      nextest: { commands: { "run list": { rating: "check", unless: { "--debugger --tracer": runs() } } } },
      fmt: {
        refuses: { args: WRITES_DESPITE_CHECK },
        judge: (call) => call.has(call.args.some(({ value }) => value === "--check") ? "check" : "work"),
        operands: "use",
      },
      fix: "work",
      "run r": { rating: "work", judge: (call, { operands }) => passToScript(call, operands) },
      "search info": registryQuery(),
      version: "read",
      "add remove install uninstall update fetch": installer("--version --git --path"),
      "publish yank": publishes(),
      clean: deletes("removes the build output"),
    },
  };
}

/** `-diff` shows the changes and makes none. It counts in first place, where it is no flag's value, and unrepeated. */
function unlessDiff(rating: Rating): Program {
  return {
    rating: "check",
    judge(call) {
      const [first, ...rest] = call.args.map(({ value }) => value);
      const onlyShows = /^--?diff$/.test(first ?? "") && !rest.some((value) => /^--?d/.test(value));
      if (!onlyShows) call.has(rating);
    },
  };
}

function goBuildRules(): Program["when"] {
  return [
    { in: "-mod", isNot: "readonly vendor", rating: installs("-mod can add dependencies to go.mod") },
    // These strip symbols and set strings. Others can name a linker.
    {
      in: "-ldflags",
      isNot: /^((-s|-w|-X[ =][\w./-]+=[\w.+:-]*)( +|$))*$/,
      rating: runs("-ldflags runs another program"),
    },
    { in: "args", is: /^\w[\w.-]*\.\w+\/[^@]*@/, rating: installs("downloads a package") },
  ];
}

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
