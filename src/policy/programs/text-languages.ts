import { touchOperands } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, program, reveals, runs } from "../engine/program.ts";
import { awkOnlyPrints } from "../languages/awk.ts";
import { filesOpenedByOneCommand, sedOnlyEdits } from "../languages/sed.ts";
import type { Word } from "../shell/steps.ts";
import { isUnknown, NUMBER } from "../shell/value.ts";
import { isListed } from "../wording.ts";

/** Text tools whose argument is a program in a language of their own. */
export const textLanguages = () => [
  program("sed gsed", {
    strict: true,
    values: "-e --expression",
    optional: "-i --in-place",
    switches: "-n -E -r -s -u -z --quiet --silent --regexp-extended --null-data --separate --posix",
    unless: { "-f --file": runs("runs a script that tapgate cannot read") },
    judge: judgeSed,
    only: { sed: { inOrderOnMac: true } },
    allows: ["sed -n '/^a/,/^b/{s/[/]x/y/gp;q}' a", "sed -e 1d -e 's|a|w b|' a", "sed '2a\\\nw x' a"],
    relaxes: ["sed -i.bak s/a/b/ a", "sed -i '' s/a/b/ a", "sed -ni 1p a"],
    asks: [
      "sed s/a/id/e a",
      "sed 's/a/b/w x' a",
      "sed '1r .env' a",
      "sed -n p .env",
      "sed -e p -e 'w x' a",
      "sed -i s/a/b/ ~/.zshrc",
      "sed '-i/etc/*' p a",
      "sed ':a;e id' a",
      "sed ':a}s/;w x/y/' a",
      "sed 'w x' -e p a",
      "sed -i p s/a/b/w/etc/x a",
      'sed "s/a/$x/" a',
    ],
  }),
  program("awk gawk mawk nawk", {
    strict: true,
    inOrder: true,
    values: "-F -v",
    judge(call, { operands: [script, ...files] }) {
      if (script) judgeCode(call, script, awkOnlyPrints);
      for (const file of files) if (file.value.startsWith("/inet")) call.unclear(file);
      touchOperands(call, files, ["read"]);
    },
    interprets: true,
    allows: ["awk -F: 'NR>1 && /a|b/ {s+=$2} END {print s/NR, (s>1), \"a|b\"}' a"],
    asks: [
      "awk '{print > \"x\"}' a",
      "awk '{print | \"sh\"}' a",
      "awk 'BEGIN{print ENVIRON[\"K\"]}'",
      "awk -f x.awk",
      "awk 1 .env",
      'awk \'{if (1) /"/; print > "x"; /"/}\'',
    ],
  }),
  program("jq gojq jaq", {
    inert: true,
    judge: judgeJq,
    allows: ["jq -r --arg a \"$b\" '.env[$a]' a.json", "jq -c . a.json"],
    asks: ["jq -n env", "jq -n '$ENV.A'", "jq -n --rawfile a .env '$a'", "jq -R . .env", "jq -f a.jq"],
  }),
  program("yq", {
    strict: true,
    values: "-o -p -I --output-format",
    switches: "-r -P -e -N -C -M -c -y",
    unless: { "-i --inplace": changes("rewrites its files") },
    judge(call, { operands }) {
      for (const word of operands) {
        if (/(env|load\w*|eval|system)\s*\(|envsubst/.test(word.value))
          call.has(reveals("can read variables or other files"));
        else if (!/^[\w./*-]+\.(ya?ml|json)$/.test(word.value)) judgeFilter(call, word);
        // Its first operand is a file if there is one of that name.
        call.touch(word, "read");
      }
    },
    allows: ["yq '.jobs | keys' ci.yml"],
    asks: ["yq -n 'load_str(\"a\")'", "yq -n 'strenv(A)'", "yq -i .a=1 a.yml"],
  }),
];

function judgeCode(call: Call, code: Word, isHarmless: (text: string) => boolean): void {
  if (isUnknown(code) || code.glob) call.unclear(code);
  else if (!isHarmless(code.value.replaceAll(NUMBER, "0"))) {
    call.has(runs("is given a script that may run commands or open other files"));
    call.mentionsIn(code.value);
  }
}

function judgeSed(call: Call, options: Options): void {
  const [inPlace] = options.find("-i --in-place");
  // BSD's sed takes the backup suffix as the next word.
  const operands = options.operands.filter(({ value }, at) => !(inPlace && at === 0 && value === ""));
  const given = options.valuesOf("-e --expression");
  const [scripts, files] = given.length > 0 ? [given, operands] : [operands.slice(0, 1), operands.slice(1)];
  const [first] = scripts;
  if (first) {
    const whole = {
      ...first,
      value: scripts.map(({ value }) => value).join("\n"),
      glob: scripts.some(({ glob }) => glob),
    };
    judgeCode(call, whole, sedOnlyEdits);
  }
  // Without a suffix of its own, BSD's `-i` swallows the script, and the first file is read as one.
  if (inPlace && !inPlace.value && files[0] && operands.length === options.operands.length)
    judgeAsScript(call, files[0]);
  if (inPlace?.value && !/^[\w.~-]+$/.test(inPlace.value.value)) call.unclear(inPlace.word);
  touchOperands(call, files, ["read"]);
  // These leave nothing of the file.
  const empties = scripts.some(({ value }) => /^(1, ?\$)?d$/.test(value) || (options.has("-n") && !/p/i.test(value)));
  if (inPlace) touchOperands(call, files, [empties ? "replace" : "write"]);
  const suffix = inPlace?.value?.value;
  if (suffix)
    call.yields({ kind: "overwrite", ...call.entries(files.map((file) => ({ ...file, value: file.value + suffix }))) });
}

function judgeAsScript(call: Call, file: Word): void {
  const opened = filesOpenedByOneCommand(file.value);
  if (!opened) call.unclear(file);
  for (const { access, path } of opened ?? []) call.touch({ value: path }, access);
}

/** A jq filter can read the environment and load files. */
export function judgeFilter(call: Call, filter: Word): void {
  if (isUnknown(filter) || filter.standIn) call.unclear(filter);
  else if (/(?<![.\w$"-])env\b|-env\b|\bENV\b|\b(import|include|modulemeta)\b(?<!\.\w+)/.test(filter.value)) {
    call.has(reveals("can read variables or other files"));
  }
}

function judgeJq(call: Call): void {
  const operands: Word[] = [];
  for (let at = 0; at < call.args.length; at++) {
    const word = call.args[at] as Word;
    if (isListed(word.value, "--arg --argjson --slurpfile --rawfile")) {
      const value = call.args[at + 2];
      if (value) call.touch(value, word.value.endsWith("file") || value.glob ? "read" : "text");
      at += 2;
    } else if (word.value === "--indent") at++;
    else if (!word.value.startsWith("-")) operands.push(word);
    else if (
      !/^(-[rcsneRSjaCM]+|--(raw-(out|in)put|compact-output|slurp|null-input|sort-keys|exit-status|tab|stream))$/.test(
        word.value,
      )
    ) {
      call.unclear(word);
    }
  }
  for (const word of call.args) if (word.splits || call.couldMatchOption(word)) call.unclear(word);
  const [filter, ...files] = operands;
  if (filter) judgeFilter(call, filter);
  touchOperands(call, filter?.glob ? operands : files, ["read"]);
}
