// The files with their counts, for the notice of a turn and the card of a commit or push.

import { relaysTurns } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import type { Finding } from "../policy/verdict.ts";
import type { Change } from "../undo/changes.ts";
import { keepValue } from "../undo/copies.ts";
import { diffFiles } from "../undo/diff.ts";
import { overviewOf } from "../undo/diff-text.ts";
import { changesOf, latestTurn } from "../undo/history.ts";
import { outgoingOf } from "../undo/outgoing.ts";
import type { Changed } from "../wire/events.ts";

/** The agent is waiting. */
const COUNTING_MS = 300;
const MAY_GROW = "and whatever this command changes first";

/** Undefined where the session's latest turn changed nothing, or its end could not be noted. */
export function changedByTurn(home: Home, session: string, mask: Mask): Changed | undefined {
  const turn = latestTurn(home, session);
  const changes = turn?.changes ? changesOf(home, turn).changes : [];
  return turn && changes.length > 0 ? { id: turn.id, files: overview(home, turn.project, changes, mask) } : undefined;
}

/** What a command would commit or push is kept, so that Diff shows what the card counted. */
export function changedByCommand(home: Home, findings: Finding[], mask: Mask): Changed | undefined {
  const effects = findings.flatMap((finding) => finding.effects ?? []);
  const outgoing =
    effects.some(({ kind }) => kind === "commit" || kind === "push") && relaysTurns(home) && outgoingOf(home, effects);
  if (!outgoing || outgoing.changes.length === 0) return undefined;
  const files = overview(home, outgoing.project, outgoing.changes, mask);
  return { id: keepValue(home, outgoing), files: outgoing.mayGrow ? [...files, MAY_GROW] : files };
}

function overview(home: Home, project: string, changes: Change[], mask: Mask): string[] {
  return overviewOf(diffFiles(home, changes, { project, maskIn: () => mask, timeMs: COUNTING_MS, countsOnly: true }));
}
