import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { built, type Sandbox } from "../../support/sandbox.ts";

/** The official client, connected to `tapgate mcp` in a sandbox until the test ends. */
export async function connectMcp({ env, project }: Sandbox) {
  const client = new Client({ name: "test", version: "1.0.0" });
  const args = [built("cli.js"), "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: project }));
  onTestFinished(() => client.close());

  async function call(name: string, input = {}, options = {}) {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    return isError ? { error: content[0].text } : structuredContent;
  }
  return { client, call };
}
