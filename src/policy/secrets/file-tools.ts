// The shell's rule for secrets, for an agent's own file tools.
import { basename, join, relative } from "node:path";
import { attempt } from "../../base/errors.ts";
import type { Facts } from "../facts/facts.ts";
import { secretsBeneath } from "../paths/access.ts";
import { couldMatch, hasWildcard, namesIn } from "../paths/globs.ts";
import { isWithin, type Place } from "../paths/places.ts";
import type { Capability } from "../verdict.ts";
import { brief } from "../wording.ts";
import { holdsCredential } from "./keys.ts";
import {
  holdsSystemSecrets,
  isInSecretFolder,
  isNamedForSecrets,
  isPrivate,
  isSecret,
  SOURCE_NAME,
} from "./secret-paths.ts";
import { isSettingsWithCredential } from "./settings-files.ts";

export interface FileUse {
  cwd: string;
  operation: "read" | "write";
  /** It also reads the content of what lies beneath the paths. */
  recursive?: boolean;
  /** The files that such a search is limited to. */
  globs?: string[];
  /** The regular expression whose matching lines such a search prints. */
  prints?: string;
  /** It reads names and no content. */
  lists?: boolean;
  /** It sends what it reads to another machine. */
  uploads?: boolean;
}

export interface ReachedSecret {
  reason: string;
  coveredBy: Capability[][];
}

/** `places` are all that one path of the call can lead to. */
export function secretsReached(places: Place[], use: FileUse, facts: Facts): ReachedSecret[] {
  const shown = (path: string) =>
    brief(isWithin(path, use.cwd) ? relative(use.cwd, path) || "." : path.replace(`${facts.userHome}/`, "~/"));
  const named = places.filter((place) => holdsSecrets(place, use, facts));
  const found = use.recursive ? places.flatMap((place) => secretsSearched(place, use, facts)) : [];
  const reached = new Map(
    [...named, ...found].map((place) => [place.glob ? place.path : facts.realPath(place.path), place]),
  );

  return [...reached].map(([file, { path, glob }]) => {
    const isOneFile = !glob && !use.lists && (!use.recursive || facts.kindOf(file) === "file");
    const reason = `${shown(path)} ${glob ? "could match" : "holds"} secrets${use.uploads ? ", and would be uploaded" : ""}.`;
    if (!isOneFile || use.uploads) return { reason, coveredBy: [] };
    const read = { id: `read-file ${file}`, label: `reading ${shown(file)} with file tools`, exact: true };
    const change = {
      id: `change-file ${file}`,
      label: `reading and changing ${shown(file)} with file tools`,
      exact: true,
    };
    return { reason, coveredBy: use.operation === "read" ? [[read], [change]] : [[change]] };
  });
}

function holdsSecrets(place: Place, { lists, recursive }: FileUse, facts: Facts): boolean {
  if (lists) return isInSecretFolder(place, facts);
  if (isSecret(place, facts) || isSettingsWithCredential(place.path, facts)) return true;
  if (recursive && holdsSystemSecrets(place)) return true;
  return isPrivate(place, facts) && holdsCredential(facts.readText(place.path) ?? "");
}

/** A glob aims at secrets, since it also selects files that git ignores. So can the folder. */
function secretsSearched(root: Place, { globs = [], prints }: FileUse, facts: Facts): Place[] {
  if (root.glob || !root.real) return [];
  const folder = basename(root.path);
  const isAimed = (folder.startsWith(".") || isNamedForSecrets(folder)) && facts.projectOf(root.path) !== root.path;
  const given = globs.filter((glob) => !glob.startsWith("!")).flatMap(namesIn);
  // A search of source files is too common to wait for a walk of the tree.
  const names =
    given.length === 0 && isAimed ? ["*"] : given.filter((name) => !(/^\*\.\w+$/.test(name) && SOURCE_NAME.test(name)));
  if (names.length === 0) return given.length === 0 && prints !== undefined ? secretsPrinted(root, prints, facts) : [];

  const opens = (file: string) => names.some((name) => /[{\\]/.test(name) || couldMatch(name, file, true));
  const files = secretsBeneath(root.path, facts, { hidden: true, followsLinks: false, opens });
  if (files.length > 0) return files.map((path) => ({ path, real: true }));
  // The walk leaves out some folders, so a glob that spells a secret's name counts even so.
  return names
    .filter((name) => !/^\*+(\.\*)?$/.test(name))
    .map((name) => ({ path: join(root.path, name), real: true, glob: true, hidden: true }))
    .filter((place) => isSecret({ ...place, glob: hasWildcard(place.path) }, facts));
}

/** An ordinary search skips what git ignores, and prints only from the files that match. */
function secretsPrinted(root: Place, pattern: string, facts: Facts): Place[] {
  // These flags err towards a match, and so does a pattern that JavaScript cannot read.
  const expression = attempt(() => new RegExp(pattern, "imsu"));
  const matches = (text?: string) => text === undefined || (expression?.test(text) ?? true);
  return secretsBeneath(root.path, facts, { hidden: true, followsLinks: false, opens: () => true })
    .filter((path) => !path.includes("/.git/") && matches(facts.readText(path)) && !facts.git.ignores(path))
    .map((path) => ({ path, real: true }));
}
