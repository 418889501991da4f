import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { createSandbox } from "../../support/sandbox.ts";
import { judge } from "../judge.ts";
import { damagedCommand, MARKERS, markerCommand, oddlyQuotedCommand, oddWordsCommand } from "./commands.ts";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const sandbox = createSandbox();
afterAll(sandbox.dispose);

const bin = join(sandbox.root, "bin");
mkdirSync(bin);
// A marker logs its name and its arguments, each ended by a unit separator, and then a record separator.
for (const name of MARKERS) {
  const script = `#!/bin/sh\nrun=$(printf '%s\\037' ${name} "$@")\nprintf '%s\\036' "$run" >> "$MARKER_LOG"\n`;
  writeFileSync(join(bin, name), script, { mode: 0o755 });
}
for (const name of ["bash", "zsh", "basename", "cat", "dirname", "env", "seq", "xargs"]) {
  symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(bin, name));
}

let logs = 0;

function markersRunBy([shell, ...flags]: string[], command: string): string[][] {
  // A log for each command, since a process substitution can outlive its shell.
  const log = join(sandbox.root, `${logs++}.log`);
  writeFileSync(log, "");
  const env = { PATH: bin, HOME: sandbox.userHome, MARKER_LOG: log };
  spawnSync(join(bin, shell), [...flags, "-c", command], { cwd: sandbox.project, env, stdio: "ignore", timeout: 5000 });
  const records = readFileSync(log, "utf8").split("\x1e").slice(0, -1);
  return records.map((record) => record.split("\x1f").slice(0, -1));
}

function allowedAmong(...kinds: fc.Arbitrary<string>[]) {
  const settings = { allow: MARKERS.map((name) => `${name} *`), cwd: sandbox.project, userHome: sandbox.userHome };
  return kinds
    .flatMap((commands) => fc.sample(commands, runs))
    .map((command) => ({ command, verdict: judge(command, settings) }))
    .filter(({ verdict }) => verdict.decision === "allow");
}

describe.each([[["bash", "--norc"]], [["zsh", "-f"]]])("in %s, an allowed command", { timeout: 600_000 }, (shell) => {
  function expectAllSeen(kinds: fc.Arbitrary<string>[], isSame: (run: string[], seen: string[]) => boolean) {
    let markersRun = 0;
    const missed = allowedAmong(...kinds).filter(({ command, verdict }) => {
      const markers = markersRunBy(shell, command);
      markersRun += markers.length;
      return markers.some((run) => !verdict.findings.some(({ words }) => words && isSame(run, words)));
    });
    expect(missed.map(({ command }) => command).sort((a, b) => a.length - b.length)).toEqual([]);
    // Asking about everything would pass too.
    expect(markersRun).toBeGreaterThan(runs.numRuns / 4);
  }

  test("runs no marker that the analysis did not see", () => {
    expectAllSeen([markerCommand, damagedCommand, oddlyQuotedCommand], ([run], [seen]) => run === seen);
  });

  test("gives a marker exactly the words that the analysis saw", () => {
    expectAllSeen([oddWordsCommand], isDeepStrictEqual);
  });
});
