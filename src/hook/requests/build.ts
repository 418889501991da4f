// All that the service is told about a call. Every text in it is masked.

import type { CallEvent, Prompt, PromptEvent, ToolEvent } from "../../agents/agent.ts";
import { callKey, folderOf } from "../../agents/tool-text.ts";
import type { Clock } from "../../base/clock.ts";
import type { Config } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { attempt } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { bySeverity } from "../../policy/engine/concerns.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import type { Hide, Mask } from "../../policy/secrets/mask.ts";
import type { Verdict } from "../../policy/verdict.ts";
import type { TrailStep } from "../../wire/events.ts";
import { AGENT_PROMPT, type AskPart, type AskRequest, NOT_SAVED } from "../../wire/request.ts";
import { changedByCommand } from "../changed-files.ts";
import type { Saving } from "../gate/saving.ts";
import type { HookContext } from "../plugins/events.ts";
import { describeLoss } from "../previews/loss.ts";
import { preview } from "../previews/previews.ts";
import { contentOf, promptContent } from "./content.ts";
import { callDigest } from "./digest.ts";
import { callFingerprint } from "./fingerprint.ts";
import { grantablePart } from "./grantable-part.ts";
import { originOf } from "./origin.ts";
import { coverageOfTool } from "./tool-coverage.ts";

const RISKS = ["high", "medium", "low"];
/** A card shows the whole command but only a few parts, and a script can have thousands. */
const MAX_PARTS = 50;
const MAX_LABEL_LENGTH = 1000;

interface Sender {
  home: Home;
  clock: Clock;
  mask: Mask;
  timeLeft(): number;
}

/** Why a call needs the owner. */
export interface Grounds {
  verdict?: Verdict;
  /** Calls for approval from steps other than the policy. */
  asks: HookContext["asks"];
  saving?: Saving;
  steps: TrailStep[];
}

/** For a call that tapgate's own rules want a person for. */
export async function gatedRequest(
  call: ToolEvent,
  { verdict, asks, saving, steps }: Grounds,
  config: Config,
  sender: Sender,
): Promise<AskRequest> {
  const { home, clock, mask } = sender;
  const hide = hiderOf(call, mask, verdict);
  const [at, started] = [clock.now(), clock.elapsed()];
  const previews = (await preview(verdict?.findings ?? [], mask)).map((text) => label(text, hide));
  const bare = bareRequest(call, config, sender, hide, saving);
  const timing = { at, durationMs: clock.elapsed() - started, detail: `${previews.length} found` };

  return {
    ...bare,
    ...contentOf(call, home, mask, verdict),
    parts: partsOf(verdict, asks, bare.parts, hide),
    previews: [...bare.previews, ...previews],
    subjects: verdict?.subjects.filter(({ value }) => hide(value) === value) ?? [],
    steps: [...steps, { kind: "extraction", name: "previews", ok: true, ...timing }],
    changed: attempt(() => changedByCommand(home, verdict?.findings ?? [], mask)),
    canPrompt: call.canPrompt,
  };
}

/** For a prompt of the agent's own, of which tapgate judges nothing. */
export function relayedRequest(
  event: PromptEvent,
  prompt: Prompt,
  config: Config,
  sender: Sender,
  saving?: Saving,
): AskRequest {
  const bare = bareRequest(event, config, sender, hiderOf(event, sender.mask), saving);
  const isGrantable = prompt.kind === "permission" && event.type === "prompt" && bare.parts.length === 0;
  const sessionRule = prompt.kind === "permission" ? prompt.sessionRule : undefined;
  return {
    ...bare,
    ...promptContent(event, prompt, sender.home, sender.mask),
    parts: isGrantable ? grantableCall(event, sender) : bare.parts,
    relayed: true,
    dialog: event.onScreen,
    sessionRule: sessionRule && hiderOf(event, sender.mask)(sessionRule),
  };
}

/** A grant can answer the agent's prompt only through a part that says what covers the call. */
function grantableCall(call: CallEvent, { home, mask }: Sender): AskPart[] {
  const text = String(call.tool.input.url ?? "");
  const { coveredBy } = grantablePart({ ...AGENT_PROMPT, text, coveredBy: coverageOfTool(call, home) }, mask.text);
  return coveredBy?.length ? [{ ...AGENT_PROMPT, coveredBy }] : [];
}

function bareRequest(call: CallEvent, config: Config, { home, timeLeft }: Sender, hide: Hide, saving?: Saving) {
  const { lines = [], obstacle, fingerprint } = saving ? describeLoss(saving) : {};
  const parts: AskPart[] = obstacle ? [{ text: "", rule: NOT_SAVED, risk: "high", reason: label(obstacle, hide) }] : [];
  const shell = "command" in call.tool ? call.tool : undefined;
  const origin = originOf(call);
  return {
    ...origin,
    repository: repositoryOf(origin.project),
    id: newId(),
    digest: callDigest(home, call),
    call: callKey(call),
    tool: call.tool.name,
    cwd: folderOf(call),
    description: shell?.description ? label(shell.description, hide) : undefined,
    parts,
    previews: [
      // An approval also answers the agent's own question about this.
      ...(shell?.unsandboxed ? ["It asks to run outside the agent's sandbox."] : []),
      ...lines.map((line) => label(line, hide)),
    ],
    checkpoint: obstacle ? undefined : saving?.id,
    lossFingerprint: fingerprint,
    fingerprint: saving && callFingerprint(home, call, saving, fingerprint),
    subjects: [],
    steps: [],
    waitMs: Math.max(1, Math.round(Math.min(config.timeoutSeconds * 1000, timeLeft()))),
    canPrompt: false,
  };
}

/** The riskiest first. */
function partsOf(verdict: Verdict | undefined, asks: Grounds["asks"], unsaved: AskPart[], hide: Hide): AskPart[] {
  const findings = verdict?.findings.filter(({ decision }) => decision === "ask") ?? [];
  const riskiest = findings.toSorted(bySeverity).slice(0, MAX_PARTS);
  const found = riskiest.map((finding): AskPart => {
    const { text, rule, risk, reason } = finding;
    const grantable = findings.length <= MAX_PARTS && grantablePart(finding, hide);
    return { ...grantable, rule, risk, text: label(text, hide), reason: label(reason, hide) };
  });
  const asked = asks.map(({ hook, message = `${hook} asks for approval` }): AskPart => {
    return { text: "", rule: hook, risk: "medium", reason: label(message, hide) };
  });
  // A card shows only its first few parts, and must say that the call cannot be undone.
  const parts = [...asked, ...found]
    .sort(byRisk)
    .toSpliced(1, 0, ...unsaved)
    .sort(byRisk);
  if (parts.length === 0) throw new Error("A step asked for approval without saying what for.");
  return parts;
}

function byRisk(a: Pick<AskPart, "risk">, b: Pick<AskPart, "risk">): number {
  return RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk);
}

function label(text: string, hide: Hide): string {
  return hide(text).slice(0, MAX_LABEL_LENGTH);
}

function hiderOf({ tool }: CallEvent, mask: Mask, verdict?: Verdict): Hide {
  return "command" in tool ? mask.forCard(tool.command, verdict) : mask.text;
}
