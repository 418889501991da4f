import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Home, locateHome } from "../../src/base/config/home.ts";
import { attempt } from "../../src/base/errors.ts";

export const built = (name: string) => fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  /** Standard input; null leaves it open. */
  input?: string | null;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

export type Sandbox = ReturnType<typeof createSandbox>;
export type Running = ReturnType<Sandbox["start"]>;

/** A throwaway HOME and project. Its processes get an emptied environment and end with `dispose`. */
export function createSandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tg-")));
  const userHome = join(root, "user");
  const project = join(userHome, "project");
  const home = locateHome(join(userHome, ".tapgate"));
  const env = { HOME: userHome, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, TAPGATE_PORT: "0" };
  const started: { child: ReturnType<typeof spawn>; finished: Promise<Finished> }[] = [];
  mkdirSync(project, { recursive: true });

  function start(file: string, args: string[], { input = "", env: extra, cwd = project }: RunOptions = {}) {
    const child = spawn(file, args, { cwd, env: { ...env, ...extra } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const finished = new Promise<Finished>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    });
    started.push({ child, finished });
    return { child, output, finished };
  }

  function write(path: string, content: string | object) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode: 0o600 });
  }

  return {
    root,
    userHome,
    project,
    home,
    env,
    start,
    write,
    configure: (config: string | object) => write(home.config, config),
    cli: (args: string[], options?: RunOptions) =>
      start(process.execPath, [built("cli.js"), ...args], options).finished,
    async dispose() {
      for (const { child } of started) child.kill("SIGKILL");
      await Promise.allSettled(started.map(({ finished }) => finished));
      await until("the sandbox's processes to end", () => {
        const left = leftBehind(root, home);
        for (const pid of left) attempt(() => process.kill(pid, "SIGKILL"));
        return left.length === 0;
      });
      rmSync(root, { recursive: true, force: true });
    },
  };
}

/** Hooks, couriers and judges outlive whatever started them, and would write into a folder that is being removed. */
function leftBehind(root: string, home: Home): number[] {
  const addresses = attempt(() =>
    readdirSync(home.judges).map((name) => readFileSync(join(home.judges, name), "utf8")),
  );
  const judges = addresses?.map((address) => Number.parseInt(address, 10)) ?? [];
  const listed = spawnSync("ps", ["-axww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: Infinity }).stdout ?? "";
  return listed.split("\n").flatMap((line) => {
    const pid = Number.parseInt(line, 10);
    // A judge has changed its name, so only its address says whose it is.
    return line.includes(`${root}/`) || (line.includes("tapgate-judge") && judges.includes(pid)) ? pid : [];
  });
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(what: string, probe: () => T | Promise<T>, limitMs = 30_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
