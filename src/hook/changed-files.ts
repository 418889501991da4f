// The files with their counts, for the notice of a turn and the card of a commit or push.

import { relaysTurns } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import type { Finding } from "../policy/verdict.ts";
import type { Change } from "../undo/changes.ts";
import { keepValue } from "../undo/copies.ts";
import { diffFiles } from "../undo/diff.ts";
import { overviewOf } from "../undo/diff-text.ts";
import { changesOf, latestTurn } from "../undo/history.ts";
import { outgoingOf } from "../undo/outgoing.ts";
import { keepSecretHashes } from "../undo/secret-hashes.ts";
import type { Changed } from "../wire/events.ts";

/** The agent is waiting. */
const COUNTING_MS = 300;
const MAY_GROW = "and whatever this command changes first";
const NO_DIFF = "No diff: tapgate cannot tell what this would send";

/** Undefined where the session's latest turn changed nothing, or its end could not be noted. */
export function changedByTurn(home: Home, session: string, mask: Mask): Changed | undefined {
  const turn = latestTurn(home, session);
  const changes = turn?.changes ? changesOf(home, turn).changes : [];
  return turn && changes.length > 0 ? { id: turn.id, files: overview(home, turn.project, changes, mask) } : undefined;
}

/** What a command would commit or push is kept, so that Diff shows what the card counted. */
export function changedByCommand(home: Home, findings: Finding[], mask: Mask): Changed | undefined {
  const effects = findings.flatMap((finding) => finding.effects ?? []);
  if (!effects.some(({ kind }) => kind === "commit" || kind === "push") || !relaysTurns(home)) return undefined;
  const outgoing = attempt(() => outgoingOf(home, effects));
  const sends = effects.some((effect) => effect.kind === "push" && !effect.dryRun);
  if (!outgoing) return sends ? { id: "", files: [NO_DIFF] } : undefined;
  if (outgoing.changes.length === 0) return undefined;
  keepSecretHashes(home, mask.values());
  const files = overview(home, outgoing.project, outgoing.changes, mask);
  return { id: keepValue(home, outgoing), files: outgoing.mayGrow ? [...files, MAY_GROW] : files };
}

function overview(home: Home, project: string, changes: Change[], mask: Mask): string[] {
  return overviewOf(diffFiles(home, changes, { project, maskIn: () => mask, timeMs: COUNTING_MS, countsOnly: true }));
}
