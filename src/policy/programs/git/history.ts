import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { changes, destroys, type Program, runs } from "../../engine/program.ts";
import { judgeShownFiles } from "../../secrets/git-output.ts";
import type { Word } from "../../shell/steps.ts";
import { isListed } from "../../wording.ts";
import { reads } from "../entry-kinds.ts";

/** The subcommands of git that look at files and history. */
export function gitHistory() {
  const shows: Program = {
    rating: "read",
    operands: "text",
    values: "-n -S -G -L --grep --author --since --until --after --before --max-count",
    optional: "--format --pretty --date -U -M -C -B",
    switches: "--text",
    reads: "-O --contents --ignore-revs-file",
    writes: "--output",
    unless: { "--ext-diff --textconv --filters --show-signature": runs() },
    judge(call, options) {
      const ranges = options.valuesOf("-L");
      for (const word of [...options.operands, ...ranges])
        readRevisionOrPath(call, word, options.mayHave("--no-index"));
      if (printsContent(call, options)) judgeShownFiles(call, [...options.operands, ...ranges].map(pathIn));
    },
  };
  const lists: Program = { operands: "text", inert: true };
  return {
    log: shows,
    "blame annotate": { ...shows, values: "-L", reads: "-S --contents --ignore-revs-file" },
    "diff show whatchanged shortlog range-diff diff-tree diff-index diff-files rev-list cat-file": shows,
    "status rev-parse merge-base describe name-rev show-ref show-branch for-each-ref ls-tree check-ignore check-attr check-ref-format count-objects cherry version":
      lists,
    "ls-files": { operands: "list", reads: "-X --exclude-from" },
    lfs: { commands: { "ls-files status version": reads("-l -s -n --long --size --name-only --all --json") } },
    "verify-commit verify-tag": reads("-v --raw"),
    "merge-tree": reads("--write-tree --name-only --no-messages", "--merge-base"),
    fsck: { strict: true, switches: "--full --unreachable --dangling --no-reflogs" },
    "hash-object": { rating: "read", strict: true, switches: "--stdin" },
    "symbolic-ref": {
      strict: true,
      switches: "--short -q --quiet",
      judge: (call, { operands }) => operands.length > 1 && call.has(changes("moves a reference")),
    },
    reflog: {
      ...shows,
      judge(call, options) {
        if (options.operands.some(({ value }) => /^(expire|delete|drop|write)$/.test(value)))
          call.has(destroys("forgets commits"));
        shows.judge?.(call, options);
      },
    },
    grep: {
      values: "-e -A -B -C -m --max-depth",
      reads: "-f",
      unless: { "-O --open-files-in-pager --textconv": runs() },
      judge(call, options) {
        const paths = options.operands.slice(options.has("-e -f") ? 0 : 1);
        for (const path of paths) readRevisionOrPath(call, path, false);
        judgeShownFiles(call, paths.map(pathIn));
        if (options.mayHave("--no-index --untracked"))
          for (const root of [{ value: "." }, ...paths]) call.touch(root, "read-tree");
      },
    },
  } satisfies Program["commands"];
}

function printsContent({ name }: Call, options: Options): boolean {
  if (options.mayHave("-p -u -U -L -c --cc --patch --unified --patch-with-stat --patch-with-raw --word-diff"))
    return true;
  const onlyNames = options.has("--stat --numstat --shortstat --name-only --name-status -s --no-patch --quiet");
  return !onlyNames && isListed(name.slice("git ".length), "diff show range-diff cat-file blame annotate");
}

/** `HEAD:.env` and `:(glob).env` name a file as well. */
function pathIn(word: Word): Word {
  return { ...word, value: word.value.replace(/^:\([^)]*\)|^:\d:|^:\/|^[^:]*:/, "") };
}

/** git expands wildcards itself. */
function readRevisionOrPath(call: Call, word: Word, onDisk: boolean): void {
  if (/^:(!|\^|\(exclude)/.test(word.value)) return;
  const { value } = pathIn(word);
  // Given a path outside its checkout, git diff compares whole folders.
  const leaves = /^(\/|~|\.\.(\/|$))/.test(value) || value.includes("/..");
  const isTree = onDisk || (call.name === "git diff" && (leaves || !call.facts.projectOf(call.realCwd)));
  call.touch({ ...word, value, glob: word.glob || /[*?]/.test(value) }, isTree ? "read-tree" : "read");
}
