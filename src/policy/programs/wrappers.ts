import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, type Program, program, runs } from "../engine/program.ts";
import { isSecretVariable } from "../secrets/names.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, UNKNOWN, type Value } from "../shell/value.ts";

/** The flags before a command that it starts. */
const launcher: Program = { inOrder: true, strict: true, launches: true };
/** It starts the command in its operands. */
const wrapper: Program = { ...launcher, wrapsAfter: 0 };

export const wrappers = () => [
  program("timeout gtimeout", {
    ...wrapper,
    wrapsAfter: 1,
    values: "-s --signal -k --kill-after",
    switches: "-v --verbose --foreground --preserve-status",
    allows: ["timeout -k 5 60 ls"],
    denies: ["timeout 5 rm -rf a"],
  }),
  program("time", {
    ...wrapper,
    switches: "-p -v -l",
    values: "-f --format",
    writes: "-o --output",
    allows: ["/usr/bin/time -v ls"],
    asks: ["/usr/bin/time -o ~/x ls"],
  }),
  program("nice", {
    ...wrapper,
    values: "-n --adjustment",
    switches: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9",
    allows: ["nice -n 10 ls"],
  }),
  program("ionice", { ...wrapper, values: "-c -n", denies: ["ionice -c3 rm -rf a"] }),
  program("stdbuf", { ...wrapper, values: "-i -o -e", allows: ["stdbuf -oL ls"] }),
  program("noglob unbuffer chronic busybox toybox", { ...wrapper, denies: ["busybox rm -rf a"] }),
  program("nocorrect -", { ...wrapper, rating: runs("runs a command in zsh"), denies: ["nocorrect rm -rf a"] }),
  program("caffeinate", { ...wrapper, switches: "-d -i -m -s -u", values: "-t", allows: ["caffeinate -i ls"] }),
  program("xvfb-run", { ...wrapper, switches: "-a --auto-servernum", allows: ["xvfb-run -a pytest"] }),
  program("exec", {
    ...wrapper,
    values: "-a",
    unless: { "-a -c -l": runs("disguises the program") },
    interprets: true,
    allows: ["exec ls"],
    denies: ["exec eval 'rm -rf a'"],
    asks: ["exec -a rm ls"],
  }),
  program("nohup setsid", {
    ...wrapper,
    rating: "work",
    does: "detaches a program from the terminal",
    operands: "text",
    switches: "-f -w",
    relaxes: ["nohup ls"],
  }),
  program(
    "strace ltrace dtruss valgrind perf gdb lldb unshare nsenter systemd-run bwrap firejail proxychains torsocks fakeroot arch entr",
    {
      ...launcher,
      values: "-o -e -p -s -u -t -E",
      judge(call, { operands }) {
        if (call.args.length > 0) call.has(runs("runs a program in a way that tapgate does not follow"));
        call.run(operands);
      },
      only: { arch: { launches: false } },
      denies: ["strace -f rm -rf a"],
    },
  ),
  program("chroot taskset chrt repeat", {
    ...wrapper,
    wrapsAfter: 1,
    rating: runs(),
    switches: "-c -f -r",
    denies: ["taskset -c 0 reboot"],
  }),
  program("flock script sg", {
    ...launcher,
    rating: runs(),
    values: "-w -E",
    scripts: "-c --command",
    switches: "-n -x -s -q -e",
    judge(call, options) {
      const [, flag, script] = options.operands;
      if (script && /^(-\w*c|--command)$/.test(flag?.value ?? "")) call.runScript(script);
      else call.run(options.operands.slice(1));
    },
    denies: ["flock /tmp/l rm -rf a", "flock /tmp/l -c 'rm -rf a'", "script -qc 'sudo ls' /dev/null"],
  }),
  program("watch parallel", {
    ...launcher,
    rating: runs("runs a command again and again"),
    values: "-n --interval -j --jobs",
    switches: "-d -t -x",
    judge: (call, { operands }) => call.runScript({ value: operands.map(({ value }) => value).join(" ") }),
    denies: ["watch -n1 'rm -rf a'", "parallel rm -rf ::: a b"],
  }),
  program("command builtin", {
    ...launcher,
    switches: "-p -v -V",
    judge(call, options) {
      if (options.has("-v -V")) return;
      call.run(options.operands);
    },
    allows: ["command -v sudo", "command ls"],
    asks: ["env command eval 'git push'"],
    denies: ["command -p rm -rf a"],
  }),
  program("env cross-env", {
    ...launcher,
    values: "-u --unset -S --split-string",
    switches: "-0 -v",
    folder: "-C --chdir",
    unless: { "-i --ignore-environment": changes("clears the environment") },
    judge(call, options) {
      const operands = options.operands.filter(({ value }, at) => at > 0 || value !== "-");
      const start = operands.findIndex(({ value }) => !/^[^\0=]+=/.test(value));
      const [split] = options.valuesOf("-S --split-string");
      for (const word of start < 0 ? operands : operands.slice(0, start)) {
        if (word.splits) call.unclear(word);
        call.sets(word);
      }
      for (const name of options.valuesOf("-u --unset"))
        if (!/^(?!PATH$|HOME$)\w+$/.test(name.value)) call.unclear(name);
      if (split) {
        call.raise("opaque", "-S splits text into a command by its own rules");
        call.runScript({ value: [split, ...operands].map(({ value }) => value).join(" ") });
      } else if (start < 0) call.raise("secret", "prints every variable");
      else call.run(operands.slice(start));
    },
    allows: ["env CI=1 ls", "env -u CI -C src ls"],
    asks: ["env", "env PATH=. ls", "env -C ~/.config cat a", "env -S ls"],
    denies: ["env -S 'rm -rf a'", "env - rm -rf a", "env -i sudo ls"],
  }),
  program("printenv", {
    judge(call, { operands }) {
      const mayBeSecret = (name: Word) => !isLiteral(name) || isSecretVariable(name.value);
      if (operands.length === 0 || operands.some(mayBeSecret)) call.raise("secret", "can print secret variables");
    },
    allows: ["printenv PATH"],
    asks: ["printenv -0", "printenv OPENAI_API_KEY"],
  }),
  program("xargs", {
    inOrder: true,
    strict: true,
    values: "-I -n -P -L -s -d --max-args --max-procs --delimiter",
    optional: "-i --replace",
    switches: "-0 -r -t -x --null --no-run-if-empty --verbose",
    reads: "-a --arg-file",
    judge: judgeXargs,
    launches: true,
    allows: [
      "find src -name '*.ts' | xargs wc -l",
      "echo a b | xargs -n1 cat",
      "ls | xargs",
      "git ls-files '*.md' | xargs -I{} head {}",
    ],
    asks: [
      "cat list | xargs cat",
      "echo .env | xargs cat",
      "echo -delete | xargs find .",
      "ls | xargs -I{} sh -c 'echo {}'",
      "echo x | xargs -I ls ls",
    ],
    denies: ["echo a -rf | xargs rm", "xargs -I{} sh -c 'rm -rf {}'"],
  }),
];

