// The cold hook's whole process on an allowed compound command, in turns with bare Node and with a peer.
// npm run bench -- hook [ROUNDS]
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createSandbox } from "../support/sandbox.ts";
import { bashPayload, decisions } from "../support/service.ts";
import { median, show } from "./measure.ts";
import { PEER, peerArgs } from "./peer.mjs";

const ROUNDS = Number(process.argv[2] ?? 200);
const COMMAND = 'git diff --stat && grep -rn "TODO" src | sort | head -20; wc -l README.md';

const box = createSandbox();
try {
  box.configure({ allow: ["docker compose up *"], deny: ["terraform destroy *"] });
  box.write(join(box.project, "src/index.ts"), "");
  execFileSync("git", ["init", "-q", box.project], { env: box.env });
  await box.cli(["install"]);

  const programs: Record<string, string[]> = {
    "node -e 0": ["-e", "0"],
    tapgate: [box.home.hook, "--home", box.home.dir],
  };
  const peer = peerArgs();
  if (peer) programs[PEER] = peer;

  const input = JSON.stringify(bashPayload(box, COMMAND));
  const times = Object.fromEntries(Object.keys(programs).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, args] of Object.entries(programs)) {
      const started = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { input, env: box.env, cwd: box.project });
      times[name].push(performance.now() - started);
      if (status !== 0) throw new Error(`${name} did not allow the command: ${stderr}`);
    }
  }
  const allowed = (await decisions(box)).filter(({ outcome }) => outcome === "allowed").length;
  if (allowed !== ROUNDS) throw new Error(`${allowed} of ${ROUNDS} decisions are on record.`);

  for (const [name, samples] of Object.entries(times)) {
    const ratio = median(samples.map((time, round) => time / times["node -e 0"][round]));
    const figure = `${median(samples).toFixed(1)} ms, ${ratio.toFixed(2)}×`;
    show(`${name}, median of ${ROUNDS} paired runs`, figure, name === "tapgate" ? "2.4×" : undefined, ratio <= 2.4);
  }
} finally {
  await box.dispose();
}
