import { resolve } from "node:path";
import type { Call } from "../engine/call.ts";
import { changes, program, runs } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown, isLiteral, isNumeric, isUnknown, UNKNOWN } from "../shell/value.ts";
import { isShellVariable } from "../variables/shell-variables.ts";
import { isListed } from "../wording.ts";
import { runProjectFile } from "./project-scripts.ts";

/** Scripts that only put a toolchain on the PATH. */
const ACTIVATES_PROJECT = /env[\w.-]{0,20}\/(bin|Scripts)\/activate$/;
const ACTIVATES_TOOLCHAIN = "/.cargo/env /.nvm/nvm.sh /.sdkman/bin/sdkman-init.sh /.asdf/asdf.sh";
const COMPARISON = /^([=!]?=|-(eq|ne|lt|le|gt|ge|nt|ot|ef))$/;
const FILE_TEST = /^-[b-hkprsuwxGLNOS]$/;

/** What these do to the shell itself is followed in `shell/builtins.ts`. */
export const builtins = () => [
  program("echo true false : pwd dirs popd eval read times", {
    operands: "text",
    inert: true,
    only: { echo: { opensNoFiles: true }, eval: { interprets: true } },
    allows: ['echo "$USER" done', "eval 'ls -la'", "pwd -P"],
    asks: ["echo $NPM_TOKEN", 'eval "$X"', "echo ~/.ssh/*"],
    denies: ["eval 'rm -rf x'"],
  }),
  program("jobs", { strict: true, switches: "-l -p -r -s", allows: ["jobs -l"], asks: ["jobs -x git push"] }),
  program("cd pushd", {
    operands: "list",
    inert: true,
    judge(call, { operands: [target] }) {
      if (!target?.value.includes("..") || !isLiteral(target) || call.cwd === UNKNOWN) return;
      // After a link, the shell tries `..` as spelled and then as the file system has it.
      if (call.facts.realPath(resolve(call.cwd, target.value)) !== call.pathOf(target)) {
        call.raise("unknown-word", "climbs out of a link, so the folder is not known");
      }
    },
    allows: ["cd src && ls", "cd .. && ls"],
    asks: ["cd ~/.ssh", "cd $X"],
  }),
  program("exit return break continue wait shift", {
    inert: true,
    // zsh evaluates the argument as arithmetic, and bash's `wait -p` assigns a variable.
    judge(call) {
      for (const word of call.args) if (!isNumeric(word)) call.unclear(word);
    },
    allows: ["exit 1", "wait $!"],
    asks: ["wait -p 'a[$(id)]'", "break x"],
  }),
  program("printf", {
    inert: true,
    judge: judgePrintf,
    opensNoFiles: true,
    allows: ["printf '%s\\n' \"$x\"", "printf -- '--- %d\\n' 3"],
    asks: ["printf -v PATH x", "printf %n PATH", 'printf "$x"'],
  }),
  program("test [", {
    inert: true,
    judge: judgeTest,
    allows: ['[ -n "$CI" ]', "test -d node_modules", '[ "$a" = b ]'],
    asks: ["test -v 'a[$(id)]'", "[ $x ]"],
    denies: ["test -f ~/.tapgate/.env"],
  }),
  program("[[", { operands: "list", inert: true, allows: ["[[ -f a && $x == b* ]]"], asks: ["[[ $x -eq 1 ]]"] }),
  program("set", {
    inert: true,
    accepts: { args: [/^[-+][euxvE]*o?$/, "pipefail errexit nounset xtrace"] },
    judge: (call) => call.args.length === 0 && call.raise("secret", "prints every variable"),
    allows: ["set -euo pipefail"],
    asks: ["set", "set -a", "set -k", "set -o allexport"],
  }),
  program("export", {
    inert: true,
    judge(call) {
      if (call.args.every(({ value }) => value.startsWith("-"))) call.raise("secret", "prints every variable");
    },
    allows: ["export CI=1"],
    asks: ["export", "export -p", "export PATH=/tmp/x:$PATH"],
  }),
  program("unset", {
    inert: true,
    judge(call) {
      for (const word of call.args)
        if (!/^(?!PATH$|HOME$)[A-Za-z_]\w*$/.test(word.value) || isShellVariable(word.value)) call.unclear(word);
    },
    allows: ["unset CI"],
    asks: ["unset PATH", "unset 'a[$(id)]'"],
  }),
  program(
    "declare typeset local readonly let alias unalias shopt setopt hash enable bind complete compgen fc mapfile readarray getopts",
    {
      rating: { rule: "opaque", does: "changes how the shell reads later commands, or prints its variables" },
      asks: ["alias ls='git push'", "declare -x", "hash -p /tmp/x ls"],
    },
  ),
  program("ulimit umask disown", { rating: changes("changes the shell's settings"), asks: ["umask 0"] }),
  program("trap", {
    rating: runs("runs a command later"),
    inOrder: true,
    judge: (call, { operands: [script] }) => script && call.with({ cwd: UNKNOWN }).runScript(script),
    denies: ["trap 'rm -rf x' EXIT"],
  }),
  program("source .", {
    inOrder: true,
    strict: true,
    judge: (call, { operands: [file] }) => file && judgeSource(call, file),
    interprets: true,
    allows: ["source .venv/bin/activate && pytest", ". ~/.cargo/env"],
    asks: ["source .env", "source ./setup.sh", ". /tmp/venv/bin/activate"],
  }),
];

