// Runs one plugin for the hook, in a process of its own.
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { messageOf } from "../src/base/errors.ts";
import { jsonLine } from "../src/base/json-line.ts";
import { HookEvent } from "../src/hook/plugins/events.ts";
import { LIFELINE_FD, MESSAGES_FD, type PluginCall } from "../src/hook/plugins/plugin-messages.ts";
import type { Plugin } from "../src/hook/plugins/registry.ts";
import { createHookRegistry, type HookRegistry } from "../src/hook/plugins/registry.ts";

// On a thread of its own, so that it also ends a plugin that is stuck in a loop, with all that the plugin started.
new Worker(
  `new (require("node:net").Socket)({ fd: ${LIFELINE_FD} })
    .on("error", () => {})
    .on("close", () => process.kill(-process.pid, "SIGKILL"))
    .resume();`,
  { eval: true },
);

const messages = new Socket({ fd: MESSAGES_FD }).on("error", () => {});
const registry = createHookRegistry();
const ownHooks = () => Object.values(HookEvent).flatMap((event) => registry.getHooks(event));
let plugin: Plugin;

const hookRegistry: HookRegistry = {
  ...registry,
  register: (event, handler, priority, options) =>
    registry.register(event, handler, priority, { ...options, name: options?.name ?? (handler?.name || plugin.name) }),
  unregisterAll(source) {
    for (const hook of ownHooks()) if (source === undefined || hook.source === source) registry.unregister(hook.id);
  },
};

async function perform(call: PluginCall): Promise<unknown> {
  switch (call.do) {
    case "import":
      plugin = (await import(pathToFileURL(call.path).href)).default;
      if (typeof plugin?.name === "string" && plugin.name && typeof plugin.initialize === "function")
        return plugin.name;
      throw new Error("it must `export default { name, version, initialize }`");
    case "run": {
      const hook = ownHooks().find(({ id }) => id === call.hook);
      return hook ? hook.handler(call.context) : { success: true };
    }
    case "initialize":
      return void (await plugin.initialize({ hookRegistry }));
    case "shutdown":
      return void (await plugin.shutdown?.());
  }
}

function reply(outcome: { call?: number; value?: unknown; error?: string }): void {
  // JSON has no Infinity.
  const hooks = ownHooks().map((hook) => ({ ...hook, timeoutMs: Math.min(hook.timeoutMs, Number.MAX_SAFE_INTEGER) }));
  messages.write(jsonLine({ ...outcome, hooks }));
}

process.on("uncaughtException", (error) => reply({ error: messageOf(error) }));

createInterface({ input: messages }).on("line", async (line) => {
  const { call, ...request } = JSON.parse(line);
  try {
    reply({ call, value: await perform(request) });
  } catch (error) {
    reply({ call, error: messageOf(error) });
  }
});
