import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildHook } from "./build-hook.mjs";
import { buildSchema } from "./build-schema.mjs";

const common = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });

await build({
  ...common,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", "event-store": "src/store/record/event-store.ts" },
  // Chunks lie directly in dist/, so every module finds the built files beside itself.
  outdir: "dist",
  format: "esm",
  splitting: true,
  // @keyv/sqlite is built in. As a dependency it would bring sqlite3 5, since our overrides count only in a clone.
  external: Object.keys({ ...dependencies, ...peerDependencies }),
});
chmodSync("dist/cli.js", 0o755);

await build({
  ...common,
  entryPoints: ["main.tsx", "keeper.ts", "style.css", "index.html", "icon.svg"].map(
    (name) => `src/channels/web/page/${name}`,
  ),
  outdir: "dist/dashboard",
  platform: "browser",
  target: "es2022",
  format: "esm",
  minify: true,
  external: ["icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
});

await buildHook();
await buildSchema();

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
