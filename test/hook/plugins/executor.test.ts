import { expect, test } from "vitest";
import { createEventBus, createHookExecutor, createHookRegistry, HookEvent, HookPriority } from "../../../src/index.ts";

const { PreCommand } = HookEvent;
const pass = () => ({ success: true });
const call = {
  tool: { name: "Bash", parameters: { command: "ll", timeout: 5 } },
  command: { command: "ll", cwd: "/" },
};

function engine() {
  const registry = createHookRegistry();
  const bus = createEventBus();
  const add = (name, handler = pass, options = {}) =>
    registry.register(PreCommand, handler, options.priority, { name, ...options });
  return {
    registry,
    bus,
    add,
    run: (context = call) => createHookExecutor(registry, bus).execute(PreCommand, context),
  };
}

test("hooks run by priority, then in the order they came, and closing ones last", async () => {
  const { add, run } = engine();
  add("closing", pass, { priority: "critical", closing: true });
  for (const priority of Object.values(HookPriority).reverse()) add(priority, pass, { priority });
  add("second normal");
  const names = (await run()).runs.map(({ name }) => name);
  expect(names).toEqual(["critical", "high", "normal", "second normal", "low", "lowest", "closing"]);
});

test("an abort stops later hooks and always has a message", async () => {
  const { add, run } = engine();
  add("guard", () => ({ success: false, abort: true, message: "" }));
  add("later");
  expect(await run()).toMatchObject({ aborted: true, message: "Blocked by guard.", hooksExecuted: 1, hooksFailed: 0 });
});

test("later hooks see earlier rewrites, asks and metadata, and the caller's context is untouched", async () => {
  const { add, run } = engine();
  const data = { metadata: { a: 1 } };
  add("first", () => ({ success: true, ask: true, message: "why", updatedInput: { command: "ls" }, data }));
  add("second", ({ metadata, command }) => ({
    success: true,
    data: { metadata: { b: metadata.a + command.command } },
  }));
  expect((await run()).finalContext).toMatchObject({
    tool: { parameters: { command: "ls", timeout: 5 } },
    asks: [{ hook: "first", message: "why" }],
    metadata: { a: 1, b: "1ls" },
  });
  expect(call.command.command).toBe("ll");
});

test("a context always has its session and metadata", async () => {
  const { finalContext } = await engine().run({ session: undefined, metadata: undefined });
  expect(finalContext).toMatchObject({ event: "PreCommand", session: { id: "unknown" }, metadata: {} });
});

const failures = {
  throws: () => JSON.parse("{"),
  rejects: () => Promise.reject("no"),
  hangs: () => new Promise(() => {}),
  "returns nothing": () => {},
  "reports no success": () => ({ success: false, updatedInput: { command: "half done" } }),
};

test.each(Object.keys(failures))("a hook that %s aborts, unless it may fail", async (kind) => {
  const strict = engine();
  strict.add("shaky", failures[kind], { timeoutMs: 10 });
  expect(await strict.run()).toMatchObject({
    aborted: true,
    hooksFailed: 1,
    message: expect.stringContaining("shaky"),
  });

  const lenient = engine();
  lenient.add("shaky", failures[kind], { timeoutMs: 10, continueOnError: true });
  lenient.add("later");
  expect(await lenient.run()).toMatchObject({ aborted: false, hooksExecuted: 2, hooksFailed: 1, finalContext: call });
});

test("the bus and the statistics report each run", async () => {
  const { add, run, bus, registry } = engine();
  const heard = [];
  for (const name of ["hooks:pre-execute", "hooks:error", "hooks:post-execute"])
    bus.on(name, (news) => heard.push(news));
  add("shaky", failures.rejects);
  await run();
  expect(heard).toMatchObject([{ hookCount: 1 }, { hook: "shaky", error: { message: "no" } }, { aborted: true }]);
  await run();
  expect(registry.getStats()).toMatchObject([{ name: "shaky", event: "PreCommand", executions: 2, failures: 2 }]);
});

test("clearing one source leaves the others", () => {
  const { add, registry } = engine();
  add("configured", pass, { source: "config" });
  add("plugged", pass, { source: "plugin:a" });
  add("plain");
  registry.unregisterAll("config");
  registry.unregisterAll();
  expect(registry.getStats().map(({ name }) => name)).toEqual(["plugged"]);
});

test("a hook that could never run is refused", () => {
  const { registry } = engine();
  expect(() => registry.register("PreComand", pass)).toThrow(/Unknown hook event "PreComand"/);
  expect(() => registry.register(PreCommand, pass, "urgent")).toThrow(/Unknown hook priority/);
  expect(() => registry.register(PreCommand, undefined)).toThrow(/must be a function/);
});
