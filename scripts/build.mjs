import { chmodSync, existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

const entryPoints = { cli: "src/cli/main.ts", index: "src/index.ts", "event-store": "src/audit/event-store.ts" };
await build({
  ...common,
  entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, path]) => existsSync(path))),
  // Chunks lie directly in dist/, so every module finds the built files beside itself.
  outdir: "dist",
  format: "esm",
  splitting: true,
  packages: "external",
  loader: { ".html": "text", ".css": "text" },
});
chmodSync("dist/cli.js", 0o755);

await build({
  ...common,
  entryPoints: ["main.ts", "keeper.ts", "style.css", "index.html", "icon.svg"].map(
    (name) => `src/channels/web/page/${name}`,
  ),
  outdir: "dist/dashboard",
  platform: "browser",
  target: "es2022",
  format: "esm",
  loader: { ".html": "copy", ".svg": "copy" },
});
