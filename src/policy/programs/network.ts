import { isLoopbackHost, isLoopbackUrl } from "../../base/loopback.ts";
import type { Fetch } from "../effects.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { connects, program, runs, sends } from "../engine/program.ts";
import { judgeAccess } from "../paths/access.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown, isLiteral } from "../shell/value.ts";
import { brief } from "../wording.ts";

const CURL_SENDS =
  "-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file";
/** These send or save something under a name that is not judged. */
const CURL_UNFOLLOWED = "-O -K -T --config --upload-file --data-ascii --form-string";
const PLAIN_HEADER = /^(accept(-language|-encoding)?|user-agent|cache-control|range|content-type):/i;
const PLAIN_WGET_FLAGS = "-q -S -O -T -t --quiet --spider --server-response --output-document --timeout --tries";
const WGET_SENDS = "--post-data --post-file --body-data --body-file --method";

export const network = () => [
  program("curl", {
    strict: true,
    operands: "mention",
    switches:
      "-s -S -f -i -I -v -k -N -L -4 -6 -O --silent --show-error --fail --include --head --verbose --insecure --location --compressed --retry-connrefused",
    values: `-X -H -m -w -A -u --request --header --max-time --connect-timeout --retry --retry-delay --write-out --user --url ${CURL_SENDS}`,
    writes: "-o --output -D --dump-header",
    unless: { "-K --config": runs("takes its options from a file") },
    judge: judgeCurl,
    oftenWrapped: true,
    relaxes: ["curl -s localhost:3000/health", "curl -s -o /dev/null -w '%{http_code}' http://127.0.0.1:8080/"],
    asks: [
      "curl https://example.com",
      "curl localhost@example.com",
      "curl -XDELETE localhost/a",
      "curl -H @.env localhost",
      "curl -x example.com localhost",
      "curl -L localhost",
      "curl file:///etc/passwd",
      "curl -w '%output{/etc/x}' localhost",
    ],
    denies: [
      "curl --unix-socket ~/.tapgate/service.sock http://x/",
      "curl -o /dev/sda localhost",
      "curl file:///home/dev/.tapgate/.env",
    ],
  }),
  program("wget http https xh aria2c", {
    rating: connects(),
    values: "-o -P -T -t --header --timeout --tries",
    writes: "-O --output-document",
    unless: { [WGET_SENDS]: sends() },
    judge(call, options) {
      for (const word of options.operands)
        if (/[.:]/.test(word.value) && !word.value.includes("=")) noteHost(call, word);
      if (call.name === "wget") readWget(call, options);
    },
    asks: ["wget https://example.com/a"],
  }),
  program("scp sftp lftp ncftpput rclone", {
    rating: sends("copies files, perhaps to another machine"),
    judge(call, { operands }) {
      for (const word of operands) if (word.value.includes(":")) noteHost(call, word);
    },
    asks: ["scp -r src example.com:app"],
  }),
  program("nc ncat netcat", {
    strict: true,
    operands: "mention",
    switches: "-z -v -n -4 -6",
    values: "-w -G",
    judge(call, options) {
      const [host, ...ports] = options.operands;
      if (host) noteHost(call, host);
      if (!host || !options.has("-z") || !ports.every(({ value }) => /^\d+$/.test(value)))
        call.has(sends("opens a raw connection"));
      else if (isLoopbackHost(host)) call.raiseRoutine("project-check", "tests a port on this machine");
      else call.has(connects(`tests a port on ${brief(host)}`));
    },
    allows: ["nc -zv -w 2 127.0.0.1 5432"],
    asks: ["nc example.com 80", "nc -z example.com 80", "nc localhost 6379", "nc -z -e sh localhost 1"],
  }),
  program("telnet ftp", {
    rating: sends("opens a raw connection"),
    judge: (call, { operands: [host] }) => host && noteHost(call, host),
    asks: ["telnet example.com 25"],
  }),
  program("socat sendmail mail ngrok cloudflared", { rating: sends(), asks: ["ngrok http 3000"] }),
  program("ping dig nslookup host traceroute whois", {
    rating: connects(),
    values: "-c -t -W -i",
    judge: (call, { operands }) => operands.map((word) => word.value.includes(".") && noteHost(call, word)),
    asks: ["dig example.com"],
  }),
];

/** The host in a URL, `user@host:path` or a bare name. */
export function noteHost(call: Call, word: Word): void {
  call.note("host", { value: hostOf(word) ?? "" });
}

function hostOf(word: Word): string | undefined {
  return word.standIn ? undefined : /^(\[[\da-f:]+\]|\w[\w.-]*)(:|$)/i.exec(authorityOf(word))?.[1]?.toLowerCase();
}

