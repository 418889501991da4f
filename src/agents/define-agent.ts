import type { Agent, AgentEvent, AgentSettings, InstallableAgent, Subscription } from "./agent.ts";
import { type Dialect, eventReader } from "./payload.ts";
import { type ToolTable, toolReader } from "./tools.ts";

type ByEventType<Value> = Partial<Record<AgentEvent["type"], Value>>;

/** Every other event only records. */
const ROLES: ByEventType<Subscription["role"]> = {
  "before-tool": "waits",
  prompt: "relays",
  form: "relays",
  "settings-change": "decides",
};

interface Definition extends Omit<Agent, "readEvent" | "readTool"> {
  /** The shell tool comes first. */
  tools: ToolTable;
  /** The events to subscribe to, by the agent's names for them. The one before a tool call comes first. */
  events: Dialect["events"];
  /** Where the agent's matchers differ from the usual ones. Undefined means that the entry has none. */
  matchers?: ByEventType<string | undefined>;
  payload: Omit<Dialect, "agent" | "events" | "readTool">;
  settings: Omit<AgentSettings, "subscriptions" | "shellTool">;
}

/** Derives how to read an agent's payloads, and what to subscribe to, from its tables of tools and events. */
export function defineAgent({ tools, events, matchers, payload, settings, ...agent }: Definition): InstallableAgent {
  const names = Object.keys(tools);
  const matcherOf: Definition["matchers"] = {
    // A stop must also halt the tools that the gate has no opinion on.
    "before-tool": [...names, ".*"].join("|"),
    "after-tool": names.join("|"),
    ...matchers,
  };
  const subscriptions = Object.entries(events).map(([event, type]): Subscription => {
    return { event, matcher: matcherOf[type], role: ROLES[type] ?? "records" };
  }) as AgentSettings["subscriptions"];
  const readTool = toolReader(tools);
  return {
    ...agent,
    readTool,
    readEvent: eventReader({ ...payload, agent: agent.name, events, readTool }),
    settings: { ...settings, subscriptions, shellTool: names[0] ?? "" },
  };
}
