import { stripVTControlCharacters } from "node:util";
import { built, type RunOptions, type Sandbox, until } from "./sandbox.ts";

// Node cannot open a terminal. Python is there wherever sqlite3 was compiled.
const IN_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/** Runs a tapgate command as a person at a terminal would. */
export function atTerminal(box: Sandbox, args: string[], env?: RunOptions["env"]) {
  const command = ["sh", "-c", 'stty cols 200 rows 60; exec "$@"', "sh", process.execPath, built("cli.js"), ...args];
  const running = box.start("python3", ["-c", IN_TERMINAL, ...command], {
    input: null,
    env: { TERM: "xterm", ...env },
  });
  const screen = () => stripVTControlCharacters(running.output.stdout);
  let seen = 0;
  return {
    ...running,
    screen,
    type: (keys: string) => running.child.stdin.write(keys),
    /** Waits for output that comes after what earlier calls found. */
    async sees(pattern: RegExp) {
      const match = await until(`${pattern}`, () => pattern.exec(screen().slice(seen))).catch((error) => {
        throw new Error(`${error.message} The screen shows:\n${screen()}`);
      });
      seen += match.index + match[0].length;
      return match;
    },
  };
}
