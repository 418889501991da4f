import { expect } from "vitest";
import { sandbox } from "./fixtures.ts";
import type { Sandbox } from "./sandbox.ts";
import { bashPayload, startHook } from "./service.ts";

/** Another machine, joined to the service in `box` by the two commands that a user runs. */
export async function joinMachine(box: Sandbox, url: string, name: string, env = {}) {
  const token = (await box.cli(["machine", "add", name], { env })).stdout.trim();
  const other = sandbox();
  expect(await other.cli(["machine", "join", url], { input: `${token}\n` })).toMatchObject({ code: 0 });
  const run = (command: string, more = {}) => startHook(other, bashPayload(other, command, more));
  return { box: other, token, run };
}
