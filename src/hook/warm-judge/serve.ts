// The warm judge: the hook, kept running for one agent process so that a tool call need not wait for Node to start.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { systemClock as clock } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import { classify } from "../../policy/classify.ts";
import { addressFile } from "./address.ts";
import { answerWarm } from "./answer-warm.ts";
import { answerMessage, handOverMessage, readCall } from "./messages.ts";

const IDLE_MS = 10 * 60_000;
/** Node cannot be told when a process that is not its child ends. */
const POLL_MS = 1000;
const SILENCE_MS = 5000;
/** No relay waits longer for its answer. */
const LAST_CALL_MS = 20_000;
/** Any user of the machine can connect, and must not use up the descriptors that judging needs. */
const MAX_CONNECTIONS = 100;
/** A call that takes this long may have been cut off by the policy's deadline, with a module half loaded. */
const SLOW_CALL_MS = 1000;

export async function serveAgent(home: Home, agentPid: number): Promise<void> {
  // By this name the gate knows a command that would end it.
  process.title = "tapgate-judge";
  // Node ignores a plain value here.
  Object.defineProperty(process, "ppid", { get: () => agentPid });
  const [hello, proof] = [randomUUID(), randomUUID()];
  const file = addressFile(home, agentPid);
  let lastCallAt = clock.elapsed();
  let turns = Promise.resolve();

  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => {}).setTimeout(SILENCE_MS, () => socket.destroy());
    socket.once("data", (heard) => {
      if (String(heard) !== hello) return void socket.destroy();
      turns = turns.then(() => takeCall(socket.pause())).catch(() => void socket.destroy());
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `${process.pid} ${(server.address() as AddressInfo).port} ${hello} ${proof}\n`;
  // The file is not made here: where an install has removed it meanwhile, this may be the old hook.
  writeFileSync(file, address, { flag: "r+" });
  const holdsAddress = () => attempt(() => readTextFile(file))?.startsWith(address);
  // The policy's first run takes five times as long as the next, and no call is waiting yet.
  attempt(() => classify('git status && grep -rn "to do" src | sort | head -5; wc -l *.md', { cwd: "/project" }));

  setInterval(() => {
    const hasAgent = attempt(() => process.kill(agentPid, 0));
    if (!hasAgent || !holdsAddress() || clock.elapsed() - lastCallAt > IDLE_MS) leave();
  }, POLL_MS);

  /** Until it hears the proof, a relay can still turn to the cold hook. So that is sent only when its turn comes. */
  async function takeCall(socket: Socket): Promise<void> {
    lastCallAt = clock.elapsed();
    socket.write(`${proof}\n`);
    const call = await readCall(socket, hello);
    // Judging is silent, and has time limits of its own.
    socket.setTimeout(0);
    const message = await answerWarm(call, lastCallAt).then(answerMessage, () => handOverMessage(call));
    socket.setTimeout(SILENCE_MS).end(message).resume();
    process.chdir("/");
    if (clock.elapsed() - lastCallAt > SLOW_CALL_MS) leave();
  }

  /** The calls that it has taken are still answered. */
  function leave(): void {
    if (holdsAddress()) rmSync(file, { force: true });
    if (!server.listening) return;
    server.close(() => turns.then(() => process.exit(0)));
    setTimeout(() => process.exit(0), LAST_CALL_MS);
  }
}
