import { resolve } from "node:path";
import type { Facts } from "../facts/facts.ts";
import { isUnknown, NUMBER, UNKNOWN, type Value } from "../shell/value.ts";
import { folded, holdsDataVolume, isByInode, withoutAliases, withPlainLetters } from "./apple.ts";
import { couldMatch, expandGlob, hasWildcard } from "./globs.ts";

const MAX_PATH_LENGTH = 4096;

/** An absolute path, or a pattern for paths. */
export interface Place {
  path: string;
  /** Its links are resolved, so this is where the bytes are. */
  real: boolean;
  glob?: boolean;
  hidden?: boolean;
}

/** Every path that a word could lead to: as spelled, through links, and by its wildcards. Undefined if not known. */
export function locate(word: Value, cwd: string, facts: Facts): Place[] | undefined {
  // Many programs expand a tilde that the shell left alone.
  const text = word.value.replace(/^~(?=\/|$)/, () => facts.userHome);
  if (isUnknown(word) || text.length > MAX_PATH_LENGTH || (cwd === UNKNOWN && !text.startsWith("/"))) return undefined;

  // Several stand-ins, one a line, are not one path.
  if (word.standIn && text.includes("\n")) return undefined;

  const joined = text.startsWith("/") ? text : `${cwd}/${text}`;
  const glob = (word.glob === true && hasWildcard(text)) || joined.includes(NUMBER);
  if (!glob) return placesOf(joined, facts);

  const climbs = text
    .split("/")
    .slice(0, -1)
    .some((segment) => hasWildcard(segment) && couldMatch(segment, ".."));
  const matches =
    climbs || (text.includes("**") && text.lastIndexOf("/..") > text.indexOf("**"))
      ? undefined
      : expandGlob(joined, word.hidden === true, facts);
  const patterns = placesOf(joined, facts)?.map((place) => ({ ...place, glob, hidden: word.hidden }));
  return matches && patterns && [...patterns, ...matches.flatMap((path) => placesOf(path, facts) ?? [])];
}

/** Where a path leads, then the other names that it goes by. */
function placesOf(path: string, facts: Facts): Place[] | undefined {
  const spelled = resolve(path);
  // These would lead to the hook's own streams and folder, not the command's.
  const isPerProcess = /^\/(dev\/(std|fd\/)|proc\/)/.test(spelled) && !path.includes("..");
  const real = withoutAliases(isPerProcess ? spelled : facts.realPath(path));
  if (isByInode(withPlainLetters(real))) return undefined;

  const places = [{ path: real, real: true }];
  if (spelled !== real) places.push({ path: spelled, real: false });
  if (withPlainLetters(real) === real) return places;
  const root = facts.projectOf(real) ?? (isWithin(real, facts.userHome) ? facts.userHome : "");
  return [...places, { path: withoutAliases(root + withPlainLetters(real.slice(root.length))), real: true }];
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

/** Whether a segment of a place could be a name. Case is ignored, as some file systems ignore it. */
export function couldBe(place: Place, segment: string, name: string): boolean {
  return place.glob ? couldMatch(segment, name, place.hidden) : folded(segment) === folded(name);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** `within` also covers the folder itself. `above` is a folder that holds it. */
export function relationTo(place: Place, folder: string): "within" | "above" | undefined {
  const mine = segmentsOf(place.path);
  for (const [at, name] of segmentsOf(folder).entries()) {
    const segment = mine[at];
    if (segment === undefined || (place.glob && segment === "**")) return "above";
    if (!couldBe(place, segment, name)) return undefined;
  }
  return "within";
}

/** The user's home folder itself, or a folder that holds it. */
export function coversHome(place: Place, facts: Facts): boolean {
  if (holdsDataVolume(place.path)) return true;
  const relation = relationTo(place, facts.userHome);
  const below = segmentsOf(place.path).slice(segmentsOf(facts.userHome).length);
  // `~/*` leaves out nothing that matters.
  return relation === "above" || (relation === "within" && below.every((name) => place.glob && /^\.?\*+$/.test(name)));
}

/** A home folder under /tmp is still a home folder. */
export function isInTemp(path: string, facts: Facts): boolean {
  const overlapsHome = isWithin(path, facts.userHome) || isWithin(facts.userHome, path);
  return !overlapsHome && facts.tempFolders.some((folder) => isWithin(path, folder));
}

/** In the temp folder and not in the project, which may lie there too. */
export function isScratch(path: string, facts: Facts): boolean {
  return isInTemp(path, facts) && facts.projectOf(path) === undefined;
}

/** The segments that the command chose: those below the project's root, or all of them for a path outside it. */
export function ownSegments({ path }: Place, facts: Facts): string[] {
  return segmentsOf(path.slice(facts.projectOf(path)?.length ?? 0));
}

export function isInCheckout(path: string, facts: Facts): boolean {
  return facts.exists(`${facts.checkoutOf(path) ?? path}/.git`);
}
