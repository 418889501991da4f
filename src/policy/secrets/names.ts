// Which names stand for a secret, for the policy and the mask alike.
import { wordsOf } from "../wording.ts";

const setOf = (words: string) => new Set(words.split(" "));

/** Ends of words, so that `PGPASSWORD` and `authtoken` count. */
const SECRET_ENDING =
  /(?:passw(?:or)?d|passphrase|passcode|secret|token|credential|authorization|cookie|(?:api|access|private)key|(?:store|key|require|db)pass|masterauth)s?\d*$/;
const SECRET_WORDS = setOf("pw pwd pass pat auth salt pepper jwt bearer psk creds mnemonic");
/** What makes a `key` a secret one. */
const KEY_KINDS = setOf(
  "api access secret private signing encryption master account license auth app shared preshared subscription",
);
const OTHER_KEYS = setOf("public primary foreign cache sort partition");
/** After the secret word these still name the secret itself, where `_FILE` or `_TTL` names something about it. */
const VARIANTS = setOf(`prod production dev development staging stage test live local ci qa old new current previous \
primary secondary admin root ro rw value string plain plaintext raw base base64 b64 hex hash confirmation`);
const SWITCHES = setOf("no with use ask show skip print prompt max min num total is has allow enable");
/** These hold a secret only at times, as an address does. */
const DOUBTFUL =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|PRIVATE|COOKIE|WEBHOOK|CONNECTION_?STRING|(^|_)(KEYS?|SK|PW|PASS|PAT|AUTH|DSN|JWT|SALT|BEARER|PROXY)($|_)|(DATABASE|DB|POSTGRES\w*|MYSQL|MONGO\w*|REDIS|AMQP|BROKER|INDEX)_UR[LI]/i;

/** Every name above holds one of these. Looking for them first spares most calls the compiling of the patterns. */
const STEMS = `pass pw pat secret token key auth cred cookie salt pepper jwt bearer psk mnemonic private webhook \
connection sk dsn proxy url uri`.split(" ");

/** `certain` where whatever stands under the name is a secret, `possible` where only the value can tell. */
export function secrecyOf(name: string): "certain" | "possible" | undefined {
  const lower = name.toLowerCase();
  if (!STEMS.some((stem) => lower.includes(stem))) return undefined;
  const words = wordsOf(name.slice(0, 256));
  const at = words.findLastIndex((word) => !VARIANTS.has(word) && !/^v?\d+$/.test(word));
  const [last = "", before = ""] = [words[at], words[at - 1]];
  const isKeyVariable = before !== "" && name === name.toUpperCase() && !OTHER_KEYS.has(before);
  const isSecretKey = (last === "key" || last === "keys") && (KEY_KINDS.has(before) || isKeyVariable);
  const isSecret = isSecretKey || SECRET_WORDS.has(last) || SECRET_ENDING.test(last);
  if (isSecret && !SWITCHES.has(words[0] ?? "")) return "certain";
  return isSecret || DOUBTFUL.test(words.join("_")) ? "possible" : undefined;
}

export function isSecretVariable(name: string): boolean {
  return name !== "PWD" && secrecyOf(name) !== undefined;
}
