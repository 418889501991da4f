import type { Call } from "../engine/call.ts";
import { changes, installs, type Program, program, runs } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, isNumeric } from "../shell/value.ts";
import { bare, checks, reads, readsFiles, rewrites } from "./entry-kinds.ts";
import { ratingOfName, runTask } from "./task-names.ts";

/** A comma hands flags to the linker, and most `-f` flags with a value name a plugin or a file to write. */
const COMPILER_FLAGS = [
  /^-(O\w?|g\w*|W[\w=+-]+|std=[\w+]+|stdlib=[\w+]+|m(?!llvm)[\w=.-]+)$/,
  /^-([DU][\w./=+-]+|[IL][\w./+-]+|l[\w+-]+)$/,
  /^-f([a-zA-Z-]+|(no-)?(sanitize|visibility|diagnostics-color|max-errors|error-limit)=[\w,-]+)$/,
];
/** Other cache entries can name a compiler, a script or a place to install to. */
const PLAIN_DEFINITION =
  /^(CMAKE_(BUILD_TYPE|CXX_STANDARD|C_STANDARD)=\w+|\w+(:BOOL)?=(ON|OFF|TRUE|FALSE|true|false|[01]))$/;

/** C and C++: compilers, build systems, linters and the tools that look into binaries. */
export const c = () => [
  program("gcc g++ cc c++ clang clang++ gfortran", {
    ...checks(
      `-c -S -E -v -w -pipe -pthread -pedantic -pedantic-errors -shared -static -coverage -dumpversion -dumpmachine
      -print-search-dirs -print-multiarch -print-sysroot`,
    ),
    wholeWords: true,
    switchesLike: COMPILER_FLAGS,
    values: "-x -D -l",
    uses: "-I -L -isystem",
    writes: "-o",
    argumentFiles: true,
    operands: "text",
    judge(call, { operands }) {
      for (const word of operands) {
        const isScratch = isOwnScratchSource(call, word);
        if (isScratch) call.raiseRoutine("project-work", "compiles this session's scratch file");
        call.touch(word, isScratch ? "read" : "use");
      }
    },
    compiles: true,
    only: { gfortran: { compiles: false } },
    allows: ["gcc -Wall -fsanitize=address -Iinclude -c a.c", "gcc -print-search-dirs"],
    relaxes: ["echo x > /tmp/a.c && gcc -o /tmp/a /tmp/a.c && /tmp/a"],
    asks: [
      "gcc /tmp/a.c",
      "echo x > /tmp/a.o && gcc /tmp/a.o",
      "echo x > /tmp/a.c && gcc /tmp/a*.c",
      "gcc -wrapper x a.c",
      "gcc -fplugin=a.so a.c",
      "gcc a.c -o ~/bin/a",
      "gcc @flags",
      "gcc -D @flags a.c",
      "clang -mllvm -load=a.so a.c",
      "gcc -Wl,-plugin,a a.c",
    ],
  }),
  program("cmake", {
    ...checks(
      "-v -N -L --warn-uninitialized --no-warn-unused-cli --build --verbose --fresh --clean-first --list-presets",
      "-G -D -A -t --target --config --preset --log-level",
    ),
    switchesLike: [/^-W(no-)?(error=)?(dev|deprecated)$/, /^-LA?H?$/],
    optional: "-j --parallel",
    uses: "-S",
    buildsInto: "-B",
    accepts: { "-D": PLAIN_DEFINITION },
    forwardsFlags: false,
    unless: { "--install": installs("copies the build into the system"), "-E -P": runs("runs a command or a script") },
    judge(call, options) {
      for (const target of options.valuesOf("-t --target")) buildTarget(call, target);
      // `--target` takes any number of words, and what follows `--` goes to make.
      const rest = options.has("--build") ? options.operands.slice(options.has("--preset") ? 0 : 1) : [];
      for (const word of rest)
        if (!isNumeric({ ...word, value: word.value.replace(/^-j/, "") })) buildTarget(call, word);
    },
    installsOutside: "install --install",
    compiles: true,
    allows: [
      "cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug",
      "cmake --preset debug",
      "cmake -LAH build",
      "cmake --build build -j 8",
      "cmake --build out -j $(nproc)",
      "cmake --build out -- -j$(sysctl -n hw.ncpu)",
      "cmake --build --preset debug -- -j4",
    ],
    asks: [
      "cmake -E rm a",
      "cmake --build out -j $(cat jobs)",
      "cmake --build build --target install",
      "cmake --build build --target tests install",
      "cmake --build build -- SHELL=/tmp/x",
      "cmake -DCMAKE_C_COMPILER=x .",
    ],
  }),
  program("ctest", {
    ...checks(
      `-V -N -Q --verbose --output-on-failure --rerun-failed --stop-on-failure --progress --extra-verbose
      --list-presets`,
      `-R -E -L -C --tests-regex --exclude-regex --build-config --preset --timeout --repeat --label-regex
      --label-exclude`,
    ),
    optional: "-j --parallel --show-only",
    uses: "--test-dir",
    allows: [
      "ctest --test-dir build -R ring --output-on-failure",
      "ctest --label-exclude slow",
      "ctest --list-presets",
    ],
    asks: ["ctest -S a.cmake", "ctest -D Experimental"],
  }),
  program("ninja", {
    ...checks("-v -n --verbose --quiet", "-j -k -l -t"),
    folder: "-C",
    operands: "text",
    accepts: { "-t": "targets commands deps query graph compdb" },
    judge: (call, options) =>
      options.valuesOf("-t").length > 0 || options.operands.map((word) => buildTarget(call, word)),
    installsOutside: "install --install",
    allows: ["ninja -C build -j8", "ninja -C build -t targets"],
    asks: ["ninja -C build install", "ninja flash", "ninja -t browse", "ninja -f /tmp/a.ninja"],
  }),
  program("meson", {
    helps: true,
    commands: {
      setup: {
        ...checks("--reconfigure", "--buildtype"),
        switchesLike: [
          /^-D\w+=(true|false|enabled|disabled)$/,
          /^-D(buildtype|optimization|warning_level|b_sanitize)=[\w,]+$/,
        ],
      },
      compile: {
        ...checks("-v --verbose", "-j --jobs"),
        folder: "-C",
        judge: (call, { operands }) => operands.map((target) => buildTarget(call, target)),
      },
      test: {
        ...checks(
          "-v -q --verbose --list --print-errorlogs --no-rebuild",
          "-t --timeout-multiplier --suite --no-suite --repeat --maxfail --num-processes",
        ),
        folder: "-C",
      },
      introspect: checks("--targets --tests --buildoptions --dependencies --projectinfo"),
    },
    installsOutside: "install --install",
    allows: [
      "meson setup build -Db_sanitize=address",
      "meson test --repeat 3",
      "meson test -C build --print-errorlogs",
    ],
    asks: ["meson install -C build", "meson test --wrapper x"],
  }),
  program("bazel bazelisk", {
    ...bazel(),
    allows: ["bazel test //src/... --test_output=errors", "bazel query 'deps(//a)'", "bazel build -c opt @lib//:a"],
    asks: [
      "bazel test --run_under=x //a",
      "bazel test -- --run_under=x",
      "bazel run //:deploy",
      "bazel info client-env",
    ],
  }),
  // Here `@` starts a file of flags, and not another repository.
  program("buck2", {
    ...bazel({ argumentFiles: true }),
    asks: ["buck2 build -c cxx.cc=/tmp/x //a", "buck2 build @flags //a"],
  }),
  program("clang-tidy", {
    ...checks(
      "-quiet -list-checks -dump-config -explain-config -system-headers -use-color",
      "-checks -header-filter -warnings-as-errors",
    ),
    wholeWords: true,
    uses: "-p -config-file",
    forwardsFlags: false,
    edits: "-fix -fix-errors -fix-notes",
    argumentFiles: true,
    // What follows `--` goes to the compiler.
    accepts: { operands: [/^(?!-)/, COMPILER_FLAGS] },
    allows: ["clang-tidy src/a.c -p build", "clang-tidy a.c -- -std=c11 -Iinclude"],
    relaxes: ["clang-tidy --fix a.c"],
    asks: ["clang-tidy --load=a.so a.c", "clang-tidy a.c -- -fplugin=a.so", "clang-tidy -checks @flags a.c"],
  }),
  program("cppcheck cpplint", {
    ...checks(
      "-q -v --quiet --force --inline-suppr --inconclusive --recursive --verbose --xml --check-config",
      `-j -D -U --enable --disable --max-configs --xml-version --std --suppress --language --error-exitcode
      --check-level --template --filter`,
    ),
    uses: "-I -i --project",
    allows: ["cppcheck --enable=all -I include src", "cppcheck --xml --max-configs=4 src"],
    asks: ["cppcheck --addon=a.py src"],
  }),
  program("gcov", {
    ...checks("-a -b -c -f -m -n -r -t -u --branch-probabilities --function-summaries --no-output --stdout", "-s"),
    uses: "-o --object-directory",
    allows: ["gcov -n -o build a.c"],
    asks: ["gcov -f ../other/a.c"],
  }),
  program("gcovr", {
    ...checks(
      "-b -s -u -p --branches --print-summary --exclude-unreachable-branches --exclude-throw-branches",
      "-e -f --exclude --filter --fail-under-line --fail-under-branch",
    ),
    uses: "-r --root --object-directory",
    allows: ["gcovr -r . -s --exclude-throw-branches"],
    asks: ["gcovr --gcov-executable x"],
  }),
  program("nm size c++filt", {
    ...readsFiles(
      `-a -A -B -C -D -g -l -n -p -P -r -S -u -U -m --extern-only --print-size --demangle --defined-only
      --undefined-only --dynamic --size-sort`,
    ),
    argumentFiles: true,
    allows: ["nm -gC a.o", "nm --print-size --size-sort -r a.o"],
    asks: ["nm --plugin a.so a.o"],
  }),
  program("objdump readelf", {
    ...readsFiles(
      `-a -C -d -D -e -f -h -l -n -p -r -R -s -S -t -T -V -W -x --demangle --dyn-syms --wide --no-show-raw-insn --syms
      --source --dynamic --file-header --section-headers`,
      "-j -M --section",
    ),
    optional: "--disassemble",
    argumentFiles: true,
    allows: ["objdump -d -M intel a.o", "readelf -hW app", "readelf --dynamic app"],
    asks: ["objdump -M @flags a.o"],
  }),
  // ldd can run the program that it looks at.
  program("ldd", { ...checks("-v -r"), allows: ["ldd build/app"], asks: ["ldd /tmp/a"] }),
  program("pkg-config pkgconf", {
    ...reads(
      `--cflags --libs --static --exists --modversion --list-all --print-errors --cflags-only-I --libs-only-L
      --libs-only-l --print-requires --print-variables`,
      "--variable --atleast-version --exact-version --max-version",
    ),
    allows: ["pkg-config --cflags --libs openssl", "pkg-config --libs-only-L zlib"],
  }),
  program("zig", {
    commands: {
      build: {
        ...checks("--verbose", "--summary"),
        switchesLike: [/^-D(optimize|target)=[\w.-]+$/],
        judge: (call, { operands }) => operands.map((step) => runTask(call, step)),
      },
      "test ast-check": { ...checks("", "--test-filter"), argumentFiles: true },
      fmt: rewrites("--check"),
      "version env targets": bare(),
    },
    compiles: true,
    allows: ["zig build test --summary all"],
    asks: ["zig build install --prefix /usr", "zig fetch a", "zig test @flags"],
  }),
];

