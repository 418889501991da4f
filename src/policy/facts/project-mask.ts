import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { attempt } from "../../base/errors.ts";
import { readRegularFile } from "../../base/regular-file.ts";
import { isSecretName } from "../secrets/file-names.ts";
import type { Variable } from "../secrets/known-values.ts";
import { Mask } from "../secrets/mask.ts";
import { findCheckout } from "./project.ts";

const ENV_FILE = /^\.(?:env|envrc|flaskenv|dev\.vars)(?:$|[._-])|\.env$/;
const MAX_BYTES = 1024 * 1024;

interface Place {
  startDir: string;
  cwd: string;
}

/** A mask that knows the secrets in a project's `.env` files and in the environment. It reads them when first used. */
export function projectMask(place: Place | undefined, env: Record<string, string | undefined>): Mask {
  return new Mask(() => {
    const folders = new Set(place ? [place.startDir, place.cwd].flatMap(foldersUpToRoot) : []);
    return [...Object.entries(env), ...[...folders].flatMap(variablesIn)];
  });
}

function foldersUpToRoot(dir: string): string[] {
  const root = findCheckout(dir) ?? dir;
  const folders = [dir];
  for (let folder = dir; folder !== root; folder = dirname(folder)) folders.push(dirname(folder));
  return folders;
}

/** A file that cannot be read costs only its values: names and shapes still count. */
function variablesIn(folder: string): Variable[] {
  const names = attempt(() => readdirSync(folder))?.filter((name) => ENV_FILE.test(name) && isSecretName(name)) ?? [];
  return names.flatMap((name) => {
    const read = () => new TextDecoder().decode(readRegularFile(join(folder, name), MAX_BYTES));
    return Object.entries(attempt(() => parseEnv(`${read()}\n`)) ?? {});
  });
}
