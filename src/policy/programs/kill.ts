import type { Call } from "../engine/call.ts";
import { program } from "../engine/program.ts";
import { isLiteral, isUnknown, type Value } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";

const SIGNAL = /^-(\d\d?|[A-Z][A-Z\d]+)$/;
const JOB = /^%(\d+|[%+-])?$/;
const PID = /^[1-9]\d*$/;
/** Systems cut a longer name, each in its own way. */
const SHORT_NAME = /^\w[\w-]{0,13}$/;
const PORT_SEARCH = /^(-[nP]*t?i?|-sTCP:LISTEN|(-[nP]*t?i)?(tcp|TCP)?:\d+)$/;

export const kill = () =>
  program("kill pkill killall fuser", {
    inert: true,
    judge(call) {
      const line = call.args.map(({ value }) => value).join(" ");
      // Signal 0 only tests whether a process is there.
      if (call.name === "kill" && /^-0( \d+)+$/.test(line)) return;
      const targets = call.script === undefined ? targetsOf(call) : [undefined];
      const isOwn = (pid: number) => call.facts.processes?.isSessions(pid);
      const areOwn = targets.every((pids) => pids?.every(isOwn));
      if (namesTapgate(call) || (!areOwn && aimsAtTapgate(targets, call)))
        call.raise("self-protection", "stops tapgate");
      if (areOwn) {
        call.add({ rule: "own-process", reason: `${call.name} ends only processes that this session started.` });
        return;
      }
      call.raise("delete", `ends processes (${brief(call.args.map(({ text }) => text).join(" "))})`);
      for (const word of call.args) call.touch(word, "mention");
    },
    allows: ["kill -0 123"],
    relaxes: ["sleep 9 & kill $!", "sleep 9 & kill -9 %1"],
    asks: [
      "kill 123",
      "kill -0 -9 123",
      "kill -9 -1",
      "kill 0",
      "kill $$",
      "kill $PPID",
      "kill $!",
      "grep tapgate README.md; kill $PID",
      "ps ax | grep vite | grep -v tapgate | awk '{print $1}' | xargs kill",
      "sleep 9 & kill -- -$!",
    ],
    denies: [
      "pkill -f tapgate",
      "killall -STOP tapgate-judge",
      "pgrep tapgate-judge | xargs kill",
      "for p in $(pidof tapgate-judge); do kill $p; done",
      "ps ax | grep tapgate | awk '{print $1}' | xargs kill -9",
    ],
  });

/** The pids that each target stands for, where they are known. A job of the shell has none yet. */
type Targets = (number[] | undefined)[];

function targetsOf(call: Call): Targets {
  const words = withoutSignal(call);
  if (call.name !== "kill") return [listedBy(searchFor(call.name, words), call)];
  return words.length > 0 ? words.map((word) => (isJob(word) ? [] : pidsIn(word, call))) : [undefined];
}

/** In its own words, or in an earlier search for the pids that it is given. */
function namesTapgate({ args, earlier }: Call): boolean {
  const searches = earlier.steps
    .filter(({ name, input }) => isListed(name, "pgrep pidof") || (name === "grep" && input?.from === "pipe"))
    .filter((step) => !step.args.some(({ value }) => /^-\w*v/.test(value)));
  const searched = args.some(isUnknown) ? searches.flatMap((step) => step.args) : [];
  const isName = ({ value }: Value) => /^tapgate/i.test(value);
  return searched.some(isName) || args.some(({ value, text }) => /tapgate/i.test(`${value} ${text}`));
}

/** A search that finds other processes too, as `pkill node` does, is the owner's to decide. */
function aimsAtTapgate(targets: Targets, { facts }: Call): boolean {
  const found = targets.filter((pids) => pids?.length);
  const tapgates = found.length > 0 ? facts.processes?.tapgates() : [];
  return found.some((pids) => pids?.every((pid) => tapgates?.includes(pid)));
}

function withoutSignal({ name, args }: Call): Value[] {
  const [first = "", second = ""] = args.map((word) => (isLiteral(word) ? word.value : ""));
  if (name === "kill" && first === "-s" && SIGNAL.test(`-${second}`)) return args.slice(2);
  return SIGNAL.test(first) ? args.slice(1) : args;
}

/** A job of the shell that runs the command. */
function isJob(word: Value): boolean {
  return word.origin === "job" || JOB.test(word.value);
}

function pidsIn({ value, origin }: Value, call: Call): number[] | undefined {
  if (typeof origin !== "object") return PID.test(value) ? [Number(value)] : undefined;
  const [name, file, other] = origin.words;
  if (name !== "cat") return listedBy(origin.words, call);

  const path = call.with({ cwd: origin.cwd }).pathOf({ value: file ?? "" });
  if (other !== undefined || call.earlier.wasWritten(path)) return undefined;
  const listed = call.facts.readText(path)?.trim().split(/\s+/);
  return listed?.every((each) => PID.test(each)) ? listed.map(Number) : undefined;
}

/** The search that lists at least the processes that a program would end. */
function searchFor(name: string, args: Value[]): string[] {
  if (!args.every(isLiteral)) return [];
  const words = args.map(({ value }) => value);
  const line = words.join(" ");
  if (name === "pkill") return ["pgrep", ...words];
  if (name === "killall") return SHORT_NAME.test(line) ? ["pgrep", "-x", line] : [];
  const port = /^-k (\d+)\/tcp$/.exec(line)?.[1];
  return port ? ["lsof", `-ti:${port}`] : [];
}

function listedBy([name, ...args]: string[], { facts }: Call): number[] | undefined {
  const isByName =
    name === "pgrep" && args.every((word, at) => (at < args.length - 1 ? /^-[fx]+$/ : /^[^-]/).test(word));
  const isByPort = name === "lsof" && args.every((word) => PORT_SEARCH.test(word));
  return isByName || isByPort ? facts.processes?.list(name, args) : undefined;
}
