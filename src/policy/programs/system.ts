import { changes, program, reveals, runs } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isListed } from "../wording.ts";
import { kill } from "./kill.ts";

/** Tools that rtk shortens the output of, and otherwise passes its arguments to. */
const PROXIED =
  "git gh ls tree rg find diff wc cat head tail npm npx pnpm yarn bun bunx uv make cargo go docker kubectl curl tsc vitest pytest ruff mypy prettier playwright";

const ANY_WORD = /^/;
const showsVariables = reveals("prints other programs' variables");
const isPlain = ({ value }: Word) => /^[\w./:@,+-]+$/.test(value);

export const system = () => [
  program("ps", {
    values: "-o -O -p -u -U -C -t --sort --pid --ppid --format",
    unless: { "-E": showsVariables },
    when: [
      { in: "operands", is: /^[a-zA-Z]*e/, rating: showsVariables },
      { in: "args", is: /env|^-(?=\w*e)\w*x/, rating: showsVariables },
    ],
    allows: ["ps aux", "ps -ef", "ps -p 1 -o etime"],
    asks: ["ps auxe", "ps -auxe", "ps eww 1"],
  }),
  program("pidof netstat lsblk vmstat iostat who w", { inert: true, allows: ["pidof node"] }),
  program("pgrep", {
    judge(call, options) {
      // On a Mac, the variables of a program that has set its own title follow its arguments.
      if (options.mayHave("-f --full") && options.mayHave("-l --list-name"))
        call.has(reveals("prints other programs' arguments, and on a Mac their variables"), "-fl");
    },
    allows: ["pgrep -f vite", "pgrep -l node"],
    asks: ["pgrep -fl node", "pgrep -l -f node", "pgrep $x node"],
  }),
  program("lsof", {
    operands: "list",
    values: "-p -c -u",
    optional: "-i -s",
    unless: { "-D": changes("writes a cache file") },
    allows: ["lsof -ti:3000", "lsof -i :3000"],
  }),
  program("ss", { strict: true, switches: "-t -u -l -n -p -a -x -s -H -4 -6", allows: ["ss -tlnp"], asks: ["ss -K"] }),
  program("hostname", {
    strict: true,
    switches: "-s -f -I -i",
    when: [{ in: "operands", is: ANY_WORD, rating: changes("renames the machine") }],
    actsElsewhere: true,
    allows: ["hostname"],
    asks: ["hostname a"],
  }),
  program("top nvidia-smi", {
    strict: true,
    switches: "-b -c -L",
    values: "-n -l -o -s --query-gpu --format",
    refuses: { operands: ANY_WORD },
    allows: ["top -bn1", "nvidia-smi"],
    asks: ["nvidia-smi -r", "nvidia-smi drain"],
  }),
  program("man", { rating: "read", strict: true, allows: ["man 1 ls"], asks: ["man -P x ls"] }),
  program("bc", { rating: "read", allows: ["echo 1+1 | bc -l"] }),
  program("cloc tokei scc", {
    strict: true,
    operands: "list-tree",
    switches: "--by-file --quiet --json --files --no-cocomo",
    switchesLike: [/^--vcs=git$/],
    values: "-e -t --exclude --exclude-dir --exclude-ext --include-lang --include-ext --sort",
    allows: ["tokei src"],
    asks: ["cloc --extract-with=x a"],
  }),
  kill(),
  program("history security keyctl pass op vault gpg ssh-add secret-tool pbpaste", {
    rating: reveals(),
    asks: ["security find-generic-password -w"],
  }),
  program("claude codex gemini copilot droid aider", {
    rating: runs("starts another agent, or changes its settings"),
    actsElsewhere: true,
    grants: "exact",
    allows: ["claude --version"],
    asks: ["claude -p hi"],
  }),
  program("rtk", {
    inert: true,
    judge(call) {
      const [first, ...rest] = call.args;
      if (first && isListed(first.value, PROXIED)) call.run(call.args);
      else if (first?.value === "grep") call.run([first, { text: "", value: "-r" }, ...rest]);
      else if (first?.value === "read") call.run([{ ...first, value: "cat" }, ...rest]);
      else if (first?.value === "proxy" && !/\s/.test(rest[0]?.value ?? "")) call.run(rest);
      // These hand their words to a shell, which changes nothing about plain ones.
      else if (isListed(first?.value ?? "", "test err summary") && rest[0] && rest.every(isPlain)) call.run(rest);
      else {
        call.has(runs());
        if (isListed(first?.value ?? "", "proxy test err summary"))
          call.runScript({ value: rest.map(({ value }) => value).join(" ") });
        else if (first?.value !== "init") call.run(call.args);
      }
    },
    allows: ["rtk git status", "rtk test cargo test"],
    asks: ["rtk git push", "rtk init", "rtk grep KEY ~"],
    denies: ["rtk err rm -rf a"],
  }),
];
