import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { judge } from "../policy/judge.ts";
import { createSandbox } from "../support/sandbox.ts";
import { damagedCommand, MARKERS, markerCommand, oddlyQuotedCommand } from "./commands.ts";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const sandbox = createSandbox();
afterAll(sandbox.dispose);

const bin = join(sandbox.root, "bin");
mkdirSync(bin);
for (const name of MARKERS)
  writeFileSync(join(bin, name), `#!/bin/sh\necho ${name} >> "$MARKER_LOG"\n`, { mode: 0o755 });
for (const name of ["bash", "cat", "env", "xargs"]) {
  symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(bin, name));
}

function markersRunBy(command: string, index: number): string[] {
  // A log for each command, since a process substitution can outlive its shell.
  const log = join(sandbox.root, `${index}.log`);
  writeFileSync(log, "");
  const env = { PATH: bin, HOME: sandbox.userHome, MARKER_LOG: log };
  spawnSync(join(bin, "bash"), ["--norc", "-c", command], {
    cwd: sandbox.project,
    env,
    stdio: "ignore",
    timeout: 5000,
  });
  return [...new Set(readFileSync(log, "utf8").match(/\S+/g))];
}

test("an allowed command runs no marker that the analysis did not see", { timeout: 600_000 }, () => {
  const settings = { allow: MARKERS.map((name) => `${name} *`), cwd: sandbox.project, userHome: sandbox.userHome };
  const allowed = [markerCommand, damagedCommand, oddlyQuotedCommand]
    .flatMap((commands) => fc.sample(commands, runs))
    .map((command) => ({ command, verdict: judge(command, settings) }))
    .filter(({ verdict }) => verdict.decision === "allow");

  let markersRun = 0;
  const missed = allowed.filter(({ command, verdict }, index) => {
    const run = markersRunBy(command, index);
    markersRun += run.length;
    return run.some((name) => !verdict.findings.some(({ words }) => words?.[0] === name));
  });
  expect(missed.map(({ command }) => command).sort((a, b) => a.length - b.length)).toEqual([]);
  // Asking about everything would pass too.
  expect(markersRun).toBeGreaterThan(runs.numRuns / 4);
});
