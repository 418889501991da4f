import { expect, onTestFinished, test, vi } from "vitest";
import { tapgate } from "../../src/agents/opencode/plugin.ts";

test("a call is blocked while OpenCode cannot describe its session, and the next call tries again", async () => {
  const get = vi
    .fn()
    .mockRejectedValueOnce(new Error("busy"))
    .mockResolvedValueOnce({})
    .mockResolvedValue({ data: {} });
  const plugin = await tapgate({ client: { session: { get } }, directory: "/home/dev/project" });
  onTestFinished(plugin.dispose);
  const call = () => plugin["tool.execute.before"]({ sessionID: "s", callID: "c", tool: "bash" }, { args: {} });

  await expect(call()).rejects.toThrow("busy");
  await expect(call()).rejects.toThrow("did not describe the session");
  // It now gets as far as the hook, which has no entries here.
  await expect(call()).rejects.toThrow("tapgate.json is missing");
});
