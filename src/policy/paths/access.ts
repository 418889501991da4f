import { relative } from "node:path";
import { blocked } from "../engine/built-in-blocks.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Facts } from "../facts/facts.ts";
import { isSecretName } from "../secrets/file-names.ts";
import { holdsSystemSecrets, isInSecretFolder, isPrivate, isSecret } from "../secrets/secret-paths.ts";
import { isSettingsFile, isSettingsWithCredential } from "../secrets/settings-files.ts";
import type { Value } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { type FoundFile, filesBeneath } from "./globs.ts";
import { coversHome, isInTemp, locate, type Place } from "./places.ts";
import { holdsGateHome, isInGateHome, isProtected, mentionsGateHome } from "./protected-paths.ts";

/** What a program does with a path. */
export type Access =
  /** Looks at its name, size or listing. */
  | "list"
  | "list-tree"
  | "read"
  | "read-tree"
  | "write"
  /** Changes or moves it with all that lies beneath. */
  | "write-tree"
  /** Hands it to one of the project's tools, which may run it. */
  | "use"
  /** Anything; the invocation asks anyway, but a pattern must not lift this part of it. */
  | "mention";

/** Which files a recursive read opens. */
export interface Search {
  hidden: boolean;
  followsLinks: boolean;
  opens(name: string): boolean;
}

const EVERY_FILE: Search = { hidden: true, followsLinks: false, opens: () => true };
const STREAM = /^\/dev\/(null|zero|stdout|stderr|fd\/[1-9]\d*)$/;
const SOURCE_DEVICE = /^\/dev\/(stdin|fd\/0|u?random)$/;

/** What speaks against an access, if anything does. */
export function judgeAccess(word: Value, access: Access, cwd: string, facts: Facts, search = EVERY_FILE): Concern[] {
  const shown = brief(word);
  const places = locate(word, cwd, facts);
  if (
    places
      ? places.some((place) => isInGateHome(place, facts))
      : mentionsGateHome(`${word.value} ${"text" in word ? word.text : ""}`, facts)
  ) {
    return [blocked("self-protection", `${shown} is in tapgate's home folder`)];
  }
  if (!places) {
    if (access === "mention") return [];
    const path = shown === "…" ? "A path" : `The path ${shown}`;
    return [{ rule: "unknown-word", reason: `${path} is not known until the command runs.` }];
  }
  return places.flatMap((place) => judgePlace(place, access, shown, facts, search) ?? []);
}

function judgePlace(place: Place, access: Access, shown: string, facts: Facts, search: Search): Concern | undefined {
  const writes = access === "write" || access === "write-tree";
  if (STREAM.test(place.path)) return access === "use" && place.path !== "/dev/null" ? outside(shown) : undefined;
  if (/^\/dev\/(?!shm\/)/i.test(place.path) && access !== "list") return judgeDevice(place, writes, access, shown);

  const opens = access !== "list" && access !== "list-tree";
  if (opens ? isSecret(place, facts) : isInSecretFolder(place, facts)) {
    return { rule: "secret", reason: `${shown} ${place.glob ? "could match" : "holds"} secrets.` };
  }
  if ((writes || access === "use" || access === "mention") && isProtected(place, facts)) {
    return { rule: "protected-path", reason: `${shown} belongs to git, tapgate or an agent's settings.` };
  }
  const recursive = access.endsWith("-tree") || (place.glob === true && place.path.includes("**"));
  if (
    recursive &&
    (coversHome(place, facts) || (opens && (holdsGateHome(place, facts) || holdsSystemSecrets(place))))
  ) {
    return { rule: "secret", reason: `${shown} reaches into folders that hold secrets.` };
  }
  if (!place.real) return undefined;

  if (writes) return judgeWrite(place, access, shown, facts);
  if (opens && isSettingsWithCredential(place.path, facts))
    return { rule: "secret", reason: `${shown} holds a credential.` };
  if (access === "use") return facts.projectOf(place.path) ? undefined : outside(shown);
  if (access !== "read" && access !== "read-tree") return undefined;
  const [secret] = access === "read-tree" && !place.glob ? secretsBeneath(place.path, facts, search) : [];
  if (secret) {
    return {
      rule: "secret",
      reason: `Reading all of ${shown} includes ${brief(relative(place.path, secret))}, which holds secrets.`,
    };
  }
  return isPrivate(place, facts)
    ? { rule: "private-file", reason: `${shown} may hold a login or a token.` }
    : undefined;
}

