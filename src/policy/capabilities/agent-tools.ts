import { dirname } from "node:path";
import { unescape as unescaped } from "node:querystring";
import type { Facts } from "../facts/facts.ts";
import { judgeAccess } from "../paths/access.ts";
import { hasWildcard } from "../paths/globs.ts";
import { coversHome, isWithin, locate } from "../paths/places.ts";
import { isSecretName } from "../secrets/file-names.ts";
import type { Capability } from "../verdict.ts";
import { capabilityToReach } from "./addresses.ts";

const MAX_PATH_LENGTH = 4096;

// What covers a call of an agent's own tools, in the form of a finding's `coveredBy`.

export function coverageOfFetch(url: string): Capability[][] {
  const reached = capabilityToReach(url);
  return reached ? [[{ id: reached.id, label: reached.label }]] : [];
}

/** Unless an argument is the path of a secret, or of something that only the owner may change. */
export function coverageOfMcpTool(name: string, input: object, cwd: string, facts: Facts): Capability[][] {
  const paths = textsIn(input).filter((text) => (/[./]/.test(text) || isSecretName(text)) && !/^https?:|\n/.test(text));
  const isGuarded = (text: string) => {
    const value = text.startsWith("file:") ? unescaped(text.replace(/^file:(\/\/(localhost)?)?/, "")) : text;
    // `.env*` is judged as `.env`.
    return judgeAccess({ value: value.replace(/\*+$/, "") }, "mention", cwd, facts).length > 0;
  };
  return paths.some(isGuarded) ? [] : [[{ id: `tool ${name}`, label: `the tool ${name}` }]];
}

/** Keys count too, since a tool may take files by their names. A command gives each of its words. */
function textsIn(value: unknown, key = ""): string[] {
  if (typeof value !== "string") {
    const entries = value instanceof Object ? Object.entries(value) : [];
    return entries.flatMap(([name, each]) => [...(/[./]/.test(name) ? textsIn(name) : []), ...textsIn(each, name)]);
  }
  const texts = /^(command|cmd)$/.test(key) ? value.split(/[\s"';|&<>()]+/) : [value];
  return texts.filter(({ length }) => length <= MAX_PATH_LENGTH);
}

/** The folder that is read, and each one above it short of the home folder. None covers a secret or a login. */
export function coverageOfRead(
  { paths, cwd, recursive }: { paths: string[]; cwd: string; recursive?: boolean },
  facts: Facts,
): Capability[][] {
  const folders = paths.map((value) => {
    const word = { value, glob: hasWildcard(value) };
    const [place] = locate(word, cwd, facts) ?? [];
    if (!place || judgeAccess(word, recursive ? "read-tree" : "read", cwd, facts).length > 0) return "/";
    const fixed = place.glob ? place.path.replace(/\/[^/]*[*?[{].*/s, "") : place.path;
    return place.glob || facts.kindOf(fixed) === "folder" ? fixed : dirname(fixed);
  });

  const coverage: Capability[][] = [];
  for (let path = folders[0] || "/"; !coversHome({ path, real: true }, facts); path = dirname(path)) {
    if (!folders.every((folder) => isWithin(folder, path))) continue;
    const shown = isWithin(path, facts.userHome) ? `~${path.slice(facts.userHome.length)}` : path;
    coverage.push([{ id: `read-folder ${path}`, label: `reading ${shown}` }]);
  }
  return coverage;
}