function judgePrintf(call: Call): void {
  const [format, ...values] = call.args[0]?.value === "--" ? call.args.slice(1) : call.args;
  if (!format) return;
  const conversions = format.value.replaceAll("%%", "").match(/%[^a-zA-Z%]*[hlLjzt]*[a-zA-Z]/g) ?? [];
  const takesNumber = (conversion = "") => /[*ad-gioux]/i.test(conversion);
  // The format starts over while values are left. After these, any value could meet any conversion.
  const isShuffled = /[*$]/.test(conversions.join("")) || values.some(mayBeSeveral);
  const anyTakesNumber = conversions.some(takesNumber);
  const numbers = values.filter((_, at) =>
    isShuffled ? anyTakesNumber : takesNumber(conversions[at % conversions.length]),
  );

  if (isUnknown(format) || format.glob) call.unclear(format);
  else if (/^-v/.test(format.value) || conversions.some((each) => each.endsWith("n")))
    call.raise("opaque", "assigns a variable");
  else if (numbers.some((word) => !isNumeric(word) && !/^-?\d*\.\d+$/.test(word.value)))
    call.raise("opaque", "takes text for a number, which zsh evaluates");
}

function mayBeSeveral({ splits, glob, standIn, text }: Word): boolean {
  return splits === true || (glob === true && !(standIn && text.startsWith('"')));
}

/** `-v` evaluates a subscript in the word after it, and zsh's `-t` all of that word. */
function judgeTest(call: Call): void {
  const words = call.name === "[" ? call.args.slice(0, -1) : call.args;
  words.forEach((word, at) => {
    const [before = "", next] = [words[at - 1]?.value, words[at + 1]];
    const isCompared = COMPARISON.test(next?.value ?? "") && at + 2 < words.length;
    const isOperand = isCompared || COMPARISON.test(before) || /^-[nz]$/.test(before) || FILE_TEST.test(before);
    const mayBeAnyOperator = !isOperand && /^-?[\0*?[]/.test(word.value) && !isLiteral(word);
    const evaluatesNext = word.value === "-t" || mayBeAnyOperator;
    const evaluatesSubscript = /^-[vR]$/.test(word.value) && next && (!isKnown(next) || next.value.includes("["));
    if (word.splits || evaluatesSubscript || (evaluatesNext && next && !isNumeric(next))) call.unclear(word);
    if (next && (FILE_TEST.test(word.value) || word.value === "-a") && !isUnknown(next)) call.touch(next, "list");
  });
}

function judgeSource(call: Call, file: Word): void {
  const { userHome } = call.facts;
  const inHome = file.value.startsWith(userHome) ? file.value.slice(userHome.length) : "";
  if (isLiteral(file) && isListed(inHome, ACTIVATES_TOOLCHAIN)) call.has("check");
  else if (isLiteral(file) && ACTIVATES_PROJECT.test(file.value)) runProjectFile(call, file, [], "check");
  else {
    call.raise("opaque", "runs a file in the shell itself, which can change what later commands do");
    call.touch(file, "mention");
    if (call.facts.projectOf(call.pathOf(file)) && /\.(ba|z)?sh$/.test(file.value)) runProjectFile(call, file, []);
    if (/^\/dev\/(stdin|fd\/0)$/.test(file.value) && call.input) call.runScript(call.input);
  }
}
