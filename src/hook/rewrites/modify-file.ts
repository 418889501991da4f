import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import type { Rewrite } from "./rewrite.ts";

const DEFAULT_FOLDERS = { tests: "tests", source: "src", docs: "docs/working" };

/** Tools and people look for these in the root. A file that matches none of `KINDS` stays there too. */
const BELONGS_IN_ROOT = [
  /^\./,
  /[.-](?:config|conf|setup|workspace|preset)\.|\.d\.[cm]?ts$|^(?:gulp|grunt|jake|danger|knex|plop|nox|fab|conan|locust)file\./i,
  /^(?:readme|change(?:log|s)|history|news|licen[cs]e|copying|notice|authors|contribut(?:ing|ors)|maintainers)\b.*\.(?:mdx?|rst|adoc)$/i,
  /^(?:code[-_]of[-_]conduct|security|support|governance|roadmap|agents?|claude|gemini|skill)(?:\.\w+)?\.md$/i,
  /^(?:setup|conftest|manage|tasks|wsgi|asgi|__init__|__main__)\.py$|^build\.rs$|^package\.swift$/i,
  /^(?:middleware|proxy|instrumentation|config|gatsby-\w+|knip)\.[cm]?[jt]sx?$/,
];

const CODE = "[cm]?[jt]sx?|py|rb|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|vue|svelte";
/** The first that matches counts. */
const KINDS = [
  ["scratch", /^(?:te?mp|scratch)[-_.\d]|\.(?:te?mp|log|bak|out)$|^(?:tests?|debug)(?:[-_.\d].*)?\.txt$/i],
  ["tests", new RegExp(`(?:^tests?(?:[-_.\\d].*)?|[-_.](?:test|spec))\\.(?:${CODE})$`, "i")],
  ["source", new RegExp(`\\.(?:${CODE})$`, "i")],
  ["docs", /\.(?:mdx?|rst|adoc)$/i],
] as const;

const FORMATTERS: [extension: RegExp, formatter: string][] = [
  [/^\.(?:[cm]?[jt]sx?|vue|svelte|mdx?)$/, "prettier --write"],
  [/^\.py$/, "ruff format"],
  [/^\.rs$/, "rustfmt"],
  [/^\.rb$/, "rubocop -a"],
  [/^\.(?:c|cc|cpp|h|hpp|java|cs)$/, "clang-format -i"],
];

export const modifyFile: Rewrite = (path, { cwd, project, tempFolder, folders, exists }) => {
  const unchanged = { text: path, notes: [] };
  const name = basename(path);
  const absolute = resolve(cwd, path);
  if (dirname(absolute) !== project || BELONGS_IN_ROOT.some((pattern) => pattern.test(name))) return unchanged;

  const kind = KINDS.find(([, pattern]) => pattern.test(name))?.[0];
  if (!kind || exists(absolute)) return unchanged;
  const folder = kind === "scratch" ? tempFolder : (folders?.[kind] ?? DEFAULT_FOLDERS[kind]);
  const target = resolve(project, folder, name);
  // The agent means to create a file, so it must not overwrite one.
  if (target === absolute || exists(target)) return unchanged;

  const text = cwd === project && !isAbsolute(path) ? join(folder, name) : target;
  const formatter = FORMATTERS.find(([extension]) => extension.test(extname(name)))?.[1];
  const moved = `${name} goes to ${text} instead of the project's root. Use that path from now on.`;
  return {
    text,
    notes: formatter ? [moved, `Format it with the project's formatter, such as \`${formatter}\`.`] : [moved],
  };
};
