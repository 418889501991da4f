import { homedir } from "node:os";
import { resolve } from "node:path";
import type { CallEvent, Tool } from "../../agents/agent.ts";
import { callKey, folderOf } from "../../agents/tool-text.ts";
import { patchHeader } from "../../agents/tools.ts";
import { newId } from "../../base/ids.ts";
import { type Effect, effectsOfKind } from "../../policy/effects.ts";
import type { Facts } from "../../policy/facts/facts.ts";
import { machineFacts } from "../../policy/facts/machine-facts.ts";
import { findProject } from "../../policy/facts/project.ts";
import { isLog } from "../../policy/paths/build-output.ts";
import { isScratch } from "../../policy/paths/places.ts";
import type { Finding, Verdict } from "../../policy/verdict.ts";
import { foldersAbove } from "../../undo/entries.ts";
import { isEmpty, type Part, type Reach, reachOf } from "../../undo/from-effects.ts";
import { LIMITS, type Problem } from "../../undo/limits.ts";
import { losesNothing, previewLoss } from "../../undo/loss.ts";
import { draftCall, dropCheckpoint, noteLastCallEnd, type Origin, openCall, saveCall } from "../../undo/save.ts";
import { looksLikeOutput } from "../../undo/scan.ts";
import { type AskRequest, NOT_SAVED } from "../../wire/request.ts";
import { recorded } from "./record.ts";
import type { Surroundings } from "./surroundings.ts";

const LABEL_LENGTH = 300;
const MAX_NOTES = 10;
const OUTWARD_RULES = ["publish", "send-data", "migrate", "remote-command"];

type Needs = Pick<Surroundings, "home" | "mask"> & { agent: Pick<Surroundings["agent"], "reportsCallsLate"> };

/** The checkpoint of one call. */
export class Saving {
  readonly findings: Finding[];
  readonly reach: Reach;
  readonly origin: Origin & { id: string; notes: string[] };
  /** The files that it writes without regard to what they hold. */
  readonly replaced: string[];
  /** Why the last attempt failed. */
  problem?: Problem;
  /** What an undo goes by. Undefined where there is nothing to save, or nothing was. */
  id?: string;
  /** Code that is approved unread must have all of its checkpoint. */
  readonly #needsAll: boolean;

  constructor(
    private readonly call: CallEvent,
    verdict: Verdict | undefined,
    private readonly needs: Needs,
  ) {
    const { home, mask } = needs;
    const { session, tool, startDir } = call;
    const project = findProject(startDir) ?? startDir;
    const facts = machineFacts({ gateHome: home.dir, userHome: homedir(), project });
    const findings = verdict?.findings ?? [];
    const parts =
      tool.kind === "write"
        ? [{ effects: effectsOfFileTool(tool, folderOf(call)) }]
        : findings.map((finding) => partOf(finding, call, project, facts));
    this.findings = findings;
    this.reach = reachOf(parts, (path) => isLog(path) || isScratch(path, facts));
    this.replaced = parts.flatMap((part) => effectsOfKind(part, "overwrite")).flatMap(({ paths }) => paths);
    this.#needsAll = findings.some(({ rule }) => rule === "unproven-code");

    const [digest, subagent] = [callKey({ tool }), call.subagent?.id];
    // The gate has saved it already where the agent's own dialog follows.
    const isSame = (other: Origin) => other.digest === digest && other.subagent === subagent;
    const earlier = call.type === "prompt" ? openCall(home, session, isSame) : undefined;
    const { id = newId(), call: key = callKey(call) } = earlier ?? {};
    this.origin = { id, session, project, call: key, subagent, digest, notes: [] };
    this.id = isEmpty(this.reach.changes) ? undefined : id;

    const outward = findings.filter(reachesOut).slice(0, MAX_NOTES);
    if (!this.id && outward.length === 0) return;
    const { command, hide } =
      tool.kind === "write"
        ? { command: mask.text(`${tool.name} ${tool.paths.join(", ")}`), hide: mask.text }
        : recorded(tool, mask, verdict);
    this.origin.label = command.slice(0, LABEL_LENGTH);
    this.origin.notes = outward.map(({ text }) => hide(text).slice(0, LABEL_LENGTH));
  }

