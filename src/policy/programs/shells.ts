import { scan } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import { program, runs, runsInput } from "../engine/program.ts";
import { runProjectFile } from "./project-scripts.ts";

export const shells = () => [
  program("bash sh zsh dash ksh ash", {
    inert: true,
    judge: judgeShell,
    interprets: true,
    allows: ["bash -lc 'git status'", "sh -c 'cat \"$1\"' _ a.txt", "bash <<'EOF'\nls\nEOF", "bash -n deploy.sh"],
    relaxes: ["bash scripts/gen.sh"],
    asks: [
      "cat a | sh",
      "bash /tmp/a.sh",
      'bash -c "$X"',
      "bash --rcfile x -ic ls",
      "sh -c 'cat \"$1\"' _ .env",
      "bash -n +n a.sh",
      "bash",
    ],
    denies: [
      "bash -euo pipefail -c 'rm -rf a'",
      "echo 'rm -rf a' | sh",
      "sh <<< 'sudo ls'",
      "bash -c -- reboot",
      "bash --login -i -c reboot",
    ],
  }),
  program("tmux", {
    inert: true,
    operands: "mention",
    judge(call) {
      const line = call.args
        .map(({ value }) => value)
        .join(" ")
        .replace(/ -t [\w:.%@=-]+/, "");
      if (/^(-V|ls|list-(sessions|windows|panes)( -a)?|has-session)$/.test(line)) return;
      if (/^capture-pane( -[pJeS]+| -\d*)*$/.test(line))
        call.raise("private-file", "shows what is on another terminal");
      else call.has(runs("runs commands that tapgate cannot read"));
      for (const script of scan({ values: "-c" }, call.args).valuesOf("-c")) call.runScript(script);
    },
    allows: ["tmux ls", "tmux list-panes -t dev"],
    asks: ["tmux capture-pane -p -t dev", "tmux ls -F '#(id)'", "tmux ls ';' kill-server"],
    denies: ["tmux -c 'rm -rf a'"],
  }),
  program("fish csh tcsh nu pwsh powershell cmd osascript expect screen at batch crontab", {
    rating: runs("runs commands that tapgate cannot read"),
    scripts: "-c",
    only: {
      "fish csh tcsh nu pwsh powershell cmd osascript expect": { interprets: true },
      "osascript crontab": { actsElsewhere: true },
    },
    asks: ["fish -c ls", "crontab -e"],
    denies: ["fish -c 'rm -rf a'"],
  }),
];

/** Shells read their options in their own way: `+x` is one, and `-c` only says what the first operand is. */
function judgeShell(call: Call): void {
  let letters = "";
  let at = 0;
  for (let word = call.args[0]; word && /^[-+]/.test(word.value); word = call.args[at]) {
    at++;
    if (word.value === "--" || word.value === "-") break;
    if (!/^(-[ceuxvlsn]*o?|--(login|norc|noprofile))$/.test(word.value)) call.unclear(word);
    if (/^-[^-]/.test(word.value)) letters += word.value;
    const setting = /^[-+]\w*[oO]$|^--(rcfile|init-file)$/.test(word.value) ? call.args[at++] : undefined;
    if (setting && !/^(pipefail|errexit|nounset|xtrace)$/.test(setting.value)) call.unclear(setting);
  }
  const [first, ...rest] = call.args.slice(at);

  if (letters.includes("c")) {
    const parameters = rest.some(({ splits, glob, standIn }) => splits || (glob && !standIn)) ? [] : rest;
    if (first) call.runScript(first, "wrapper", parameters);
  } else if (first && !letters.includes("s") && !/^\/dev\/(stdin|fd\/0)$/.test(first.value)) {
    if (letters.includes("n")) call.touch(first, "read");
    else runProjectFile(call, first, rest);
  } else if (call.input) {
    // A command in the script could read the lines after it, so that the shell resumes in the middle of one.
    if (/\b(read|head|dd)\b/.test(call.input.value))
      call.raise("opaque", "runs a script that can consume its own text");
    call.with({ input: undefined }).runScript(call.input);
  } else call.has(runsInput);
}
