import { changes, program, runs } from "../program.ts";

export const text = () => [
  program(
    "cat tac nl rev fold fmt expand unexpand paste comm cmp od hexdump strings column colrm join pr zcat gzcat bzcat xzcat zipinfo",
    {
      effect: "read",
      allows: ["cat -n a.txt", "strings app | nl"],
      asks: ["cat .env", "cat $X", "cat /proc/self/environ", "cat < .env"],
    },
  ),
  program("head tail", {
    effect: "read",
    values: "-n -c --lines --bytes",
    allows: ["tail -n +5 a.log"],
    asks: ["head -n1 .env"],
  }),
  program("wc md5sum md5 sha1sum sha256sum sha512sum shasum b2sum cksum sum", {
    effect: "read",
    reads: "--files0-from",
    allows: ["wc -l a b"],
    asks: ["wc --files0-from=.env"],
  }),
  program("cut", {
    effect: "read",
    values: "-d -f -c -b --delimiter --fields",
    allows: ["cut -d/ -f2 a"],
    asks: ["cut -d= -f2 .env"],
  }),
  program("tr basename dirname seq expr sleep yes factor cal", {
    operands: "text",
    inert: true,
    allows: ["tr -d '\\n' < a", 'basename "$f"'],
  }),
  program("sort", {
    effect: "read",
    values: "-k -t -S --key --field-separator",
    reads: "--random-source",
    writes: "-o --output -T --temporary-directory",
    unless: { "--compress-program": runs(), "--files0-from": changes("reads files that another file names") },
    allows: ["sort -t/ -k2 -u names.txt"],
    relaxes: ["sort -uo names.txt names.txt"],
    asks: ["sort --out=/etc/x y", "sort --compress-prog=sh a"],
  }),
  program("uniq", { values: "-f -s -w", operands: ["read", "write"], allows: ["uniq -c a"], asks: ["uniq a ~/b"] }),
  program("xxd", {
    wholeWords: true,
    inOrder: true,
    strict: true,
    values: "-l -s -c -g",
    switches: "-p -r -b -u -i -ps",
    operands: ["read", "write"],
    allows: ["xxd -l 64 a.bin"],
    asks: ["xxd -r a ~/b"],
  }),
  program("base64 base32", {
    effect: "read",
    values: "-w",
    reads: "--input",
    writes: "-o --output",
    allows: ["base64 -d a"],
    asks: ["base64 -o ~/a b"],
  }),
  program("shuf", {
    effect: "read",
    values: "-n -i",
    writes: "-o --output",
    allows: ["shuf -n3 a"],
    asks: ["shuf -o ~/a b"],
  }),
  program("iconv", { effect: "read", values: "-f -t", writes: "-o --output", allows: ["iconv -f latin1 -t utf8 a"] }),
  program("diff colordiff", {
    operands: "read-tree",
    values: "-U -C -W -x -I --exclude --label",
    reads: "-X --exclude-from",
    unless: {
      "--from-file --to-file --difftype --diffcmd": runs("compares with something that tapgate does not follow"),
    },
    allows: ["diff -u a b", "diff <(sort a) <(sort b)"],
    asks: ["diff .env .env.example", "diff -r ~ /tmp/x"],
  }),
  program("less more", {
    effect: "read",
    strict: true,
    switches: "-N -R -r -S -F -X",
    judge: (call, { operands }) => operands.map((word) => word.value.startsWith("+") && call.unclear(word)),
    allows: ["less -N a.ts"],
    asks: ["less '+!id' a", "less -r .env", "less -o out a"],
  }),
  program("bat batcat", {
    effect: "read",
    strict: true,
    switches: "-n -p -A --plain",
    values: "-r -l --line-range --language --style --color",
    judge: (call, { operands: [first] }) => first?.value === "cache" && call.unclear(first),
    allows: ["bat -n a.ts"],
    asks: ["bat --pager=x a"],
  }),
  program("date", {
    strict: true,
    values: "-d --date -r --reference -v",
    optional: "-I --iso-8601 --rfc-3339",
    switches: "-u -R --utc --rfc-email",
    judge(call, { operands }) {
      if (operands.some(({ value }) => !value.startsWith("+"))) call.has(changes("sets the clock"));
    },
    allows: ["date -u +%s", "date -d yesterday -Iseconds"],
    asks: ["date 01010000", "date --set=x", "date -f .env"],
  }),
  program(
    "which type whereis whoami id groups uname nproc uptime tty locale getconf free sw_vers lsb_release lscpu vm_stat clear",
    {
      operands: "text",
      inert: true,
      allows: ["which -a sudo", "uname -a"],
    },
  ),
];
