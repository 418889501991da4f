// The orders that read or restore a project's files. They can take seconds, so each runs in a process of its own.
import { relaysTurns } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { realPath } from "../../undo/entries.ts";
import { latestCall, latestTurn } from "../../undo/history.ts";
import { planUndo } from "../../undo/plan.ts";
import { describeSteps, summarize } from "../../undo/summary.ts";
import { maskIn, undoOnRecord } from "../undo.ts";
import type { ResultOf, Target, UndoOrder } from "./orders.ts";

const NAMES_SHOWN = 8;

export function carryOutUndo(home: Home, { target, confirmed }: UndoOrder): ResultOf<UndoOrder> {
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
    steps: describeSteps(summarize(plan), { done: !!undone, maxRows: NAMES_SHOWN, hide: maskIn(project).text }),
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
