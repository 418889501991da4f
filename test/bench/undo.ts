// What checkpoints cost: one file in a fresh process, and turns in a small and a large repository.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../src/agents/claude/claude.ts";
import { defaultConfig } from "../../src/base/config/config.ts";
import { Saving } from "../../src/hook/gate/saving.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { projectMask } from "../../src/policy/facts/project-mask.ts";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { previewLoss } from "../../src/undo/loss.ts";
import { sessionWork } from "../../src/undo/owners-work.ts";
import { noteTurnEnd, saveCall, saveSessionStart, saveTurnStart } from "../../src/undo/save.ts";
import { built, createSandbox } from "../support/sandbox.ts";
import { sh } from "../undo/model/project.ts";
import { median, show } from "./measure.ts";

const FILES = Number(process.argv[2] ?? 100_000);
const TURNS = Number(process.argv[3] ?? 1000);

function timed(work: () => unknown) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** The median time of each, run in turns. */
function inTurns(rounds: number, works: (() => unknown)[]) {
  const times = Array.from({ length: rounds }, () => works.map(timed));
  return works.map((_, at) => median(times.map((round) => round[at])));
}

const box = createSandbox();
const origin = { session: "bench", project: box.project };
const run = (file: string, ...args: string[]) =>
  execFileSync(file, args, { cwd: box.project, env: box.env, encoding: "utf8" });
try {
  sh(
    box,
    "git init -q; git config gc.auto 0; seq 2000 > a; git add a; git commit -qm one; seq 3000 > a; seq 9 > notes",
  );

  const hook = (tool_name: string, tool_input: object) => () => {
    const payload = { hook_event_name: "PreToolUse", session_id: "calls", cwd: box.project, tool_name, tool_input };
    const args = [built("hook.cjs"), "--home", box.home.dir];
    execFileSync(process.execPath, args, { env: box.env, input: JSON.stringify(payload) });
  };
  const place = { agent: "claude", session: "calls", cwd: box.project, startDir: box.project };
  const tool = claude.readTool("Write", { file_path: "a", content: "" });
  const call = { ...place, type: "before-tool", tool, canPrompt: false } as const;
  const append = () => appendFileSync(join(box.project, "a"), "more");
  const [empty, read, , write, , inJudge] = inTurns(30, [
    () => run(process.execPath, "-e", "0"),
    hook("Read", { file_path: "a" }),
    append,
    hook("Write", tool.input),
    append,
    () => new Saving(call, undefined, { home: box.home, agent: claude, mask: projectMask(place, {}) }).save(),
  ]);
  for (const [where, ms] of Object.entries({ "the warm judge": inJudge, "a cold hook": write - read }))
    show(
      `Saving one file in ${where}, in empty hooks`,
      `${(ms / empty).toFixed(2)} (${ms.toFixed(1)} ms)`,
      "0.5",
      ms <= empty / 2,
    );

  const megabytes = () => Number.parseInt(run("du", "-sk", box.home.dir), 10) / 1024;
  const before = megabytes();
  for (let turn = 0; turn < TURNS; turn++) {
    if (!saveTurnStart(box.home, origin).saved || !noteTurnEnd(box.home, origin.session))
      throw new Error("A turn was not saved.");
  }
  const added = ((megabytes() - before) * 1000) / TURNS;
  show("1,000 turns that change nothing, on disk", `${added.toFixed(1)} MB`, "under 5 MB", added < 5);

  for (let file = 0; file < FILES; file++) {
    const folder = join(box.project, "src", String(Math.floor(file / 100)));
    if (file % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module-${file}.ts`), `export const n = ${file % 1000};\n`);
  }
  sh(
    box,
    "sleep 1; git add src; git commit -qm many; for n in 1 2 3; do echo more >> src/0/module-$n.ts; done; git status",
  );
  const [status, turn] = inTurns(7, [() => run("git", "status"), () => saveTurnStart(box.home, origin, UNHURRIED)]);
  const files = `${FILES.toLocaleString("en-US")} files`;
  show(
    `A turn's start in ${files}, in git status`,
    `${(turn / status).toFixed(2)} (${turn.toFixed(0)} ms)`,
    "2",
    turn <= 2 * status,
  );
  sh(box, "echo more >> src/0/module-4.ts");
  show(
    "Noting its end, with one file changed",
    `${timed(() => noteTurnEnd(box.home, origin.session, UNHURRIED)).toFixed(0)} ms`,
  );
  saveSessionStart(box.home, origin, UNHURRIED);
  const judged = (session: string) => () => {
    const place = { home: box.home, userHome: box.userHome, startDir: box.project };
    const work = sessionWork(box.home, session);
    createClassifier({ ...place, config: defaultConfig(), work }).command("rm -r src", box.project);
  };
  const card = () => previewLoss({ removes: [join(box.project, "src")] }, UNHURRIED);
  const [inSession, outside, listing] = inTurns(3, [judged(origin.session), judged("none"), card]);
  show("Judging rm -r src there, in a session", `${inSession.toFixed(0)} ms`, "under 1 s", inSession < 1000);
  show("The same with no session, as in check", `${outside.toFixed(0)} ms`, "under 1 s", outside < 1000);
  show("Finding what it would lose, for its card", `${listing.toFixed(0)} ms`);
  const removal = timed(() =>
    saveCall(box.home, { ...origin, call: "rm" }, { removes: [join(box.project, "src")] }, UNHURRIED),
  );
  show("Saving before all of them are removed", `${removal.toFixed(0)} ms`);
} finally {
  await box.dispose();
}
