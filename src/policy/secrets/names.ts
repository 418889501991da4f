// Which names stand for a secret, for the policy and the mask alike.
import { isListed } from "../wording.ts";

/** Ends of words, so that `PGPASSWORD` and `authtoken` count. */
const SECRET_ENDING =
  /(?:passw(?:or)?d|passphrase|passcode|secret|token|credential|authorization|cookie|(?:api|access|private)key|(?:store|key|require|ssh|db)pass|masterauth)s?\d*$/;
const SECRET_WORDS = "pw pwd pass pat auth salt pepper jwt bearer psk creds mnemonic";
/** What makes a `key` a secret one. */
const KEY_KINDS =
  "api access secret private signing encryption master account license auth app shared preshared subscription";
const OTHER_KEYS = "public primary foreign cache sort partition";
/** These hold a secret only at times, as an address does. */
const DOUBTFUL =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|PRIVATE|COOKIE|WEBHOOK|CONNECTION_?STRING|(^|_)(KEYS?|SK|PW|PASS|PAT|AUTH|DSN|JWT|SALT|BEARER|PROXY)($|_)|(DATABASE|DB|POSTGRES\w*|MYSQL|MONGO\w*|REDIS|AMQP|BROKER|INDEX)_UR[LI]/i;
/** After the secret word these still name the secret itself, where `_FILE` or `_TTL` names something about it. */
const VARIANTS = `prod production dev development staging stage test live local ci qa old new current previous next \
primary secondary admin root ro rw value string text plain plaintext raw base base64 b64 hex hash data json confirmation`;
const SWITCHES = "no with use ask show skip print prompt max min num total is has allow enable";

/** `certain` where whatever stands under the name is a secret, `possible` where only the value can tell. */
export function secrecyOf(name: string): "certain" | "possible" | undefined {
  const spaced = name.slice(0, 256).replace(/([a-z\d])([A-Z])/g, "$1_$2");
  const words = spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const at = words.findLastIndex((word) => !isListed(word, VARIANTS) && !/^v?\d+$/.test(word));
  const [last = "", before = ""] = [words[at], words[at - 1]];
  const isKey = /^keys?$/.test(last);
  if (isKey && isListed(before, OTHER_KEYS)) return DOUBTFUL.test(name) ? "possible" : undefined;

  const isSecretKey = isKey && (isListed(before, KEY_KINDS) || /^[A-Z\d_]+_KEY/.test(name));
  const isSecret = isSecretKey || SECRET_ENDING.test(last) || isListed(last, SECRET_WORDS);
  if (isSecret && !isListed(words[0] ?? "", SWITCHES)) return "certain";
  return isSecret || DOUBTFUL.test(words.join("_")) ? "possible" : undefined;
}

export function isSecretVariable(name: string): boolean {
  return name !== "PWD" && secrecyOf(name) !== undefined;
}
