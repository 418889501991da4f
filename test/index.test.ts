import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "./support/fixtures.ts";
import { built } from "./support/sandbox.ts";

/** A project that has the built package installed. */
function consumer() {
  const box = sandbox();
  const installed = join(box.project, "node_modules", "tapgate");
  cpSync(built(""), join(installed, "dist"), { recursive: true });
  cpSync(built("../package.json"), join(installed, "package.json"));
  symlinkSync(built("../node_modules"), join(installed, "node_modules"));
  symlinkSync(built("../node_modules/@types"), join(box.project, "node_modules", "@types"));
  const node = (...args) => box.start(process.execPath, args).finished;
  const run = (source) => node("--input-type=module", "--eval", source);
  return { box, node, run };
}

test("exports the engine and classify, and loads no SQLite", async () => {
  const { stdout } = await consumer().run(`
    const names = Object.keys(await import("tapgate"));
    const { cache } = (await import("node:module")).createRequire(process.cwd() + "/");
    console.log(JSON.stringify([names, Object.keys(cache).filter((path) => /sqlite|keyv|grammy/.test(path))]));`);
  expect(JSON.parse(stdout)).toEqual([
    ["HookEvent", "HookPriority", "classify", "createEventBus", "createHookExecutor", "createHookRegistry"],
    [],
  ]);
});

test("the example in the docs runs", async () => {
  const docs = readFileSync(new URL("../docs/plugins.md", import.meta.url), "utf8");
  const [, example] = /## Library\n+```js\n(.*?)```/s.exec(docs);
  expect(await consumer().run(example)).toEqual({ code: 0, stdout: "PreCommand 1\ntrue\n", stderr: "" });
});

test("its types accept a plugin and refuse misuse", async () => {
  const { box, node } = consumer();
  box.write(join(box.project, "tsconfig.json"), {
    compilerOptions: { module: "nodenext", strict: true, noEmit: true, types: ["node"] },
    files: ["plugin.mts"],
  });
  box.write(
    join(box.project, "plugin.mts"),
    `import { classify, createEventBus, createHookExecutor, createHookRegistry } from "tapgate";
    import { type Decision, HookEvent, HookPriority, type Plugin } from "tapgate";
    import { EventStore } from "tapgate/event-store";

    export default {
      name: "typed",
      version: "1.0.0",
      initialize({ hookRegistry }) {
        hookRegistry.register(HookEvent.PreCommand, ({ session }) => ({ success: true, message: session.id }), HookPriority.Low);
        // @ts-expect-error
        hookRegistry.register("PreComand", () => ({ success: true }));
        // @ts-expect-error
        hookRegistry.register("PreCommand", () => ({ abort: true }));
      },
    } satisfies Plugin;

    const bus = createEventBus().on("hooks:error", ({ error }) => error.message);
    export const failed: number = (await createHookExecutor(createHookRegistry(), bus).execute("Startup")).hooksFailed;
    export const decision: Decision = classify("ls", { profile: "readonly" }).decision;
    // @ts-expect-error
    classify("ls", { profile: "lax" });
    // @ts-expect-error
    EventStore.prototype.forget();`,
  );
  expect(await node(built("../node_modules/typescript/bin/tsc"))).toEqual({ code: 0, stdout: "", stderr: "" });
});
