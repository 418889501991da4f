// npm run bench -- classifier [CORPUS.jsonl [PROFILE DECISION]]. The last two list the commands with that verdict.
import { readFileSync } from "node:fs";
import { defaultConfig, PROFILES, type Profile } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { createClassifier } from "../../src/policy/classify.ts";

const [corpus = "test/fixtures/verdicts.jsonl", listedProfile, listedDecision] = process.argv.slice(2);
const PROJECT = "/home/dev/project";

const samples: { command: string; cwd?: string }[] = readFileSync(corpus, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function judge(command: string, cwd: string, profile: Profile) {
  const session = {
    home: locateHome("/home/dev/.tapgate"),
    config: { ...defaultConfig(), profile },
    userHome: "/home/dev",
  };
  const classifier = createClassifier({ ...session, startDir: cwd });
  const start = performance.now();
  const verdict = classifier.command(command, cwd);
  return { ...verdict, command, ms: performance.now() - start };
}

const judgeAll = (profile: Profile) => samples.map(({ command, cwd }) => judge(command, cwd ?? PROJECT, profile));

function listVerdicts() {
  for (const { command, decision, rule, reason } of judgeAll(listedProfile as Profile)) {
    if (decision === listedDecision) console.log(JSON.stringify({ command, rule, reason }));
  }
}

function measureRates() {
  console.log(`${samples.length} commands from ${corpus}`);
  for (const profile of PROFILES) {
    const verdicts = judgeAll(profile);
    const shares = ["allow", "ask", "deny"].map((wanted) => {
      const count = verdicts.filter(({ decision }) => decision === wanted).length;
      return `${wanted} ${((100 * count) / verdicts.length).toFixed(1)}%`;
    });
    console.log(`${profile.padEnd(9)} ${shares.join("  ")}`);
  }
}

function measureTime() {
  // The median of five runs for each command, since a busy machine stops any one of them at random.
  const runs = Array.from({ length: 5 }, () => judgeAll("standard"));
  const times = samples
    .map((_, at) => runs.map((run) => run[at]?.ms ?? 0).sort((a, b) => a - b)[2] ?? 0)
    .sort((a, b) => a - b);
  const percentile = (share: number) => times[Math.ceil(share * times.length) - 1]?.toFixed(3);
  console.log(`warm, in process: p50 ${percentile(0.5)} ms  p99 ${percentile(0.99)} ms  max ${percentile(1)} ms`);
}

const SHAPES: Record<string, (bytes: number) => string> = {
  densest: (bytes) => "a\n".repeat(bytes / 2),
  list: (bytes) => repeated((n) => `git log -${n} | head && `, bytes, "ls"),
  pipeline: (bytes) => repeated((n) => `grep a${n} | `, bytes, "ls"),
  arguments: (bytes) => `cat ${repeated((n) => `src/f${n}.ts `, bytes)}`,
  flags: (bytes) => `grep ${repeated((n) => `--flag${n} -e a `, bytes)}`,
  substitutions: (bytes) => `echo ${repeated((n) => `"$(echo ${n})" `, bytes)}`,
  variables: (bytes) => repeated((n) => `v${n}=a; `, bytes, "ls"),
  folders: (bytes) => repeated((n) => `cd d${n}; ls; `, bytes),
  writes: (bytes) => repeated((n) => `echo > f${n}; ./s${n}; `, bytes),
  heredoc: (bytes) => `cat <<EOF\n${repeated((n) => `line ${n}\n`, bytes)}EOF`,
  "one word": (bytes) => `frobnicate ${"a/=".repeat(bytes / 3)}`,
  "one verb": (bytes) => `frobnicate ${"a:".repeat(bytes / 2)}a`,
  ...Object.fromEntries(["$(", '"$(', "${a/", "((", "$((", "`", "'", "<<a ", "{a,b}", "<"].map(unclosed)),
};

/** Few enough to get past the count of operators, with plain text after them. */
function unclosed(piece: string) {
  return [`open ${piece}`, (bytes: number) => `echo ${piece.repeat(bytes / 31)}`.padEnd(bytes, "a ")] as const;
}

function repeated(piece: (n: number) => string, bytes: number, end = "") {
  let text = "";
  for (let n = 0; text.length < bytes; n++) text += piece(n);
  return text + end;
}

function measureGrowth() {
  console.log("time for 100 kB and 1 MB, and the rule for the latter");
  for (const [name, make] of Object.entries(SHAPES)) {
    const best = (command: string) =>
      [1, 2, 3].map(() => judge(command, PROJECT, "standard")).sort((a, b) => a.ms - b.ms)[0];
    const [small, large] = [best(make(100_000)), best(make(1_000_000))];
    if (!small || !large) continue;
    const times = `${small.ms.toFixed(0).padStart(5)} ms ${large.ms.toFixed(0).padStart(6)} ms`;
    console.log(`${name.padEnd(14)}${times}  ${large.rule}`);
  }
  console.log(
    `peak memory over all of these, in one process: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`,
  );
}

if (listedDecision) listVerdicts();
else for (const measure of [measureRates, measureTime, measureGrowth]) measure();
