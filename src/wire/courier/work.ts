// The orders that read or restore a project's files. They can take seconds, so each runs in a process of its own.
import { relaysTurns } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import type { Change } from "../../undo/changes.ts";
import { listed } from "../../undo/checkpoints.ts";
import { readValue } from "../../undo/copies.ts";
import { diffFiles } from "../../undo/diff.ts";
import { realPath } from "../../undo/entries.ts";
import { changesOf, findCheckpoint, history, latestCall, latestTurn } from "../../undo/history.ts";
import type { Outgoing } from "../../undo/outgoing.ts";
import { planUndo } from "../../undo/plan.ts";
import { describeSteps, summarize } from "../../undo/summary.ts";
import { maskIn, undoOnRecord } from "../undo.ts";
import type { DiffOrder, ResultOf, Target, UndoOrder } from "./orders.ts";

const NAMES_SHOWN = 8;
/** Well within the time that the service waits for a machine. */
const DIFF_MS = 10_000;

export function carryOutWork(home: Home, order: UndoOrder | DiffOrder) {
  if (order.type === "undo") return carryOutUndo(home, order);
  if (!relaysTurns(home)) throw new UserError("Diffs are switched off by that machine's relay setting.");
  return diffOf(home, order.target);
}

/** Without a session, it takes the latest turn of any. */
export function diffOf(
  home: Home,
  target: DiffOrder["target"] | { project: string; session?: string },
): ResultOf<DiffOrder> {
  const filesOf = (project: string, changes: Change[]) => {
    return diffFiles(home, changes, { project, maskIn: (folder) => maskIn(home, project, folder), timeMs: DIFF_MS });
  };
  if ("outgoing" in target) {
    const { project, changes } = readValue<Outgoing>(home, target.outgoing);
    return { files: filesOf(project, changes) };
  }
  const turns = (session?: string) => listed(home, session).filter(({ kind }) => kind === "turn");
  const candidates =
    "id" in target
      ? [changesOf(home, findCheckpoint(home, target.id))]
      : history(home, realPath(target.project), turns(target.session));
  for (const { checkpoint, changes } of candidates) {
    const files = filesOf(checkpoint.project, changes);
    if (files.length > 0) return { files, turn: { label: checkpoint.label, ageMs: Date.now() - checkpoint.at } };
  }
  throw new UserError("id" in target ? "It changed no file." : "No turn that is still kept has changed a file.");
}

function carryOutUndo(home: Home, { target, confirmed }: UndoOrder): ResultOf<UndoOrder> {
  const id = checkpointFor(home, target);
  const undone = confirmed && undoOnRecord(home, id, confirmed.fingerprint, confirmed.by);
  const plan = undone ?? planUndo(home, id);
  const { kind, at, label, project, session } = plan.checkpoint;
  const turn = "project" in target && kind === "call" ? latestTurn(home, session) : undefined;
  return {
    id,
    kind,
    ageMs: Date.now() - at,
    label: kind === "call" || relaysTurns(home) ? label : "",
    steps: describeSteps(summarize(plan), { done: !!undone, maxRows: NAMES_SHOWN, hide: maskIn(home, project).text }),
    fingerprint: plan.steps.length > 0 ? plan.fingerprint : undefined,
    undoId: undone?.undoId,
    hasFailed: plan.left.some(({ why }) => why === "failed"),
    turn: turn && turn.at <= at ? turn.id : undefined,
  };
}

function checkpointFor(home: Home, target: Target): string {
  if ("id" in target) return target.id;
  const latest = latestCall(home, realPath(target.project), target.session) ?? latestTurn(home, target.session);
  if (!latest) throw new UserError("Nothing that this session changed is left to undo.");
  return latest.id;
}
