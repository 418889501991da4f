import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../errors.ts";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;
const SOCKET_PATH_BYTES = 103;

/** Every place in tapgate's home folder. */
export type Home = ReturnType<typeof locateHome>;

export function locateHome(chosen?: string) {
  const dir = resolve(chosen || process.env.TAPGATE_HOME || join(homedir(), ".tapgate"));
  return {
    dir,
    config: join(dir, "config.json"),
    env: join(dir, ".env"),
    /** The installed copy of the hook. Its bundle lies beside it in `hook/`. */
    hook: join(dir, "hook.cjs"),
    /** What an entry runs. It tries the warm judge, and otherwise the hook. */
    relay: join(dir, "hook", "relay.sh"),
    /** The address of each agent process's warm judge. */
    judges: join(dir, "judges"),
    socket: join(dir, "service.sock"),
    lock: join(dir, "service.lock"),
    database: join(dir, "tapgate.db"),
    spool: join(dir, "spool"),
    logs: join(dir, "logs"),
    exports: join(dir, "exports"),
    /** Checkpoints, and the copies of files that they need. */
    undo: join(dir, "undo"),
    /** A folder for each agent session. */
    sessions: join(dir, "sessions"),
    /** An empty file for each session that may still run, so that nothing has to read those that have ended. */
    running: join(dir, "running"),
    /** A note for each file that the owner sent to an agent. */
    sentFiles: join(dir, "sent-files"),
    /** Exists only while the owner has stopped some session. */
    stops: join(dir, "stops.json"),
    /** Exists only while approvals are paused, on the service's machine. */
    paused: join(dir, "paused"),
    courier: join(dir, "courier.pid"),
    /** The name that this machine's grants and record go by. */
    machine: join(dir, "machine.json"),
    /** The time that pruning goes by. */
    confirmedTime: join(dir, "confirmed-time.json"),
    digestKey: join(dir, "digest.key"),
    /** The address and token of a service on another machine. */
    remote: join(dir, "remote.json"),
    trust: join(dir, "trust.json"),
    /** Patterns that agents registered over MCP. */
    registered: join(dir, "registered"),
  };
}

/** Where the path is longer, Linux and macOS would cut it short without a word. */
export function checkSocketPath(home: Home): void {
  if (Buffer.byteLength(home.socket) <= SOCKET_PATH_BYTES) return;
  throw new UserError(`${home.socket} is too long a path for a socket. Choose a shorter home with --home.`);
}

export function makePrivateFolder(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Replaces a file in one step, so that a reader or a crash never leaves half of it. */
export function writePrivateFile(path: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: PRIVATE_FILE });
  renameSync(draft, path);
}
