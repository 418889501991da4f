import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Command } from "commander";
import { homeOf } from "../command.ts";
import { createMcpServer } from "../mcp/server.ts";

export const command: Command = new Command("mcp")
  .description("serve tapgate's tools to an agent over MCP, on standard input and output")
  .action(async () => {
    const server = createMcpServer(homeOf(command));
    await server.connect(new StdioServerTransport());
    // Closing withdraws the requests that still wait for the owner.
    process.stdin.on("end", () => server.close());
  });
