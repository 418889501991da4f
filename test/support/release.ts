// The fixtures are what each release's service left and exported on a machine called "laptop", and 0.2.0's own hook.
// Every later version must open those homes and exports, and refuse that hook: never remake them.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { extract } from "tar";
import { expect, onTestFinished } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { sandbox } from "./fixtures.ts";
import { pretending } from "./pretend.ts";
import { finalReply } from "./requests.ts";
import { bashPayload, startHook, startService } from "./service.ts";
import { startTelegram } from "./telegram/server.ts";

export const fixture = (name, release = "0.1.0") =>
  fileURLToPath(new URL(`../fixtures/release-${release}/${name}`, import.meta.url));

/** What stood outside the home when the released service stopped: the cards in the chat, and the hook that waited. */
export const surroundingsOf = (release?: string) =>
  JSON.parse(readFileSync(fixture("surroundings.json", release), "utf8"));
export const surroundings = surroundingsOf();

function unpack(file, folder) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  extract({ file, cwd: folder, preserveOwner: false, sync: true });
}

export const unpackHome = (box, release?: string) => unpack(fixture("home.tar.gz", release), box.home.dir);

/** Gives the function that starts the released hook on a payload, in the box's home. */
export function releasedHook(box, env = {}) {
  const folder = join(box.root, "released");
  unpack(fixture("hook.tar.gz", "0.2.0"), folder);
  return (payload, args = []) => {
    const input = JSON.stringify(payload);
    const running = box.start(process.execPath, [join(folder, "hook.cjs"), "--home", box.home.dir, ...args], {
      input,
      env,
    });
    const answer = running.finished.then(({ code, stdout }) => {
      const said = JSON.parse(stdout || "{}").hookSpecificOutput;
      return { code, said, decision: said?.permissionDecision, reason: said?.permissionDecisionReason };
    });
    return { ...running, answer };
  };
}

/** Today's service on the released home and chat, a second after the released one stopped. */
export async function upgrade({ release = "0.1.0", hostname = "laptop", prepare = async (_) => {} } = {}) {
  const surroundings = surroundingsOf(release);
  const telegram = await startTelegram();
  onTestFinished(async () => {
    await telegram.close();
    expect(telegram.violations).toEqual([]);
  });
  const cards = structuredClone(surroundings.cards);
  telegram.continueFrom({ ...surroundings, messages: Object.values(cards) });

  const box = sandbox();
  unpackHome(box, release);
  await prepare(box);
  const env = pretending({ hostname, now: surroundings.stoppedAt + 1000 });
  const service = await startService(box, { ...telegram.env, ...env });
  const inShop = (command, more) => bashPayload(box, command, { cwd: "/srv/shop", ...more });

  return {
    box,
    telegram,
    cards,
    service,
    env,
    json: async (...args) => JSON.parse((await box.cli([...args, "--json"], { env })).stdout),
    run: (command, more = {}) => startHook(box, inShop(command, more), [], { env }),
  };
}

/** Rejoins the request that was left waiting, in today's protocol. Resolves once the service has it. */
export async function rejoin(box, request = { ...surroundings.waitingHook, kind: "command" }) {
  let lastReply: Promise<unknown>;
  await new Promise((resolve) => {
    lastReply = finalReply(serviceClient(box.home), request, () => resolve(true));
  });
  return { lastReply };
}
