import * as z from "zod/mini";
import { type Config, loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { parseJsonText } from "../../base/config/json-file.ts";
import { UserError } from "../../base/errors.ts";
import { findProject } from "../../policy/facts/project.ts";
import { HookEvent } from "../plugins/events.ts";
import { fire } from "../plugins/fire.ts";
import { createHookRegistry } from "../plugins/registry.ts";
import { registerRewrites } from "./register.ts";

const payloadSchema = z.object({
  tool_input: z.record(z.string(), z.unknown()),
  tool_name: z._default(z.string(), ""),
  cwd: z.optional(z.string()),
});

/** Runs a tool's input, given as JSON, through the named rewrites alone. The config gives only their settings. */
export async function filterThroughRewrites(home: Home, rewrites: Config["rewrites"], json: string) {
  const { tool_input, tool_name, cwd = process.cwd() } = parseJsonText("Standard input", json, payloadSchema);
  const registry = createHookRegistry();
  const config = { ...loadConfig(home), rewrites };
  registerRewrites({ registry, config, project: findProject(cwd), cwd });

  const tool = { name: tool_name, parameters: tool_input };
  const { context, refusal, notes = "" } = await fire(registry, [HookEvent.PreCommand, HookEvent.PreWrite], { tool });
  if (refusal) throw new UserError(refusal.message);
  return { tool_input: context.tool?.parameters, modification_notes: notes };
}
