// What a late approval is bound to, besides the call's own text.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { CallEvent } from "../../agents/agent.ts";
import { folderOf } from "../../agents/tool-text.ts";
import { defaultConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { attempt } from "../../base/errors.ts";
import { readRegularFile } from "../../base/regular-file.ts";
import { type Effect, effectsOfKind, type Push } from "../../policy/effects.ts";
import { judgeCommand } from "../../policy/engine/judge.ts";
import { machineFacts } from "../../policy/facts/machine-facts.ts";
import type { Finding } from "../../policy/verdict.ts";
import { contentId } from "../../undo/copies.ts";
import { stampOf } from "../../undo/entries.ts";
import { isEmpty } from "../../undo/from-effects.ts";
import { Git } from "../../undo/git.ts";
import { outgoingOf } from "../../undo/outgoing.ts";
import { commitOf } from "../../undo/repository.ts";
import { checkoutOf } from "../../undo/targets.ts";
import { NO_FINGERPRINT } from "../../wire/request.ts";
import type { Saving } from "../gate/saving.ts";
import { keyedDigest } from "./digest.ts";

const GIT_MS = 1000;
const MAX_READ_BYTES = 1024 * 1024;
/** Between the words of a command, and before the file in `--data=@file` or `< file`. */
const SEPARATORS = /[\s=@<>|;&()"']+/;

/** It stays the same while all that the call would send, commit, destroy or run does. Undefined where it has no such thing. */
export function callFingerprint(home: Home, call: CallEvent, { findings, reach }: Saving, loss?: string) {
  const effects = findings.flatMap((finding) => finding.effects ?? []);
  const states = attempt(() => [
    ...(reach.isOpenEnded || !isEmpty(reach.destroys) ? [known(loss)] : []),
    ...effectsOfKind({ effects }, "push").map((push) => pushed(push, effects)),
    ...committed(home, effects),
    ...effectsOfKind({ effects }, "script").map(({ body }) => body),
    ...findings.filter(({ rule }) => rule === "publish").flatMap((finding) => published(home, finding)),
    ...filesUsed(home, call, findings).flatMap(contentOf),
  ]);
  if (!states) return NO_FINGERPRINT;
  return states.length > 0 ? keyedDigest(home, states) : undefined;
}

function known<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("It is known only when the command runs.");
  return value;
}

/** The commits, and the settings that say where they go. Where its refs are not plain, every ref counts. */
function pushed({ dir, refs, extra, forced }: Push, effects: Effect[]) {
  const git = new Git(known(dir), Date.now() + GIT_MS);
  const [branch] = git.list(["branch", "--show-current"], "\n");
  const sections = ["remote.", "url.", "push.", `branch.${branch}.`];
  const settings = git.settings().filter(({ key }) => sections.some((section) => key.startsWith(section)));
  const sources = refs.length > 0 ? refs.map(({ source }) => source) : ["HEAD"];
  const commits = sources.map((source) => source && commitOf(git, source));
  const sendsMore = settings.some(({ key, value }) => /\.(push|mirror|followtags)$/.test(key) || value === "matching");
  const overwrites = forced || refs.some((ref) => ref.forced || !ref.source);
  const movesRefs = effectsOfKind({ effects }, "switch", "merge", "rewrite", "branch", "tag").length > 0;
  const isPlain = !extra && !sendsMore && !overwrites && !movesRefs && !commits.includes(undefined);
  return [branch, settings, commits, isPlain ? [] : git.list(["for-each-ref"], "\n")];
}

/** The files that it would commit, and on top of what. */
function committed(home: Home, effects: Effect[]) {
  const [commit] = effectsOfKind({ effects }, "commit");
  if (!commit) return [];
  const local = effects.filter(({ kind }) => kind !== "push");
  const { project, changes } = known(outgoingOf(home, local));
  // A file that was merely touched is the same.
  const files = changes.map(({ name, after }) => [name, after?.kind === "file" ? [after.id, after.mode] : after]);
  return [commitOf(new Git(project, Date.now() + GIT_MS)), files];
}

/** A package or a deployment is made of the whole checkout. */
function published(home: Home, finding: Finding) {
  if (effectsOfKind(finding, "push", "github-post").length > 0) return [];
  const dir = known(checkoutOf(known(finding.cwd)));
  return committed(home, [{ kind: "commit", dir, takes: { pathspecs: [], untracked: "unignored" } }]);
}

/** The files that unread code or an upload names, and those that the policy reads for it, such as a Makefile. */
function filesUsed(home: Home, call: CallEvent, findings: Finding[]): string[] {
  const isUnread = (finding: Finding) => effectsOfKind(finding, "unknown").length > 0;
  const using = findings.filter((each) => each.decision === "ask" && (isUnread(each) || each.rule === "send-data"));
  if (using.length === 0 || !("command" in call.tool)) return [];

  const paths = new Set<string>();
  for (const { rule, text, words, cwd, opaque } of using) {
    for (const word of [...known(opaque ? undefined : words), ...text.split(SEPARATORS)].filter(Boolean)) {
      const path = resolve(known(cwd), word.replace(/^~(?=\/)/, homedir));
      // Whatever lies in a folder may be sent with it.
      if (rule === "send-data" && attempt(() => statSync(path).isDirectory())) known(undefined);
      paths.add(path);
    }
  }
  const facts = machineFacts({ gateHome: home.dir, userHome: homedir(), project: checkoutOf(call.startDir) });
  function readText(path: string) {
    if (!path.includes("/.git/")) paths.add(path);
    return facts.readText(path);
  }
  judgeCommand(call.tool.command, folderOf(call), { ...defaultConfig(), allowInProject: [] }, { ...facts, readText });
  return [...paths].sort();
}

function contentOf(path: string): string[] {
  const stats = attempt(() => statSync(path));
  if (!stats?.isFile()) return [];
  return [path, stats.size > MAX_READ_BYTES ? stampOf(stats) : contentId(readRegularFile(path))];
}