/** It counts as it would in the project. Any other file in the temp folder may be a stranger's. */
function isOwnScratchSource(call: Call, word: Word): boolean {
  if (!isLiteral(word) || word.glob || !/\.(c|cc|cpp)$/.test(word.value) || !call.isInTemp(word)) return false;
  const path = call.pathOf(word);
  return call.facts.exists(path) ? call.facts.work.ownersAmong([path]).length === 0 : call.earlier.wroteFile(path);
}

function buildTarget(call: Call, target: Word): void {
  if (target.value.startsWith("-")) call.unclear(target);
  else if (target.value !== "all") runTask(call, target);
}

function bazel(own: Program = {}): Program {
  const builds: Program = {
    ...checks(
      "-k --keep_going --verbose_failures --nocache_test_results --test_verbose_timeout_warnings",
      "-c -j --jobs --compilation_mode --test_output --test_filter --test_tag_filters --runs_per_test --output",
    ),
    operands: "text",
    refuses: { operands: [/^-/, "client-env"] },
    // To Buck, `-c` overrides any setting.
    accepts: { "-c": "fastbuild dbg opt" },
    ...own,
  };
  const runsTarget: Program = {
    judge(call, { operands: [target] }) {
      const named = target && ratingOfName(target.value);
      call.has(typeof named === "object" ? named : changes("runs a target"), target?.value);
    },
    operands: "mention",
  };
  return {
    strict: true,
    commands: { "build test coverage query cquery aquery info version": builds, run: runsTarget },
  };
}
