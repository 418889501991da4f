import { basename } from "node:path";
import type { Facts } from "../facts/facts.ts";
import { isListed } from "../wording.ts";
import { segmentsOf } from "./places.ts";

/** Folders that only tools fill. */
const TOOL_FOLDERS = `node_modules bower_components .venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox
  .eggs .hypothesis htmlcov dist .next .nuxt .output .svelte-kit .astro .angular .docusaurus .turbo .parcel-cache .vite
  .nyc_output storybook-static playwright-report test-results _build .build _site .gradle .dart_tool DerivedData
  CMakeFiles .zig-cache zig-cache zig-out .stack-work dist-newstyle`.split(/\s+/);
/** Nearly always output, but also names that people give to source folders. */
const USUAL_FOLDERS = "build target obj coverage";
/** Output in some projects and source in others, so git must ignore them. */
const POSSIBLE_FOLDERS =
  `out output lib bin es esm cjs umd types typings gen generated site public release reports cover
  artifacts vendor deps Pods venv tmp .tmp temp cache .cache`.split(/\s+/);
const OUTPUT_EXTENSION = /\.(o|pyc|class|tsbuildinfo|egg-info|lcov|gcda|gcno|profraw|coverprofile|[cm]?js\.map)$/;
const REPORT_NAME = /^(\.coverage|\.eslintcache|lcov\.info|(c|cover)\.out|(coverage|junit)\.(out|xml|html|json|txt))$/;
const LOG_NAME = /\.log(\.\d+)?$|^nohup\.out$/;

/** A path in the project that a build or an install makes again: output, caches, reports and dependencies. */
export function isBuildOutput(path: string, facts: Facts): boolean {
  const project = facts.projectOf(path);
  if (project === undefined) return false;
  let reached = project;
  for (const name of segmentsOf(path.slice(project.length))) {
    reached += `/${name}`;
    if (isToolsOwn(name)) return true;
    if (mayBeOutput(name) && gitConfirmsOutput(reached, project, facts)) return true;
  }
  return facts.isCompiled(path);
}

/** For a path whose place is not known, as in `$ROOT/dist`. */
export function isNamedAsOutput(name: string): boolean {
  return isToolsOwn(name) || isListed(name, USUAL_FOLDERS);
}

/** For a folder with nothing in it to lose, where the name need only be plausible. */
export function mayBeOutput(name: string): boolean {
  return isNamedAsOutput(name) || POSSIBLE_FOLDERS.includes(name);
}

export function isLog(path: string): boolean {
  return LOG_NAME.test(basename(path));
}

/** A name that only tools give, wherever it stands. */
export function isToolsOwn(name: string): boolean {
  return TOOL_FOLDERS.includes(name) || OUTPUT_EXTENSION.test(name) || REPORT_NAME.test(name);
}

/** Each answer starts git, and one command can name hundreds of files in a folder. */
const answers = new WeakMap<Facts, Map<string, boolean>>();

/** Git ignores the folder, or it has a usual name, lies at the top of the project and holds nothing tracked. */
function gitConfirmsOutput(folder: string, project: string, facts: Facts): boolean {
  const known = answers.get(facts) ?? new Map<string, boolean>();
  const isUsual = isListed(folder.slice(project.length + 1), USUAL_FOLDERS);
  const answer = known.get(folder) ?? (facts.git.ignores(folder) || (isUsual && !facts.git.tracked(folder)?.length));
  answers.set(facts, known.set(folder, answer));
  return answer;
}
