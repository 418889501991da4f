import { dirname } from "node:path";
import { parseEnv } from "node:util";
import { attempt } from "../../base/errors.ts";
import { readRegularFile } from "../../base/regular-file.ts";
import { filesBeneath } from "../paths/globs.ts";
import { isSecretName } from "../secrets/file-names.ts";
import type { Variable } from "../secrets/known-values.ts";
import { Mask } from "../secrets/mask.ts";
import { listFolder } from "./machine-facts.ts";
import { findCheckout, findProject } from "./project.ts";

const ENV_FILE = /^\.(?:env|envrc|flaskenv|dev\.vars)(?:$|[._-])|\.env$/;
const MAX_BYTES = 1024 * 1024;

interface Place {
  startDir: string;
  cwd: string;
}

/** A mask that knows the secrets in a project's `.env` files and in the environment. It reads them when first used. */
export function projectMask(place: Place | undefined, env: Record<string, string | undefined>): Mask {
  return new Mask((reach) => {
    const folders = new Set([...new Set(place ? [place.startDir, place.cwd] : [])].flatMap(foldersUpToRoot));
    const near = [...folders].flatMap((dir) => listFolder(dir).map(({ name }) => ({ name, path: `${dir}/${name}` })));
    const project = place && reach === "project" ? findProject(place.startDir) : undefined;
    const files = [...near, ...(project ? filesBeneath(project, { list: listFolder }, true) : [])];
    const paths = files.filter(({ name }) => ENV_FILE.test(name) && isSecretName(name)).map(({ path }) => path);
    return [...Object.entries(env), ...[...new Set(paths)].flatMap(variablesIn)];
  });
}

function foldersUpToRoot(dir: string): string[] {
  const root = findCheckout(dir) ?? dir;
  const folders = [dir];
  for (let folder = dir; folder !== root; folder = dirname(folder)) folders.push(dirname(folder));
  return folders;
}

/** A file that cannot be read costs only its values: names and shapes still count. */
function variablesIn(file: string): Variable[] {
  const read = () => new TextDecoder().decode(readRegularFile(file, MAX_BYTES));
  return Object.entries(attempt(() => parseEnv(`${read()}\n`)) ?? {});
}
