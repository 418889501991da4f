// The files with their counts, for the notice of a turn and the card of a commit or push.
import type { Home } from "../base/config/home.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import type { Change } from "../undo/changes.ts";
import { diffFiles } from "../undo/diff.ts";
import { overviewOf } from "../undo/diff-text.ts";
import { changesOf, latestTurn } from "../undo/history.ts";
import type { Changed } from "../wire/events.ts";

/** The agent is waiting. */
const COUNTING_MS = 300;

/** Undefined where the session's latest turn changed nothing, or its end could not be noted. */
export function changedByTurn(home: Home, session: string, mask: Mask): Changed | undefined {
  const turn = latestTurn(home, session);
  const changes = turn?.changes ? changesOf(home, turn).changes : [];
  return turn && changes.length > 0 ? { id: turn.id, files: overview(home, turn.project, changes, mask) } : undefined;
}

function overview(home: Home, project: string, changes: Change[], mask: Mask): string[] {
  return overviewOf(diffFiles(home, changes, { project, maskIn: () => mask, timeMs: COUNTING_MS, countsOnly: true }));
}
