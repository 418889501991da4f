import type { RuleId } from "../engine/concerns.ts";
import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import { judgeAccess } from "../paths/access.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown, isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { capabilityToReach } from "./addresses.ts";
import { type Context, type ExaminedCall, invocationOf, type Matcher, raises, valuesOf } from "./capability.ts";
import { inlineCodeOf } from "./code.ts";

const PLAIN_HEADER = /^(accept(-language|-encoding)?|user-agent|cache-control|range|content-type):/i;
const EVALUATES = /\b(eval|exec|execSync|Function|system|subprocess|pickle)\b/;
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|gradle|scala|swift|cs|c|cc|cpp|h|exs?|dart|zig|sh)$/;

const CURL_BODY = "-d -F --data --data-raw --data-binary --data-urlencode --json --form";
const CURL_CREDENTIALS = "-u --user -b --cookie";
const CURL = {
  switches: `-s -S -f -i -I -v -k -N -L -4 -6 -g --silent --show-error --fail --fail-with-body --include --head --verbose --insecure --location --compressed --globoff --no-buffer --retry-connrefused`,
  values: `-X -H -m -w -A -o -D --request --header --max-time --connect-timeout --retry --retry-delay --write-out --user-agent --url --output --dump-header ${CURL_BODY} ${CURL_CREDENTIALS}`,
};
const WGET = {
  switches: "-q -S --quiet --spider --server-response",
  values: "-O -T -t --output-document --timeout --tries",
};

/** Calling this machine and writing to `-` raise these. So does saving a file, which needs a capability of its own. */
const WITHOUT_SAVING: RuleId[] = ["project-work", "changes-state"];

interface WebRequest {
  urls: Word[];
  /** It has no body, no login and no method that changes something. */
  onlyReads: boolean;
  followsRedirects: boolean;
  outputs: Word[];
}

export const requestingTheWeb: Matcher = (invocation, context) => {
  const request = readCurl(invocation, context) ?? readWget(invocation);
  if (!request || request.urls.length === 0 || !invocation.args.every(isKnown)) return undefined;
  if (context.neighbours.some(couldRunWhatArrives)) return undefined;
  const reached = request.urls.map(({ value }) => capabilityToReach(value));
  if (!reached.every((each) => each !== undefined)) return undefined;
  if (!request.onlyReads && (request.followsRedirects || !reached.every(({ isLocal }) => isLocal))) return undefined;
  if (!reached.every(({ isLocal }) => isLocal) && savesCodeForLater(invocation.part, context)) return undefined;

  const saves = request.outputs.some(({ value }) => value !== "-" && value !== "/dev/null");
  const lifts: RuleId[] = ["network", "send-data", ...(saves ? [] : WITHOUT_SAVING)];
  return { capabilities: reached.map(({ id, label }) => ({ id, label })), lifts };
};

function readCurl({ program, args, cwd }: ExaminedCall, { facts }: Context): WebRequest | undefined {
  if (program !== "curl") return undefined;
  const options = new Options(args, CURL);
  const given = (names: string) => valuesOf(options.sureValuesOf(names));
  if (!isUnderstood(options) || given("-H --header -w --write-out").some((text) => /^@|%output/.test(text))) {
    return undefined;
  }
  const filesSent = given(CURL_BODY).flatMap((text) => /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(text)?.[1] ?? []);
  if (filesSent.some((value) => judgeAccess({ value }, "read", cwd, facts).length > 0)) return undefined;
  return {
    urls: [...options.operands, ...options.sureValuesOf("--url")],
    onlyReads:
      !options.has(`${CURL_BODY} ${CURL_CREDENTIALS}`) &&
      given("-X --request").every((method) => isListed(method, "GET HEAD")) &&
      given("-H --header").every((header) => PLAIN_HEADER.test(header)) &&
      given("-H --header -A --user-agent").every((header) => !/[\r\n]/.test(header)),
    followsRedirects: options.has("-L --location"),
    outputs: options.sureValuesOf("-o -D --output --dump-header"),
  };
}

function readWget({ program, args }: ExaminedCall): WebRequest | undefined {
  if (program !== "wget") return undefined;
  const options = new Options(args, WGET);
  const outputs = options.sureValuesOf("-O --output-document");
  // Otherwise it saves under a name that nothing has judged.
  if (!isUnderstood(options) || (outputs.length === 0 && !options.has("--spider"))) return undefined;
  return { urls: options.operands, onlyReads: true, followsRedirects: true, outputs };
}

function isUnderstood({ flags }: Options): boolean {
  return flags.every(({ listed, value }) => listed && (!value || isLiteral(value)));
}

/** Code that stands in the command is the agent's own, unless it evaluates more. Any other may be what was just fetched. */
function couldRunWhatArrives(part: Examined): boolean {
  const invocation = invocationOf(part);
  const code = invocation && inlineCodeOf(invocation);
  return raises(part, "opaque", "runs-code") && (!code || EVALUATES.test(code));
}

/** Tests and builds take up source files that nothing names, so any later work may run the one that was fetched. */
function savesCodeForLater(part: Examined, { before, neighbours }: Context): boolean {
  const isWork = ({ call, concerns }: Examined) =>
    call !== undefined && concerns.length > 0 && !isListed(call.spellings[0][0] ?? "", "curl wget");
  const written = [part, ...neighbours].flatMap(({ writes = [] }) => writes);
  return (
    written.some((path) => SOURCE_FILE.test(path)) &&
    neighbours.some((other) => isWork(other) && !before.includes(other))
  );
}