  /** Call it just before the call runs. False means that it would lose work, and `request` did not warn of that. */
  save(request?: Pick<AskRequest, "parts">): boolean {
    const { home, agent } = this.needs;
    const { id, session, subagent, notes } = this.origin;
    if (isEmpty(this.reach.changes) && notes.length === 0) return true;
    if (agent.reportsCallsLate && this.call.type === "before-tool") noteLastCallEnd(home, session, subagent);
    this.problem = this.#trySaving();
    if (!this.problem || request?.parts.some(({ rule }) => rule === NOT_SAVED)) return true;
    if (this.call.type === "before-tool") dropCheckpoint(home, session, id);
    return false;
  }

  /** Copies how things stand now, and gives the function that makes that the checkpoint. */
  draft(): () => void {
    return draftCall(this.needs.home, this.origin, this.reach.changes);
  }

  #trySaving(): Problem | undefined {
    const { home } = this.needs;
    const { changes, destroys } = this.reach;
    const all = saveCall(home, this.origin, changes);
    if (all.saved || this.#needsAll) return all.saved ? undefined : all;
    if (losesNothing(previewLoss(destroys, LIMITS, false))) {
      this.id &&= all.id;
      return undefined;
    }
    const lost = saveCall(home, this.origin, destroys);
    return lost.saved ? undefined : lost;
  }
}

/** A check pays for no checkpoint, unless it is seen to replace, move or remove a file that is not its own output. */
function partOf({ rule, effects = [], cwd }: Finding, call: CallEvent, project: string, facts: Facts): Part {
  const dirs = [project, cwd ?? folderOf(call)];
  if (call.tool.kind === "powershell") return { effects: [{ kind: "unknown" }], dirs };
  const isSource = (path: string) => !facts.isCompiled(path);
  const withoutBinaries = (effect: Effect) =>
    effect.kind === "overwrite" ? { ...effect, paths: effect.paths.filter(isSource) } : effect;
  if (rule !== "project-check") return { effects: effects.map(withoutBinaries), dirs };

  const isOutput = (path: string) =>
    isLog(path) || isScratch(path, facts) || [path, ...foldersAbove(path, facts.projectOf(path))].some(looksLikeOutput);
  const isWork = (path: string) => facts.exists(path) && isSource(path) && !isOutput(path);
  const changes = effectsOfKind({ effects }, "overwrite", "edit", "remove").map((effect) => {
    return { ...effect, paths: effect.paths.filter(isWork), within: [], unknown: false };
  });
  const moves = effectsOfKind({ effects }, "move").filter(({ from }) => from && isWork(from));
  return { effects: [...changes, ...moves] };
}

function effectsOfFileTool({ paths, patch, input }: Tool & { kind: "read" | "write" }, cwd: string): Effect[] {
  const isWhole = "content" in input || "file_text" in input;
  const headers = patch?.split("\n").flatMap((line) => patchHeader(line) ?? []);
  return (headers ?? paths.map((path) => ({ path, action: isWhole ? "Add File" : "Update File" }))).map(
    ({ action, path }): Effect => {
      const files = { paths: [resolve(cwd, path.replace(/^~(?=\/)/, homedir))], within: [], unknown: false };
      if (action === "Delete File") return { kind: "remove", by: "patch", recursive: false, plain: true, ...files };
      return { kind: action === "Update File" ? "edit" : "overwrite", ...files };
    },
  );
}

function reachesOut({ rule, effects = [] }: Finding): boolean {
  const isOutward = (effect: Effect) =>
    (effect.kind === "push" && !effect.dryRun) ||
    (effect.kind === "fetch" && !effect.onlyReads) ||
    effect.kind === "install" ||
    effect.kind === "github-post";
  return OUTWARD_RULES.includes(rule) || effects.some(isOutward);
}
