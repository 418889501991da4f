import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { quote } from "shell-quote";
import type { InstallableAgent } from "../../../agents/agent.ts";
import { readInstalls } from "../../../agents/installs.ts";
import { readSettings, userFolder, valueAt } from "../../../agents/settings-files.ts";
import type { Home } from "../../../base/config/home.ts";
import { attempt } from "../../../base/errors.ts";
import { LONGEST_TIMER_MS } from "../../../base/time-limit.ts";
import { lacksPlugin, pluginBeside } from "../agent-plugin.ts";
import { AGENT_TIMEOUT_SECONDS, entriesFor, findHandlers, type Handler, missingKeys } from "../entries.ts";
import { staleHookFiles } from "../hook-copy.ts";
import { probe, readCommandLine } from "./command-line.ts";
import { type Diagnosis, fail, ok, type Problem, warn } from "./diagnosis.ts";

export interface Examination {
  home: Home;
  project: string;
  timeoutSeconds: number;
}

/** Checks our entries in one settings file, and then runs the gate's. */
export function checkEntries(exam: Examination, agent: InstallableAgent, file: string): Diagnosis[] {
  const { title, eventsAt, subscriptions } = agent.settings;
  const { value } = readSettings(agent.settings, file);
  const handlers = findHandlers(value);
  const fix = reinstallAdvice(agent, file);
  const on = (event: string) =>
    handlers.filter(({ path }) => isDeepStrictEqual(path.slice(0, eventsAt.length + 1), [...eventsAt, event]));

  const [gateEvent] = subscriptions;
  const gates = on(gateEvent.event);
  if (gates.length === 0) {
    const place = [...eventsAt, gateEvent.event].map((key) => `"${key}"`).join(" > ");
    const wrapper = eventsAt.length > 0 ? 'inside the "hooks" wrapper' : 'with no "hooks" wrapper';
    return [fail(`${file} has no tapgate entry where ${title} looks for it: at ${place}, ${wrapper}.`, fix)];
  }

  const faults = [
    ...(lacksPlugin(agent.settings, file)
      ? [`needs ${pluginBeside(file)}, which is missing, outdated or damaged`]
      : []),
    ...missingKeys(agent.settings, value).map(([key, wanted]) => `needs "${key}": ${wanted} beside "hooks"`),
    ...handlers.flatMap((handler) => pathFaults(agent, handler)),
    ...gates.flatMap((handler) => gateFaults(exam, agent, handler, value)),
  ];
  if (faults.length > 0) return [...new Set(faults)].map((fault) => fail(`The entry in ${file} ${fault}.`, fix));

  const findings = gates.flatMap((handler): Diagnosis[] => {
    const { command } = handler;
    if (!isOwnersEntry(exam, agent, file, command)) {
      return [fail(`The entry in ${file} is not one that install wrote, so doctor did not run it.`, fix)];
    }
    const fault = probe(agent, command, exam.project);
    if (fault) return [fail(`The entry in ${file} ${fault}`, `Mend the cause, or else: ${fix}`)];
    return [
      ok(`${title}: the entry in ${file} allows and blocks as it should.`),
      ...waitProblems(exam, command, timeoutOf(agent, handler), fix),
    ];
  });
  const missing = subscriptions.map(({ event }) => event).filter((event) => on(event).length === 0);
  return missing.length > 0 ? [...findings, warn(`${file} has no entry for ${missing.join(", ")}.`, fix)] : findings;
}

function reinstallAdvice({ name, settings }: InstallableAgent, file: string): string {
  const inProject = !file.startsWith(`${userFolder(settings)}/`) && file.endsWith(`/${settings.projectFile}`);
  const project = inProject ? ["--project", file.slice(0, -settings.projectFile.length - 1)] : [];
  return `Run \`${quote(["tapgate", "install", "--host", name, ...project])}\`.`;
}

function pathFaults(agent: InstallableAgent, { command }: Handler): string[] {
  const { node, hook, home, agent: named } = readCommandLine(command);
  if (isAbsolute(node) && !existsSync(node)) return [`runs a Node that has moved: ${node}`];
  if (!existsSync(hook)) return [`runs a hook that is missing: ${hook}`];
  if (hook === home.hook && staleHookFiles(home).length > 0)
    return [`runs an outdated or damaged copy of the hook: ${hook}`];
  return named === agent.name ? [] : [`answers as ${named} does, since it lacks --host ${agent.name}`];
}

function gateFaults(
  { timeoutSeconds }: Examination,
  agent: InstallableAgent,
  handler: Handler,
  value: unknown,
): string[] {
  const { shellTool } = agent.settings;
  const { maxWait, blocksOnCrash } = readCommandLine(handler.command);
  const { fields, path } = handler;
  const limit = timeoutOf(agent, handler);
  const wait = Math.min(timeoutSeconds, maxWait ?? Math.min(100, agent.defaultTimeoutSeconds - 8));
  const matcher = fields.matcher ?? valueAt(value, [...path.slice(0, -2), "matcher"]);

  const faults = {
    [`has a timeout of ${limit} s but may wait ${wait} s for you, and a timeout runs the command`]: limit <= wait,
    [`has a timeout of ${limit} s, which overflows a timer and so ends at once`]: limit * 1000 > LONGEST_TIMER_MS,
    "does not end in `|| exit 2`, so a crash would run the command": !blocksOnCrash,
    [`has a matcher that leaves out ${shellTool}`]: !covers(matcher, shellTool),
    "runs in the background, where it cannot block": fields.async === true,
  };
  return Object.keys(faults).filter((fault) => faults[fault]);
}

/** In seconds. */
function timeoutOf({ settings, defaultTimeoutSeconds }: InstallableAgent, { fields }: Handler): number {
  const { key, perSecond } = settings.timeout ?? { key: "timeout", perSecond: 1 };
  return typeof fields[key] === "number" ? fields[key] / perSecond : defaultTimeoutSeconds;
}

function covers(matcher: unknown, tool: string): boolean {
  return !matcher || matcher === "*" || attempt(() => new RegExp(`^(?:${matcher})$`).test(tool)) === true;
}

/** A project's settings may come from a stranger's repository, and doctor must not run their commands. */
function isOwnersEntry(
  { home, timeoutSeconds }: Examination,
  agent: InstallableAgent,
  file: string,
  command: string,
): boolean {
  if (file.startsWith(`${userFolder(agent.settings)}/`)) return true;
  const known = [...findHandlers(readInstalls(home.dir)[file]), ...entriesFor(agent, home, timeoutSeconds)];
  return known.some((each) => each.command === command);
}

function waitProblems({ home, timeoutSeconds }: Examination, command: string, limit: number, fix: string): Problem[] {
  const { maxWait = 0, home: used } = readCommandLine(command);
  if (used.dir !== home.dir) return [warn(`It uses the home ${used.dir}, not ${home.dir}.`, fix)];
  if (maxWait < timeoutSeconds) return [warn(`It gives up before "timeoutSeconds" (${timeoutSeconds}) is over.`, fix)];
  return limit < AGENT_TIMEOUT_SECONDS
    ? [warn(`Its timeout of ${limit} s can pass while the machine sleeps, and a timeout runs the command.`, fix)]
    : [];
}
