import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt } from "../../base/errors.ts";
import type { AgentProcess, AgentSettings, Env, SessionFacts, SessionStep } from "../agent.ts";
import { hasFlag, soon, transcriptTail } from "../session-facts.ts";
import { readSettings, settingsLevels, userFolder, valueAt } from "../settings-files.ts";

/** How the client wraps a background task's result, another session's message and the like. */
const WRAPPED = /^\s*<(task-notification|[\w-]+-message|channel)\b/;
/** The earliest version that is known to keep `promptedAt`, and to go on after a usage limit. */
const KNOWN_SINCE = "2.1.358";
/** The client names a date where the reset is over a day away, and does not wait for such a one. */
const USAGE_LIMIT = /limit · resets (?<date>[A-Z])?/;
export const AUTO_CONTINUE = "autoContinueAtUsageLimit";

/** `sessions/PID.json`, which the client keeps up to date while it runs. */
const statusSchema = z.partial(
  z.object({
    version: z.string(),
    name: z.string(),
    nameSource: z.string(),
    messagingSocketPath: z.string(),
    /** When a person last submitted a prompt. */
    promptedAt: z.nullable(z.number()),
  }),
);

type Status = z.output<typeof statusSchema>;

export async function inspectSession(
  settings: AgentSettings,
  event: SessionStep,
  agent: AgentProcess,
  env: Env,
): Promise<SessionFacts> {
  const statusFile = join(userFolder(settings, env), "sessions", `${agent.pid}.json`);
  const readStatus = () => statusIn(statusFile);
  const { name, nameSource, messagingSocketPath: socket } = readStatus();
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED;
  const headless = attended ? attended === "0" : hasFlag(agent, "-p", "--print");
  // A repository can set variables, so this one counts only where the agent's own process vouches for it.
  const hasInbox = socket !== undefined && socket === env.CLAUDE_CODE_MESSAGING_SOCKET;
  return {
    headless,
    typed: event.type === "turn-start" && !headless && (await wasTyped(event.prompt, agent, readStatus)),
    // A derived name is only the folder's, with a number.
    name: nameSource === "derived" ? undefined : name,
    lastMessage: event.type === "session-end" && headless ? apiError(transcriptTail(event.transcript)) : undefined,
    resumesAtReset: headless || isOlder(readStatus()) ? undefined : resumesAtReset(settings, event, env),
    forkedFrom: event.type === "session-start" ? attempt(() => forkedFrom(event, agent)) : undefined,
    // Nobody interrupts a headless run, or types there.
    statusFile: headless ? undefined : statusFile,
    inbox: hasInbox ? { socket, accepts: acceptsMessages(settings, event, env) } : undefined,
  };
}

/**
 * The event is the same for a scheduled prompt or a message. Only the status file tells them from a person's.
 * A prompt that is typed in the middle of a turn is stamped after its hook has run, and so is missed here.
 */
async function wasTyped(prompt: string, { lastTurnAt = 0 }: AgentProcess, readStatus: () => Status): Promise<boolean> {
  if (WRAPPED.test(prompt)) return false;
  if (isOlder(readStatus())) return true;
  return soon(() => (readStatus().promptedAt ?? 0) > lastTurnAt);
}

/** No event names a fork's origin. `--resume` does, and `--continue` takes the folder's latest conversation. */
function forkedFrom({ transcript = "", session }: SessionStep, agent: AgentProcess): string | undefined {
  if (!hasFlag(agent, "--fork-session")) return undefined;
  const words = agent.args.flatMap((arg) => (arg.startsWith("--resume=") ? arg.split("=") : arg));
  const resumed = words.find((_, index) => ["--resume", "-r"].includes(words[index - 1] ?? ""));
  if (resumed) return basename(resumed, ".jsonl");
  if (!hasFlag(agent, "--continue", "-c")) return undefined;
  const folder = dirname(transcript);
  const others = readdirSync(folder).filter((name) => name.endsWith(".jsonl") && name !== `${session}.jsonl`);
  const dated = others.map((name) => ({ id: basename(name, ".jsonl"), at: statSync(join(folder, name)).mtimeMs }));
  return dated.sort((a, b) => b.at - a.at)[0]?.id;
}

function isOlder({ version = "0" }: Status): boolean {
  return version.localeCompare(KNOWN_SINCE, "en", { numeric: true }) < 0;
}

/** It does unless its settings say no. Undefined where the turn met no usage limit. */
function resumesAtReset(settings: AgentSettings, event: SessionStep, env: Env): boolean | undefined {
  const limit = event.type === "turn-failure" && USAGE_LIMIT.exec(event.cause);
  if (!limit) return undefined;
  return !limit.groups?.date && !choicesOf(AUTO_CONTINUE, settings, event, env).includes(false);
}

/** The strictest level counts. Where none says, bypass mode holds each message for someone at the terminal. */
function acceptsMessages(settings: AgentSettings, event: SessionStep, env: Env): boolean {
  const choices = choicesOf("crossSessionInbound", settings, event, env);
  return choices.length > 0 ? choices.every((choice) => choice === "accept") : event.mode !== "bypassPermissions";
}

/** What each level of settings says of a key. */
function choicesOf(key: string, settings: AgentSettings, { startDir }: SessionStep, env: Env): unknown[] {
  const files = settingsLevels(settings, startDir, env);
  return files.flatMap((file) => valueAt(readSettings(settings, file).value, [key]) ?? []);
}

/** Under `-p` the client exits without waiting for its StopFailure hook. */
function apiError(transcript: unknown[]): string | undefined {
  const last = transcript.findLast((entry) => valueAt(entry, ["type"]) === "assistant");
  if (valueAt(last, ["isApiErrorMessage"]) !== true) return undefined;
  return valueAt(last, ["message", "content", 0, "text"])?.toString();
}

function statusIn(file: string): Status {
  return attempt(() => readJsonFile(file, statusSchema)) ?? {};
}
