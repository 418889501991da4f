// Builds dist/hook.cjs and dist/hook/. They need nothing but Node, so that `install` can copy them into the home.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** Stand-ins that load a module only when it is first needed. */
const LAZY = {
  "@lezer/python": `module.exports = { get parser() { return require(__dirname + "/hook/python.cjs").parser; } };`,
  "smol-toml": `export const parse = (text) => require(__dirname + "/hook/toml.cjs").parse(text);`,
  yaml: `export const parse = (text, options) => require(__dirname + "/hook/yaml.cjs").parse(text, options);`,
  "node:module": `export const createRequire = () => require;`,
  "node:os": `export const homedir = () => process.env.HOME || require("os").homedir();
    export const tmpdir = () => require("os").tmpdir();`,
};

/** The hook starts for every tool call, so it leaves out whatever an allowed command does not need. */
const quickStart = {
  name: "quick-start",
  setup(bundler) {
    bundler.onResolve({ filter: /^(@lezer\/python|smol-toml|yaml|node:module|node:os)$/ }, ({ path }) => ({
      path,
      namespace: "lazy",
    }));
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({ contents: LAZY[path] }));
    // Tables for jsonc-parser's formatter, which are filled at once and never read here.
    bundler.onResolve({ filter: /\/string-intern(\.js)?$/ }, ({ path, resolveDir }) => {
      return { path: join(resolveDir, path.replace(/(\.js)?$/, ".js")), sideEffects: false };
    });
    // The examples beside each program are for the tests.
    bundler.onLoad({ filter: /policy\/programs\// }, ({ path }) => {
      const examples = /\b(?:allows|relaxes|asks|denies): \[(?:\s*(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'),?)*\s*\],?/g;
      return { contents: readFileSync(path, "utf8").replace(examples, ""), loader: "ts" };
    });
  },
};

/** The gate reaches what scripts/shell-bundle.ts exports through the loader. Both are pure, so they share no state. */
const withoutShell = {
  name: "without-shell",
  setup(bundler) {
    bundler.onLoad({ filter: /src\/policy\/(engine\/judge|shell\/spans)\.ts$/ }, () => ({
      contents: "export const { judgeCommand, writtenCommands } = loadShellBundle();",
    }));
    // File tools use the mask too, so it loads the parser only once it has a command to read.
    bundler.onLoad({ filter: /src\/policy\/shell\/layout\.ts$/ }, () => ({
      contents: "export const layoutOf = (source) => loadShellBundle().layoutOf(source);",
    }));
  },
};

/** Writes a bundle that the loader runs from a code cache, and returns its name. */
async function buildCached(prefix, entry, plugins) {
  const { outputFiles } = await build({
    ...standalone,
    entryPoints: [entry],
    write: false,
    plugins,
    define: { "import.meta.dirname": "__dirname" },
    // The loader runs it as a bare script, which has no import().
    supported: { "dynamic-import": false },
    banner: { js: '(function (require, __dirname, loadShellBundle) {"use strict"; const module = {};' },
    footer: { js: "return module.exports; })" },
  });
  // The loader reads it as Latin-1, which is fastest. esbuild leaves other characters in regular expressions.
  const bundle = outputFiles[0].text.replace(/[\u0080-\uffff]/g, (unit) => {
    return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  const name = `${prefix}-${createHash("sha256").update(bundle).digest("hex").slice(0, 12)}`;
  writeFileSync(`dist/hook/${name}.js`, bundle);
  return name;
}

export async function buildHook() {
  mkdirSync("dist/hook", { recursive: true });
  const bundles = {
    gate: await buildCached("gate", "scripts/telegram-approve.ts", [quickStart, withoutShell]),
    shell: await buildCached("shell", "scripts/shell-bundle.ts", [quickStart]),
  };
  await build({
    ...standalone,
    entryPoints: {
      hook: "scripts/hook-loader.ts",
      "hook/warm": "scripts/warm-hook.ts",
      "hook/courier": "scripts/courier.ts",
      "hook/work": "scripts/work-process.ts",
      "hook/plugin-process": "scripts/plugin-process.ts",
      "hook/python": "@lezer/python",
      "hook/toml": "smol-toml",
      "hook/yaml": "yaml",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    define: { BUNDLES: JSON.stringify(bundles) },
  });
  await build({
    ...standalone,
    format: "esm",
    entryPoints: ["src/agents/opencode/plugin.ts"],
    outfile: "dist/opencode-plugin.js",
    banner: { js: "// tapgate's plugin. `tapgate install --host opencode` writes it, and `uninstall` removes it." },
  });
  execFileSync(process.execPath, ["dist/hook/warm.cjs"], { stdio: "inherit" });
}
