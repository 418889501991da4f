import { basename } from "node:path";
import type { Concern } from "../engine/concerns.ts";
import type { Facts } from "../facts/facts.ts";
import { isInTemp, locate } from "../paths/places.ts";
import { isSecretVariable } from "../secrets/names.ts";
import { isLiteral, isNumeric, type Value } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { isShellVariable } from "./shell-variables.ts";

/** Switches and labels: no value of theirs makes a program load, run or write something else. */
const SWITCHES =
  "CI DEBUG VERBOSE QUIET TZ LANG LANGUAGE TERM NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM PORT SEED HEADLESS COVERAGE LOG_LEVEL LOGLEVEL DO_NOT_TRACK NODE_NO_WARNINGS NEXT_TELEMETRY_DISABLED UV_THREADPOOL_SIZE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUTF8 PYTHONIOENCODING PYTHONFAULTHANDLER PYTEST_DISABLE_PLUGIN_AUTOLOAD MPLBACKEND QT_QPA_PLATFORM OMP_NUM_THREADS MKL_NUM_THREADS CUDA_VISIBLE_DEVICES TOKENIZERS_PARALLELISM UV_NO_SYNC UV_FROZEN RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS RUST_MIN_STACK CARGO_TERM_COLOR CARGO_INCREMENTAL CARGO_BUILD_JOBS SQLX_OFFLINE CGO_ENABLED GOOS GOARCH GOMAXPROCS GO111MODULE GOWORK GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS DOTNET_NOLOGO DOTNET_CLI_TELEMETRY_OPTOUT AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE V";

/** Where the system, Homebrew and Android Studio put a JDK. */
const INSTALLED_JDK =
  /^\/(usr\/lib\/jvm|Library\/Java\/JavaVirtualMachines|(opt\/homebrew|usr\/local)\/opt\/openjdk(@\d+)?|Applications\/Android Studio\.app)(\/\w[\w.+-]*)*\/?$|^$/;

/** Optimising, debugging, warnings, the standard and sanitizers. A comma would hand flags to the linker. */
const PLAIN_C_FLAGS = /^(-(O\w?|g\d?|W[\w=-]+|std=[\w+]+|fsanitize=[a-z,]+|D\w+)( |$))*$/;

/** Variables that are harmless with these values only. */
function harmlessValues(name: string): RegExp | undefined {
  if (isListed(name, SWITCHES) || /^LC_[A-Z]+$/.test(name)) return /^(?!.*\.\.)(?![/~])[\w.,:*=/@+-]*$/;
  if (name === "COLUMNS" || name === "LINES") return /^\d*$/;
  if (name === "NODE_ENV") return /^\w+$/;
  if (/^(MIX|RAILS|RACK|APP|FLASK)_ENV$/.test(name)) return /^(test|testing|dev|development)$/;
  if (/^((GIT|GH|AWS|BAT|SYSTEMD)_|MAN)?PAGER$/.test(name)) return /^(cat|)$/;
  if (name === "GIT_EDITOR") return /^(true|:)$/;
  if (name === "NODE_OPTIONS")
    return /^(--(max[-_]old[-_]space[-_]size=\d+|experimental-vm-modules|no-warnings|enable-source-maps|no-deprecation)( |$))+$/;
  if (name === "RUSTFLAGS" || name === "RUSTDOCFLAGS") return /^-[DWA] ?[\w:-]+$/;
  if (name === "CFLAGS" || name === "CXXFLAGS") return PLAIN_C_FLAGS;
  if (name === "DJANGO_SETTINGS_MODULE") return /^(?!.*prod)[\w.]+$/;
  if (name === "JAVA_HOME") return INSTALLED_JDK;
  return undefined;
}

/** Names that a common program acts on. They need no `export` where they are already exported. */
const STEERING = [
  /^(LD|DYLD|GIT|GH|SSH|NODE|NPM|YARN|UV|PIP|CARGO|JAVA|XDG|LC|AWS|DOCKER|TF|npm)_/,
  /^(PYTHON|PERL|RUBY|RUST|LESS|PROMPT|TMP|KUBE|GO[A-Z]+$)/,
  /(PATH|HOME|PAGER|EDITOR|FLAGS|OPTS|OPTIONS|PROXY|_proxy|PRELOAD|NULLCMD)$/,
  /^(VISUAL|BROWSER|CC|CXX|VIRTUAL_ENV)$/,
];

function steers(name: string, facts: Facts): boolean {
  // zsh looks `~name` up among its variables before it looks among the users.
  const shadowsUser = name === basename(facts.userHome);
  return isShellVariable(name) || STEERING.some((form) => form.test(name)) || shadowsUser || facts.isExported(name);
}

export function judgeAssignment(name: string, value: Value, exported: boolean, cwd: string, facts: Facts): Concern[] {
  if (!exported && !steers(name, facts)) return [];
  const harmless = harmlessValues(name);
  if ((isLiteral(value) && harmless?.test(value.value)) || (isNumeric(value) && harmless?.test("0"))) return [];

  const eachFolder = (accepts: (path: string) => unknown) =>
    value.value.split(":").every((folder) => {
      const places = locate({ value: folder }, cwd, facts);
      return places?.every(({ path, real }) => !real || accepts(path));
    });
  if (name === "PYTHONPATH" && eachFolder(facts.projectOf)) {
    return [{ rule: "project-check", reason: "PYTHONPATH loads the project's code." }];
  }
  if (isListed(name, "GOCACHE UV_CACHE_DIR CARGO_TARGET_DIR") && eachFolder((path) => isInTemp(path, facts))) {
    return [{ rule: "project-work", reason: `${name} moves a cache to the temp folder.` }];
  }
  return [{ rule: "environment", reason: `Setting ${brief(name)} can change what a program runs.` }];
}

export function judgeVariableUse(name: string): Concern[] {
  return isSecretVariable(name) ? [{ rule: "secret", reason: `$${brief(name)} may hold a secret.` }] : [];
}