/** What is read alike of any request. */
function requestTo(
  urls: Word[],
  outputs: Word[],
  call: Call,
  { flags }: Options,
): Pick<Fetch, "kind" | "urls" | "hosts" | "saves" | "plain"> {
  return {
    kind: "fetch",
    urls: urls.map(({ value }) => value),
    hosts: urls.flatMap((url) => hostOf(url) ?? []),
    saves: outputs.some(({ value }) => value !== "-" && value !== "/dev/null"),
    plain: call.args.every(isKnown) && flags.every(({ value }) => !value || isLiteral(value)),
  };
}

function readWget(call: Call, options: Options): void {
  const outputs = options.sureValuesOf("-O --output-document");
  const request = requestTo(options.operands, outputs, call, options);
  const picksName = outputs.length === 0 && !options.has("--spider");
  const plain = request.plain && options.hasOnly(PLAIN_WGET_FLAGS) && !picksName;
  const method = options.mayHave(WGET_SENDS) ? (options.valuesOf("--method")[0]?.value ?? "POST") : "GET";
  const onlyReads = options.hasOnly(PLAIN_WGET_FLAGS);
  call.yields({ ...request, method, onlyReads, followsRedirects: true, saves: request.saves || picksName, plain });
  if (!plain) call.yields({ kind: "unknown" });
}

function readCurl(call: Call, options: Options, urls: Word[]): void {
  const given = (names: string) => options.sureValuesOf(names).map(({ value }) => value);
  const request = requestTo(urls, options.sureValuesOf("-o -D --output --dump-header"), call, options);
  const filesSent = given(CURL_SENDS).flatMap((text) => /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(text)?.[1] ?? []);
  const isFollowed =
    options.flags.every(({ listed }) => listed) &&
    !options.has(CURL_UNFOLLOWED) &&
    !given("-H --header -w --write-out").some((text) => /^@|%output/.test(text));
  const isGuarded = (value: string) => judgeAccess({ value }, "read", call.cwd, call.facts).length > 0;
  call.yields({
    ...request,
    method: changingMethod(options) ?? "GET",
    onlyReads:
      !options.has(`${CURL_SENDS} -u --user`) &&
      changingMethod(options) === undefined &&
      given("-H --header").every((header) => PLAIN_HEADER.test(header)) &&
      given("-H --header -A").every((header) => !/[\r\n]/.test(header)),
    followsRedirects: options.has("-L --location"),
    saves: request.saves || options.has("-O"),
    plain: request.plain && isFollowed && !filesSent.some(isGuarded),
  });
  if (!isFollowed) call.yields({ kind: "unknown" });
}

/** The host and port of an address, without its login. */
function authorityOf(address: Word | undefined): string {
  const [authority = ""] = (address?.value ?? "").replace(/^[a-z][a-z0-9+.-]*:\/\//i, "").split(/[/?#\\]/, 1);
  return authority.slice(authority.lastIndexOf("@") + 1);
}

/** The method of a request that carries data or changes something. */
function changingMethod(options: Options): string | undefined {
  const named = options.valuesOf("-X --request").find(({ value }) => !/^(GET|HEAD)$/.test(value))?.value;
  if (named !== undefined) return named || "request";
  if (options.mayHave("-T --upload-file")) return "PUT";
  return options.mayHave(CURL_SENDS) ? "POST" : undefined;
}

function judgeCurl(call: Call, options: Options): void {
  const urls = [...options.operands, ...options.valuesOf("--url")];
  for (const url of urls) noteHost(call, url);
  readCurl(call, options, urls);
  // A form's field names its file as in `a=@FILE;type=text/plain` or `a=<FILE`.
  for (const body of options.valuesOf(CURL_SENDS))
    call.touch({ ...body, value: body.value.replace(/^@/, "").replace(/[;<]/g, ",") }, "mention");
  for (const word of options.valuesOf("-H --header -w --write-out")) {
    if (word.value.startsWith("@")) call.touch({ ...word, value: word.value.slice(1) }, "mention");
    if (/^@|%output/.test(word.value)) call.has(sends("reads or writes a file"), word.text);
    else if (!isLiteral(word)) call.has(sends("holds a value that is not known until then"), word.text);
  }
  const remote = urls.find((url) => !isLoopbackUrl(url.value));
  const method = changingMethod(options);
  if (method) {
    // A flag that is not listed may name a proxy, and a redirect can lead anywhere.
    const staysHere = !remote && !options.has("-L --location") && options.flags.every(({ listed }) => listed);
    call.has((staysHere ? connects : sends)(`sends a ${brief(method)} to ${brief(authorityOf(remote ?? urls[0]))}`));
  } else if (remote) call.has(connects(`reaches ${brief(remote)}`));
  else if (options.has("-L --location -O -u --user"))
    call.has(connects("may follow a redirect, log in or save a file"));
  else call.raiseRoutine("project-work", "calls a server on this machine");
}