function outside(shown: string): Concern {
  return { rule: "outside-project", reason: `${shown} lies outside the project.` };
}

function judgeDevice({ path }: Place, writes: boolean, access: Access, shown: string): Concern | undefined {
  if (/^\/dev\/(tcp|udp)\//.test(path)) return { rule: "send-data", reason: `${shown} opens a network connection.` };
  if (access === "mention" || (!writes && access !== "use" && SOURCE_DEVICE.test(path))) return undefined;
  if (!writes) return { rule: "secret", reason: `${shown} is a device, which can expose anything on the machine.` };
  if (/^\/dev\/(tty|stdin|fd\/0)$/.test(path)) return { rule: "write-outside", reason: `It writes to ${shown}.` };
  return blocked("device-write", `${shown} is a device`);
}

function judgeWrite({ path }: Place, access: Access, shown: string, facts: Facts): Concern {
  if (path === "/proc/sysrq-trigger" || path === "/sys/power/state")
    return blocked("power", `Writing ${shown} can stop the machine`);
  const project = facts.projectOf(path);
  if (!project && !isInTemp(path, facts)) {
    return {
      rule: "write-outside",
      reason: `It writes ${shown}, outside the project and the temp folder.`,
      fromAfar: `It writes ${shown}.`,
    };
  }
  if (access === "write-tree" && (project === path || facts.tempFolders.includes(path) || /\/\.github$/i.test(path))) {
    return { rule: "protected-path", reason: `It changes all of ${shown}, with any settings in it.` };
  }
  if (/\/\.(husky|githooks)\/|\/\.vscode\/(tasks|settings)\.json$/i.test(path)) {
    return { rule: "changes-state", reason: `It writes ${shown}, which git or an editor runs later.` };
  }
  // A later `*` would hand that name to a program as an option.
  if (/\/-[^/]*$/.test(path))
    return { rule: "changes-state", reason: `It writes ${shown}, which is named like an option.` };
  const name = project && shown.startsWith("/") ? brief(relative(project, path)) : "";
  return { rule: "project-work", reason: `It writes ${name || shown}.`, incidental: true };
}

/** The secret files that a search would open. */
export function secretsBeneath(root: string, facts: Facts, search: Search): string[] {
  const leadsToSecret = (path: string) => {
    const place = { path: facts.realPath(path), real: true };
    const isGuarded = [isSecret, isPrivate, isInGateHome, coversHome].some((test) => test(place, facts));
    return isGuarded || isSettingsWithCredential(place.path, facts);
  };
  const holdsSecrets = (path: string) =>
    !isSettingsFile(path) ||
    (facts.exists(path) && isSecret({ path, real: true }, facts)) ||
    isSettingsWithCredential(path, facts);
  const found = suspectsBeneath(root, facts, search.hidden).filter(({ name, kind, path }) =>
    kind === "link" ? search.followsLinks && leadsToSecret(path) : search.opens(name) && holdsSecrets(path),
  );
  return found.map(({ path }) => path);
}

/** A command can search one tree many times, as in a loop. */
const suspectsSeen = new WeakMap<Facts, Map<string, FoundFile[]>>();

/** The secret files in a tree, with the settings and links, which may hold or lead to a secret. */
function suspectsBeneath(root: string, facts: Facts, hidden: boolean): FoundFile[] {
  const seen = suspectsSeen.get(facts) ?? new Map<string, FoundFile[]>();
  const key = `${hidden} ${root}`;
  const isSuspect = ({ kind, path }: FoundFile) =>
    kind === "link" ||
    isSecretName(path) ||
    (/\/(\.|secrets\/|credentials\/)/i.test(path) && isSecret({ path, real: true }, facts)) ||
    isSettingsFile(path);
  // The rest of git's folder is not searched.
  const gitSettings: FoundFile[] = hidden ? [{ name: "config", kind: "file", path: `${root}/.git/config` }] : [];
  const suspects = seen.get(key) ?? [...filesBeneath(root, facts, hidden).filter(isSuspect), ...gitSettings];
  suspectsSeen.set(facts, seen.set(key, suspects));
  return suspects;
}