/** `word` with each `mark` in it replaced by an item, as `xargs -I` and `find -exec` do. */
export function substitute(word: Word, mark: string, item: Value): Word {
  if (mark === "" || !word.value.includes(mark)) return word;
  return word.value === mark ? { ...word, ...item } : { ...word, value: word.value.replaceAll(mark, UNKNOWN) };
}

function judgeXargs(call: Call, options: Options): void {
  const { input } = call;
  const replaces = options.find("-I -i --replace").at(-1);
  const isPlain = input && !options.mayHave("-a --arg-file -d --delimiter") && !/['"\\\0]/.test(input.value);
  const splitsOtherwise = !input?.standIn && options.has("-0 --null");
  const texts =
    isPlain && !splitsOtherwise
      ? input.value
          .split(replaces ? "\n" : /\s+/)
          .map((item) => item.trim())
          .filter(Boolean)
      : [];
  const origin = options.hasOnly("-r --no-run-if-empty -n -I") ? input?.origin : undefined;
  const items: Word[] =
    texts.length > 0 && texts.length <= 32
      ? texts.map((value) => ({ text: "", value, glob: input?.glob, standIn: input?.standIn, hidden: input?.hidden }))
      : [{ text: "its input", value: UNKNOWN, splits: !replaces, origin }];
  const inner = call.with({ input: undefined });
  const { operands } = options;
  if (operands.length === 0) return;

  if (replaces) {
    const mark = replaces.value ?? { text: "{}", value: "{}" };
    if (!isLiteral(mark) || operands[0]?.value.includes(mark.value) || options.has("-n -L --max-args"))
      call.unclear(mark);
    for (const item of items) inner.run(operands.map((word) => substitute(word, mark.value, item)));
    return;
  }
  inner.run([...operands, ...items]);
  // In batches, any item can come first, and the command also runs when there is none.
  if (items.length > 1 && options.has("-n -L -s --max-args")) for (const item of items) inner.run([...operands, item]);
}
