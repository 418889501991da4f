// What the installed gate adds to a tool call in the real Claude Code, against what an empty Node hook adds.
// npm run bench -- agent [ROUNDS]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "shell-quote";
import { clients, programs } from "../clients/clients.ts";
import { startModel, type ToolCall } from "../clients/model.ts";
import { createSandbox } from "../support/sandbox.ts";
import { judgeOf } from "../support/warm-judge.ts";
import { median, memoryMb, show, treeProcessorMs } from "./measure.ts";
import { PEER, peerArgs } from "./peer.mjs";

const ROUNDS = Number(process.argv[2] ?? 5);
const CALLS = 12;
/** The first calls of each kind are slow whatever the hooks. */
const WARM_UP = 2;
/** A real model takes longer still, and the hooks that run in the background use that time. */
const MODEL_PAUSE_MS = 300;
const COMMAND = 'git diff --stat && grep -rn "TODO" src | sort | head -20; wc -l src/0.ts';
const FILES = 100;
const FIRST_CALL = "a session's first call";

const box = createSandbox();
const model = await startModel();
const { claude } = clients;
const source = (index: number) => join(box.project, `src/${index}.ts`);
const read = (index: number) => ({ name: "Read", input: { file_path: source(index) } });

const KINDS = [
  { name: "a shell call", target: 0.5, calls: CALLS, call: () => claude.shell(COMMAND) },
  { name: "a file tool", target: 0.5, calls: CALLS, call: read },
  {
    name: "an edit with its checkpoint",
    calls: CALLS / 2,
    call: (index: number) => ({
      name: "Edit",
      input: { file_path: source(index), old_string: "TODO", new_string: "DONE" },
    }),
  },
  {
    name: "ten parallel reads",
    calls: CALLS / 2,
    call: (index: number) => Array.from({ length: 10 }, (_, at) => read(20 + 10 * index + at)),
  },
];

/** One session's calls. A step without a kind is not measured. */
const steps: { kind?: string; call: ToolCall | ToolCall[] }[] = [
  { kind: FIRST_CALL, call: claude.shell(COMMAND) },
  ...KINDS.flatMap(({ name, calls, call }) =>
    Array.from({ length: WARM_UP + calls }, (_, at) => ({ kind: at < WARM_UP ? undefined : name, call: call(at) })),
  ),
];

const samples: { hooks: string; kind?: string; ms: number; processorMs: number }[] = [];
const memory: number[] = [];

/**
 * Times each call from the model's making it to the model's hearing its result. Processor time is that of the client's
 * children and the judge, until the next call: it takes in the hooks after a call, and leaves out the client's own.
 */
async function runSession(hooks: string, env: Record<string, string>) {
  for (let index = 0; index < FILES; index++) box.write(source(index), `// TODO ${Math.random()}\n`);
  let judge: number | undefined;
  let last: { at: number; used: number } | undefined;
  const turn = (index: number) => async () => {
    const heardAt = performance.now();
    await sleep(MODEL_PAUSE_MS);
    if (hooks === "tapgate") judge ??= (await judgeOf(box, child.pid)).pid;
    const used = treeProcessorMs(child.pid).children + (judge ? treeProcessorMs(judge).all : 0);
    if (last)
      samples.push({ hooks, kind: steps[index - 1].kind, ms: heardAt - last.at, processorMs: used - last.used });
    if (judge && index === steps.length) memory.push(memoryMb(judge));
    last = { at: performance.now(), used };
    return steps[index]?.call ?? [];
  };
  model.play(Array.from({ length: steps.length + 1 }, (_, index) => turn(index)));
  const { child, finished } = box.start(programs.claude, claude.permissiveArgs, { env });
  const { stderr } = await finished;
  const hasEdited = readFileSync(source(0), "utf8").includes("DONE");
  if (!hasEdited || model.heard().includes('"is_error":true')) throw new Error(`Some calls did not run. ${stderr}`);
}

/** What the hooks add to a session with none. */
function added(hooks: string, kind: string) {
  const of = (name: string) => samples.filter((each) => each.hooks === name && each.kind === kind);
  const time = (name: string) => median(of(name).map(({ ms }) => ms));
  // The system counts in ticks of 10 ms, so only a mean tells anything.
  const work = (name: string) => of(name).reduce((sum, { processorMs }) => sum + processorMs, 0) / of(name).length;
  return { ms: time(hooks) - time("none"), processorMs: work(hooks) - work("none"), count: of(hooks).length };
}

try {
  const env = claude.connect(box, model.url);
  box.write(join(box.root, "empty.cjs"), "");
  execFileSync("git", ["init", "--quiet", box.project], { env: box.env });
  await box.cli(["install"]);

  const settingsFile = join(box.userHome, ".claude/settings.json");
  const nodeHook = (args: string[]) => ({
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: quote([process.execPath, ...args]) }] }] },
  });
  const peer = peerArgs();
  const settings = {
    none: {},
    empty: nodeHook([join(box.root, "empty.cjs")]),
    tapgate: readFileSync(settingsFile, "utf8"),
    ...(peer && { [PEER]: nodeHook(peer) }),
  };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [hooks, content] of Object.entries(settings)) {
      box.write(settingsFile, content);
      await runSession(hooks, env);
    }
  }

  for (const { name, target } of [...KINDS, { name: FIRST_CALL, target: undefined }]) {
    const empty = added("empty", name);
    console.log(`  Added to ${name}, median of ${empty.count}:`);
    for (const hooks of Object.keys(settings).slice(1)) {
      const { ms, processorMs } = added(hooks, name);
      const ratio = ms / empty.ms;
      const figure = `${ms.toFixed(1)} ms, ${ratio.toFixed(2)}×; ${processorMs.toFixed(0)} ms of processor time`;
      show(`  ${hooks}`, figure, hooks === "tapgate" && target ? `${target}×` : undefined, ratio <= target);
    }
  }
  show("the judge's memory after a session", `${median(memory).toFixed(0)} MB`);
} finally {
  model.close();
  await box.dispose();
}
