import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { type Sandbox, until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { type Client, clients, programs } from "./clients.ts";
import { startModel, type Turn } from "./model.ts";
import { openTerminal } from "./terminal.ts";

/** A real client in a throwaway home, with the hook put there by `tapgate install`. */
export function gatedAgent(name: string, config = {}, installFlags: string[] = []) {
  const box = sandbox();
  box.configure(config);
  return agentIn(box, name, installFlags);
}

/** The same, with the service running and a phone to answer on. */
export async function agentWithPhone(name: string, config = {}) {
  const { box, telegram } = await gate({ config });
  return { ...(await agentIn(box, name, [])), telegram };
}

async function agentIn(box: Sandbox, name: string, installFlags: string[]) {
  const client: Client = clients[name];
  const model = await startModel();
  onTestFinished(model.close);
  const hooksEnded = async () => {
    await until("the last hook to end", () => spawnSync("pgrep", ["-f", box.home.hook]).status === 1);
  };
  // Hooks outlive their client by a moment, and write to the folder that is about to be removed.
  onTestFinished(hooksEnded);
  const env = client.connect(box, model.url);
  await box.start("git", ["init", "--quiet"]).finished;
  expect(await box.cli(["install", "--host", name, ...installFlags])).toMatchObject({ code: 0 });

  function start(turns: Turn[], args = client.permissiveArgs, moreEnv = {}) {
    model.play(turns);
    return box.start(programs[name], args, { env: { ...env, ...moreEnv } });
  }

  return {
    ...client,
    box,
    model,
    start,
    hooksEnded,
    /** A harmless command that needs a person, and shows whether it ran. */
    touch: client.shell("touch marker"),
    made: (file = "marker") => existsSync(join(box.project, file)),

    /** One whole unattended session. Resolves with all that the model was shown. */
    async run(turns: Turn[], args?: string[]): Promise<string> {
      const { stderr } = await start(turns, args).finished;
      // A client that never made the call would pass for one that was stopped.
      expect(model.finished(), `${name} did not play its script: ${stderr}`).toBe(true);
      return model.heard();
    },

    /** An interactive session. */
    open(turns: Turn[], args: string[], moreEnv = {}) {
      model.play(turns);
      const terminal = openTerminal(box, [programs[name], ...args], { ...env, ...moreEnv });
      onTestFinished(terminal.close);
      return terminal;
    },

    /** One more interactive session in the same project, with a model and a terminal of its own. */
    async openAnother(turns: Turn[], args: string[]) {
      const own = await startModel();
      onTestFinished(own.close);
      own.play(turns);
      const root = mkdtempSync(join(box.root, "terminal-"));
      const terminal = openTerminal({ ...box, root }, [programs[name], ...args], {
        ...env,
        ANTHROPIC_BASE_URL: own.url,
      });
      onTestFinished(terminal.close);
      return own;
    },

    async lastTrail() {
      await hooksEnded();
      const { id } = (await decisions(box)).at(-1);
      return JSON.parse((await box.cli(["log", id, "--json"])).stdout);
    },

    async expectOutcomes(...outcomes: string[]) {
      const recorded = (await decisions(box)).map(({ outcome }) => outcome);
      expect(recorded, `THE HOOK NEVER FIRED in ${name}`).not.toEqual([]);
      expect(recorded).toEqual(outcomes);
    },
  };
}
