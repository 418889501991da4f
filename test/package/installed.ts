import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { readCommandLine } from "../../src/cli/setup/doctor/command-line.ts";
import { sandbox } from "../support/fixtures.ts";
import { createSandbox, until } from "../support/sandbox.ts";
import { bashPayload } from "../support/service.ts";
import { startTelegram } from "../support/telegram/server.ts";

/** An install compiles SQLite, and one from git does so twice. */
const INSTALL_MS = 20 * 60_000;

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** TAPGATE_TEST_NODES lists more Nodes to run it with, as PATH would. SQLite's binding suits them all. */
const nodes = [process.execPath, ...(process.env.TAPGATE_TEST_NODES?.split(delimiter) ?? [])];

/** npm keeps the user's settings, which name the registry. Unoptimised, SQLite compiles much sooner. */
export function npm(cwd: string, ...args: string[]): void {
  const env = { ...process.env, CFLAGS: "-O0 -w", CXXFLAGS: "-O0 -w", JOBS: "max" };
  execFileSync("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], { cwd, env, stdio: "pipe" });
}

/** Has tapgate do its main job, once `install` has put it in a folder outside the checkout and named its program. */
export function proveInstalled(install: (folder: string) => string) {
  const place = createSandbox();
  const folder = join(place.root, "my tools");
  let tapgate: string;
  afterAll(place.dispose);
  beforeAll(() => {
    mkdirSync(folder);
    tapgate = install(folder);
  }, INSTALL_MS);

  test.each(nodes)("on %s it allows, blocks, asks the phone and keeps the record", async (node) => {
    const box = sandbox();
    const telegram = await startTelegram();
    onTestFinished(telegram.close);
    const env = { ...telegram.env, HOME: join(box.root, "Ann Smith"), PATH: `${dirname(node)}:/usr/bin:/bin` };
    const cli = (...args: string[]) => box.start(tapgate, args, { env });

    expect(await cli("install").finished).toMatchObject({ code: 0, stderr: "" });
    const service = cli("serve");
    await until("the service", () => service.output.stdout.includes("ready") || service.child.exitCode !== null);
    expect(service.output.stderr).toBe("");

    const { command } = JSON.parse(readFileSync(join(env.HOME, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
      .hooks[0];
    const hook = (text: string) =>
      box.start("/bin/sh", ["-c", command], { input: JSON.stringify(bashPayload(box, text)), env }).finished;
    const allowed = { code: 0, stdout: expect.stringContaining('"permissionDecision":"allow"'), stderr: "" };
    const versionOf = (program: string) => execFileSync(program, ["--version"], { encoding: "utf8" });
    expect(versionOf(readCommandLine(command).node)).toBe(versionOf(node));
    expect(await hook("git status")).toMatchObject(allowed);
    expect((await hook("sudo true")).code).toBe(2);
    const waiting = hook("npm install express");
    await telegram.tap(await telegram.card("npm install express"), "Approve");
    expect(await waiting).toMatchObject(allowed);

    const log = JSON.parse((await cli("log", "--json").finished).stdout);
    expect(log.map(({ outcome }) => outcome)).toEqual(["approved", "blocked", "allowed"]);
    expect(await cli("doctor").finished).toMatchObject({ code: 0, stdout: expect.stringMatching(/^(ok .*\n)+$/) });
  });

  test("it has one SQLite, of version 6", () => {
    const copies = execFileSync("find", [folder, "-path", "*/node_modules/sqlite3/package.json"], { encoding: "utf8" });
    const versions = copies
      .trim()
      .split("\n")
      .map((file) => JSON.parse(readFileSync(file, "utf8")).version);
    expect(versions).toEqual([expect.stringMatching(/^6\./)]);
  });

  test("every command loads, and so does the library", async () => {
    expect(await place.start(tapgate, ["--help"]).finished).toMatchObject({ code: 0, stderr: "" });
    const script = `import { classify } from "tapgate";
      import { EventStore } from "tapgate/event-store";
      console.log(typeof classify, typeof EventStore);`;
    const library = place.start(process.execPath, ["--input-type=module", "-e", script], {
      cwd: dirname(realpathSync(tapgate)),
    });
    expect(await library.finished).toMatchObject({ stdout: "function function\n" });
  });
}
