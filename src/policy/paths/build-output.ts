import { basename, dirname } from "node:path";
import type { Removal } from "../effects.ts";
import type { Facts } from "../facts/facts.ts";
import { isSecretName } from "../secrets/file-names.ts";
import { isListed } from "../wording.ts";
import { type FoundFile, filesBeneath } from "./globs.ts";
import { isInCheckout, segmentsOf } from "./places.ts";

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
const DATA = /\.(db|sqlite3?|duckdb|rdb|mdb)$|\/(uploads|backups)(\/|$)/i;
/** Builds use these names, but so do people for what they have worked out or written. */
const RESULT_FOLDERS = "out output reports artifacts";
/** A borrowed .gitignore often hides such a folder of source. */
const SOURCE_FOLDERS = "lib bin public site";
const DOCUMENT = /\.(csv|tsv|xlsx?|docx?|pptx?|od[tsp]|psd|ipynb|parquet|jsonl|np[yz]|pkl|h5|pth?|ckpt|safetensors)$/i;
/** People and programs keep things there that no build makes again. */
export const SCRATCH_FOLDER = /^\.?te?mp$/;
export const MAX_REMOVED = 40;
const MAX_OPENED = 50;
const COMPILED_CODE = /\.([cm]?[jt]s|map|class|pyc|html)$/;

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

/** Build output that holds no data or key of the owner's, and no change to a tracked file. */
export function isDisposable(path: string, facts: Facts): boolean {
  const project = facts.projectOf(path) ?? "";
  const [top = ""] = segmentsOf(path.slice(project.length));
  if (!isBuildOutput(path, facts) || isData(path, project) || SCRATCH_FOLDER.test(top)) return false;
  return dataInOutput(path, facts).length === 0 && (holdsNothingTracked(path, facts) || facts.git.canRestore([path]));
}

/** Each path may cost a few runs of git, so only the first are looked at. */
export function withoutOutput(removal: Removal, facts: Facts): Removal {
  return { ...removal, paths: removal.paths.filter((path, at) => at >= MAX_REMOVED || !isDisposable(path, facts)) };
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

/** A database, an upload, a key or a result, which no build makes again. Only the part of the path below `top` counts. */
export function isData(path: string, top: string): boolean {
  const below = path.slice(top.length);
  const isResult = DOCUMENT.test(below) && segmentsOf(below).some((name) => isListed(name, `build ${RESULT_FOLDERS}`));
  return isResult || DATA.test(below) || isSecretName(path);
}

/** It has a name that people use too, and files of which none looks built. */
export function holdsNothingBuilt(folder: string, disk: Pick<Facts, "list" | "isCompiled">): boolean {
  const files = isListed(basename(folder), `${RESULT_FOLDERS} ${SOURCE_FOLDERS}`)
    ? filesBeneath(folder, disk, true)
    : [];
  const isBuilt = ({ name, path }: FoundFile, at: number) =>
    COMPILED_CODE.test(name) || isToolsOwn(name) || (at < MAX_OPENED && disk.isCompiled(path));
  return files.length > 0 && !files.some(isBuilt);
}

/** Tools keep their caches in databases, but a folder such as `out` may hold the application's. */
export function mayHoldData(folder: string): boolean {
  return !/^\.|^node_modules$/.test(basename(folder));
}

/** The data that lies in a folder of build output. Compiled code mirrors its source, where `uploads` may be a module. */
export function dataInOutput(folder: string, disk: Pick<Facts, "list">): string[] {
  const files = mayHoldData(folder) ? filesBeneath(folder, disk, true).map(({ path }) => path) : [];
  return files.filter((path) => !COMPILED_CODE.test(path) && isData(path, dirname(folder)));
}

/** Each answer starts git, and one command can name hundreds of files in a folder. */
const answers = new WeakMap<Facts, Map<string, boolean>>();

/** Git ignores the folder, or it has a usual name, lies at the top of the project and holds nothing tracked. */
function gitConfirmsOutput(folder: string, project: string, facts: Facts): boolean {
  const known = answers.get(facts) ?? new Map<string, boolean>();
  const isUsual = isListed(folder.slice(project.length + 1), USUAL_FOLDERS);
  const isIgnored = () => facts.git.ignores(folder) && !holdsNothingBuilt(folder, facts);
  const answer = known.get(folder) ?? (isIgnored() || (isUsual && holdsNothingTracked(folder, facts)));
  answers.set(facts, known.set(folder, answer));
  return answer;
}

/** Where git fails, anything may be tracked. */
export function holdsNothingTracked(path: string, facts: Facts): boolean {
  return !facts.exists(path) || !isInCheckout(path, facts) || facts.git.tracked(path)?.length === 0;
}
