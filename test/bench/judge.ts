// The warm judge over 20,000 calls through the relay, and then idle. With a corpus, it compares both paths over that.
// npm run bench -- judge [CORPUS.jsonl]
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createSandbox } from "../support/sandbox.ts";
import { bashPayload } from "../support/service.ts";
import { entryIn, refusingService } from "../support/warm-judge.ts";
import { memoryMb, processorMs, show } from "./measure.ts";

const CALLS = 20_000;
const REPORT_EVERY = 4000;
const IDLE_SECONDS = 30;

const box = createSandbox();
const entry = entryIn(box);

async function measureLoad(pid: number) {
  let used = processorMs(pid);
  for (let count = 1; count <= CALLS; count++) {
    const read = { tool_name: "Read", tool_input: { file_path: join(box.project, `src/${count}.ts`) } };
    const command = `git diff --stat && grep -rn "TODO ${count}" src | sort | head -20`;
    const { by, code } = await entry.send(bashPayload(box, command, count % 2 ? read : {}));
    if (by !== "warm" || code !== 0) throw new Error(`Call ${count} was not allowed by the judge.`);
    if (count % REPORT_EVERY > 0) continue;
    const each = (processorMs(pid) - used) / REPORT_EVERY;
    show(`after ${count} calls`, `${memoryMb(pid).toFixed(0)} MB, ${each.toFixed(2)} ms of its processor time a call`);
    used = processorMs(pid);
    rmSync(box.home.spool, { recursive: true });
  }
  await sleep(IDLE_SECONDS * 1000);
  show(`idle for ${IDLE_SECONDS} s`, `${memoryMb(pid).toFixed(0)} MB, ${processorMs(pid) - used} ms of processor time`);
}

async function comparePaths(corpus: string) {
  await refusingService(box);
  const lines = readFileSync(corpus, "utf8").trim().split("\n");
  let [byJudge, differing] = [0, 0];
  for (const { command, cwd } of lines.map((line) => JSON.parse(line))) {
    const { by, viaRelay, cold } = await entry.bothWays(bashPayload(box, command, { cwd }), {
      env: { HOME: "/home/dev" },
    });
    if (by === "warm") byJudge++;
    if (isDeepStrictEqual(viaRelay, cold)) continue;
    differing++;
    console.log(JSON.stringify({ command, viaRelay, cold }));
  }
  show("answered by the judge", `${byJudge} of ${lines.length}`);
  show("answers or records that differ", `${differing}`, "0", differing === 0);
}

try {
  execFileSync("git", ["init", "--quiet", box.project], { env: box.env });
  const { pid } = await entry.warmUp();
  const [corpus] = process.argv.slice(2);
  await (corpus ? comparePaths(corpus) : measureLoad(pid));
} finally {
  await box.dispose();
}
