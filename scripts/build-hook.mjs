// Builds dist/hook.cjs and dist/hook/. They need nothing but Node, so that `install` can copy them into the home.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const standalone = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: true,
  // jsonc-parser's main file hides its imports from bundlers.
  mainFields: ["module", "main"],
  logLevel: "warning",
};

/** Writes the bundle that the loader runs from a code cache, and returns its name. */
async function buildBundle() {
  const { outputFiles } = await build({
    ...standalone,
    entryPoints: ["scripts/telegram-approve.ts"],
    write: false,
    define: { "import.meta.dirname": "__dirname" },
    // The loader runs it as a bare script, which has no import().
    supported: { "dynamic-import": false },
    banner: { js: '(function (require, __dirname) {"use strict";' },
    footer: { js: "})" },
  });
  // The loader reads it as Latin-1, which is fastest. esbuild leaves other characters in regular expressions.
  const bundle = outputFiles[0].text.replace(/[\u0080-\uffff]/g, (unit) => {
    return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  const name = `bundle-${createHash("sha256").update(bundle).digest("hex").slice(0, 12)}`;
  writeFileSync(`dist/hook/${name}.js`, bundle);
  return name;
}

export async function buildHook() {
  mkdirSync("dist/hook", { recursive: true });
  copyFileSync("scripts/relay.sh", "dist/hook/relay.sh");
  await build({
    ...standalone,
    entryPoints: {
      hook: "scripts/hook-loader.ts",
      "hook/write-cache": "scripts/write-cache.ts",
      "hook/courier": "scripts/courier.ts",
      "hook/work": "scripts/work-process.ts",
      "hook/plugin-process": "scripts/plugin-process.ts",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    define: { BUNDLE: JSON.stringify(await buildBundle()) },
  });
  await build({
    ...standalone,
    format: "esm",
    entryPoints: ["src/agents/opencode/plugin.ts"],
    outfile: "dist/opencode-plugin.js",
    banner: { js: "// tapgate's plugin. `tapgate install --host opencode` writes it, and `uninstall` removes it." },
  });
  execFileSync(process.execPath, ["dist/hook/write-cache.cjs"], { stdio: "inherit" });
}
