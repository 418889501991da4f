// The hook's bundle. It answers one payload, unless it is started as an agent's warm judge.
import { locateHome } from "../src/base/config/home.ts";
import { runColdHook } from "../src/hook/cold-hook.ts";

const args = process.argv.slice(2);
const [mode, home, agentPid] = args;

if (mode === "--judge") {
  void import("../src/hook/warm-judge/serve.ts").then(({ serveAgent }) =>
    serveAgent(locateHome(home), Number(agentPid)),
  );
} else {
  runColdHook(args);
}
