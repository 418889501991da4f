import { codeOf } from "../base/errors.ts";
import { systemGit } from "../policy/facts/system-git.ts";
import { NotSaved, outOfTime } from "./limits.ts";

const MAX_OUTPUT_BYTES = 1024 ** 3;

/** Runs the system's git in one folder, without hooks or filters. Any failure throws `NotSaved`. */
export class Git {
  #settings: { scope: string; key: string; value: string }[] | undefined;

  constructor(
    readonly dir: string,
    private readonly deadline = Number.POSITIVE_INFINITY,
  ) {}

  run(args: string[], input: string | Buffer = ""): Buffer {
    const git = systemGit(process.env.HOME);
    if (!git) throw failure("it is not installed");
    const timeout = Math.ceil(Math.min(this.deadline - Date.now(), 600_000));
    if (timeout <= 0) throw outOfTime();
    // Saving one file starts no git, and must not pay for loading this module.
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const flags = [...git.flags, "--no-optional-locks", "-c", "core.hooksPath=/dev/null"];
    const { status, stdout, stderr, error } = spawnSync(git.file, [...flags, ...args], {
      cwd: this.dir,
      env: git.env,
      input,
      timeout,
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    if (codeOf(error) === "ETIMEDOUT") throw outOfTime();
    if (status !== 0) throw failure(stderr?.toString().split("\n", 1)[0] || error?.message || "it gave no reason");
    return stdout;
  }

  list(args: string[], separator = "\0", input = ""): string[] {
    return this.run(args, input).toString().split(separator).filter(Boolean);
  }

  settings() {
    this.#settings ??= [...this.run(["config", "--list", "--show-scope", "-z"]).toString().matchAll(SETTING)].map(
      ([, scope = "", key = "", value = "true"]) => ({ scope, key, value }),
    );
    return this.#settings;
  }

  /** Flags for a command that looks at files. With `required`, a file that needs a filter fails it. */
  withoutFilters(required = false): string[] {
    const filters = new Set(this.settings().flatMap(({ key }) => /^(filter\..*)\./.exec(key)?.[1] ?? []));
    return [...filters].flatMap((filter) => {
      if (filter.includes("=")) throw failure(`${filter} cannot be turned off`);
      return ["clean=", "smudge=", "process=", `required=${required}`].flatMap((off) => ["-c", `${filter}.${off}`]);
    });
  }

  /** The contents of those that git still has. */
  blobs(ids: string[]): Map<string, Buffer> {
    const output = this.run(["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
    const blobs = new Map<string, Buffer>();
    let at = 0;
    for (const id of ids) {
      const start = output.indexOf("\n", at) + 1;
      const size = output.toString("utf8", at, start).split(" ")[2];
      if (size) blobs.set(id, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
    return blobs;
  }
}

const SETTING = /([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g;

function failure(reason: string): NotSaved {
  return new NotSaved({ why: "git-failed", detail: `git failed: ${reason}` });
}
