import { confirm, log, note, select } from "@clack/prompts";
import { type Config, configSchema, loadConfig, PROFILES } from "../../../base/config/config.ts";
import { setProfile, setWhenUnsure, type WrittenConfig } from "../../../base/config/edit-config.ts";
import type { Home } from "../../../base/config/home.ts";
import { readJsonFile } from "../../../base/config/json-file.ts";
import { UserError } from "../../../base/errors.ts";
import { findTranscripts } from "../../replay/history.ts";
import { renderReplay } from "../../replay/render.ts";
import { replay } from "../../replay/replay.ts";
import { describePlan, type ImportPlan, planImport } from "../../rules/claude-import.ts";
import { profileTable } from "../../rules/describe.ts";
import { addRules } from "../../rules/owner-rule.ts";
import { answered } from "./answered.ts";

const WHEN_UNSURE = `tapgate can leave these to Claude Code's own allow rules, sandbox
or auto mode. If Claude Code would prompt, you get the usual card.
Known hazards and secrets always come to you. Nothing is left to a
Claude Code that allows every shell command.
In config.json this is "whenUnsure": "agent".`;

/** Setup can be started anywhere, so it reads no project's settings. */
export async function offerImport(home: Home): Promise<void> {
  const plan = planOrWarn(home);
  if (plan && plan.rules.length > 0) {
    log.message(describePlan(plan));
    if (await answered(confirm({ message: "Take these rules over from Claude Code?" }))) addRules(home, plan.rules);
  }
  log.info("To reuse a project's Claude Code permissions, run `tapgate import` there.");
}

function planOrWarn(home: Home): ImportPlan | undefined {
  try {
    return planImport(loadConfig(home));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.warn(error.message);
    return undefined;
  }
}

export async function chooseProfile(home: Home): Promise<void> {
  const config = loadConfig(home);
  await offerReplay(home, config);
  note(profileTable(), "Profiles");
  const options = PROFILES.map((value) => ({
    value,
    label: value === "relaxed" ? `${value} (recommended: it saves first, so you can undo)` : value,
  }));
  const message = "What may run without asking you?";
  const profile = await answered(select({ message, options, initialValue: chosenBefore(home).profile ?? "relaxed" }));
  setProfile(home, profile);
}

export async function chooseWhenUnsure(home: Home): Promise<void> {
  note(WHEN_UNSURE, "Programs that tapgate does not know");
  const options = [
    { value: "agent" as const, label: "Claude Code's own permissions (recommended)" },
    { value: "ask" as const, label: "Me, every time" },
  ];
  const initialValue = chosenBefore(home).whenUnsure ?? "agent";
  setWhenUnsure(home, await answered(select({ message: "Who decides on those?", options, initialValue })));
}

/** Running setup again keeps the owner's choices. */
function chosenBefore(home: Home): WrittenConfig {
  return readJsonFile(home.config, configSchema) ?? {};
}

async function offerReplay(home: Home, config: Config): Promise<void> {
  const files = findTranscripts();
  if (files.length === 0) return;
  const message = "See what each profile would have done with your Claude Code history? It stays on this machine.";
  if (!(await answered(confirm({ message })))) return;
  log.step(`Reading your transcripts (${files.length})…`);
  log.message(renderReplay(await replay(files, { home, config })));
}
