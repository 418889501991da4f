import type { Facts } from "../facts/facts.ts";
import { couldMatch } from "../paths/globs.ts";
import { couldBe, isWithin, ownSegments, type Place, segmentsOf } from "../paths/places.ts";
import { isSecretName, TYPICAL_SECRETS } from "./file-names.ts";

const SECRET_FOLDERS = ".ssh .aws .gnupg .kube .azure .password-store .secrets .oci";
export const SOURCE_NAME = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|ex|php|[ch]|cpp|md|tf|sh)$/;
/** How the system's secret paths start, in lower case. */
const SYSTEM_SECRETS = `/etc/shadow /etc/gshadow /etc/master.passwd /etc/sudoers /etc/ssl/private /etc/ssh/ssh_host \
/etc/krb5.keytab /etc/kubernetes /etc/environment /run/secrets /var/run/secrets /proc/kcore`.split(" ");
const PROCESS_SECRET = /^\/proc\/[^/]+\/(?!(status|stat|limits|cgroup)$)/;
/** Where programs keep logins, in anyone's home. A slash at the end closes the name. */
const LOGINS = `/library/keychains /library/cookies /.config/gh/ /.config/gcloud/ /.config/op/ /.config/rclone/ \
/.config/hub/ /.config/sops/ /.config/doctl/ /.config/glab-cli/ /.config/github-copilot/ /.config/google-chrome/ \
/.config/chromium/ /.docker/config.json/ /.codex/auth.json/ /.factory/auth.json/ /.config/composer/auth.json/ \
/.composer/auth.json/ /.gemini/oauth /.m2/settings /.gradle/gradle.properties/ /.mozilla/ /opencode/auth.json/`.split(
  " ",
);

/** The hidden parts of a home folder that hold only tools and other people's code. Any other may hold a login. */
const PUBLIC_IN_HOME =
  /^\.(gitconfig|gitignore\w*|editorconfig|tool-versions|(nvm|pyenv|rbenv|rvm|asdf|rustup|sdkman|volta|bun\/(bin|install)|cargo\/(registry|git|bin)|m2\/repository|gradle\/caches|nuget\/packages|npm\/_npx|local\/(bin|lib)|cache\/(pip|uv|go-build|ms-playwright)|virtualenvs|(claude|codex|agents|gemini|factory|cursor|config\/opencode)\/((skills|skills-cursor|commands|agents|plans|plugins)\/.*\.md|[A-Z]+\.md))(\/.*)?)$/;

/** Where an agent saves a tool's output that was too long to show, and its notes on a project. */
const AGENTS_OWN =
  /^\.(claude\/projects\/[^/]+\/([^/]+\/tool-results|memory)|claude\/todos|(gemini\/tmp\/[^/]+|factory\/artifacts)\/tool-outputs|local\/share\/opencode\/tool-output|cursor\/projects\/[^/]+\/(terminals|agent-tools|mcps))(\/|$)/;

export function isInSecretFolder(place: Place, facts: Facts): boolean {
  const isSecretFolder = (segment: string) =>
    segment.startsWith(".") && SECRET_FOLDERS.split(" ").some((name) => couldBe(place, segment, name));
  return ownSegments(place, facts).some(isSecretFolder);
}

export function isSecret(place: Place, facts: Facts): boolean {
  const name = segmentsOf(place.path).at(-1) ?? "";
  if (isSecretName(place.path) || isInSecretFolder(place, facts) || isKnownSecretPath(place.path)) return true;
  // Source code and notes about secrets live in such folders too.
  if (ownSegments(place, facts).slice(0, -1).some(isNamedForSecrets) && !SOURCE_NAME.test(name)) return true;
  if (!place.glob || !/[*?[]/.test(name)) return false;

  // `*` and `*.json` aim at no secret; the files that they match are judged one by one.
  if (/^\*+\.(json|ya?ml|php)$/.test(name)) return false;
  if (/^\*+(\.\*)?$/.test(name)) return place.hidden === true && !facts.exists(place.path.split("/**", 1)[0] ?? "");
  return TYPICAL_SECRETS.split(" ").some((secret) => couldMatch(name, secret, place.hidden));
}

export function isNamedForSecrets(folder: string): boolean {
  return /^(secrets|credentials)$/i.test(folder);
}

function isKnownSecretPath(path: string): boolean {
  const lower = path.toLowerCase();
  const closed = `${lower}/`;
  const plain = lower.startsWith("/private/") ? lower.slice("/private".length) : lower;
  return (
    SYSTEM_SECRETS.some((start) => plain.startsWith(start)) ||
    LOGINS.some((part) => closed.includes(part)) ||
    PROCESS_SECRET.test(lower)
  );
}

/** Where programs keep their settings and logins, or another user's home. */
export function isPrivate({ path }: Place, facts: Facts): boolean {
  if (facts.projectOf(path)) return false;
  if (!isWithin(path, facts.userHome))
    return /^(\/private)?\/(root|home|Users|var\/(root|lib|db|mail|spool))(\/|$)/i.test(path);
  const inHome = path.slice(facts.userHome.length + 1);
  return /^(\.|library(\/|$))/i.test(inHome) && !PUBLIC_IN_HOME.test(inHome) && !AGENTS_OWN.test(inHome);
}

/** A system folder with secrets somewhere beneath it. */
export function holdsSystemSecrets({ path }: Place): boolean {
  return /^(\/private)?(\/(etc(\/ssh|\/ssl)?|proc|run|var(\/run)?|dev|sys))?(\/\*\*.*|\/\*)?$/i.test(path);
}
