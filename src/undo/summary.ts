import { relative } from "node:path";
import { counted, grouped } from "../base/figures.ts";
import { visibleLine } from "../base/visible.ts";
import { isWithin } from "../policy/paths/places.ts";
import type { Change } from "./changes.ts";
import type { LeftAlone, Plan } from "./plan.ts";
import { parseStash } from "./repository.ts";

/** A plan or its result in words, as plain JSON for any channel. The words are neither masked nor escaped. */
export interface Summary {
  id: string;
  kind: string;
  at: number;
  label: string;
  restores: string[];
  removes: string[];
  leaves: { name: string; why: LeftAlone["why"]; reason: string }[];
  warnings: string[];
  fingerprint: string;
}

const REASONS = {
  "changed-since": "changed since",
  "not-saved": "was not saved",
  "cannot-save": "cannot be saved first",
  "only-copy": "may be the only copy",
  failed: "failed",
};

export function summarize({ checkpoint, steps, left, certain, sharedWith, notes, fingerprint }: Plan): Summary {
  const { id, kind, at, label, project } = checkpoint;
  const names = (changes: Change[]) => [...new Set(changes.map((change) => nameOf(change, project)))];
  const isRemoval = (step: Change) => step.before === null && step.kind !== "index" && !gitFolderOf(step.name);
  const warnings = [
    ...(certain
      ? []
      : ["Its end was not noted, so tapgate cannot know what has changed since. This may include later work."]),
    ...(sharedWith.length > 0
      ? [`This checkout is shared with ${counted(sharedWith.length, "other session")}, whose work may be included.`]
      : []),
    ...notes.map((note) => `Cannot be taken back: ${note}`),
  ];
  return {
    ...{ id, kind, at, label },
    restores: names(steps.filter((step) => !isRemoval(step))),
    removes: names(steps.filter(isRemoval)),
    leaves: left.map(({ change, why, detail }) => ({
      name: nameOf(change, project),
      why,
      reason: detail ? `${REASONS[why]}: ${detail}` : REASONS[why],
    })),
    warnings,
    fingerprint,
  };
}

/** The lists and warnings as text. `hide` masks each line before it is cut. */
export function describeSteps(
  { restores, removes, leaves, warnings }: Summary,
  { done, maxRows, hide = String }: { done: boolean; maxRows: number; hide?: (text: string) => string },
): string {
  const shown = (text: string) => visibleLine(hide(text), 300);
  const section = (title: string, names: string[]) => {
    const rows = names.slice(0, maxRows).map((name) => `  ${shown(name)}`);
    if (names.length > maxRows) rows.push(`  and ${grouped(names.length - maxRows)} more`);
    return names.length > 0 ? [title, ...rows].join("\n") : [];
  };
  const left = leaves.map(({ name, reason }) => `${name} (${reason})`);
  return [
    section(done ? "Restored:" : "Restores:", restores),
    section(done ? "Removed:" : "Removes:", removes),
    section(done ? "Left alone:" : "Leaves alone:", left),
    [...new Set(warnings)].map(shown),
  ]
    .flat()
    .join("\n\n");
}

function gitFolderOf(path: string): string | undefined {
  return /^.*?\/\.git(?=\/)/.exec(path)?.[0];
}

function nameOf(change: Change, project: string): string {
  const shown = (path: string) => (isWithin(path, project) ? relative(project, path) || "." : path);
  const { name } = change;
  switch (change.kind) {
    case "file": {
      // Git's own files mean nothing one by one.
      const isFolder = gitFolderOf(name) || (change.before ?? change.after)?.kind === "folder";
      return `${shown(gitFolderOf(name) ?? name)}${isFolder ? "/" : ""}`;
    }
    case "index":
      return `${shown(name)} in the index`;
    case "ref":
      return name.replace("refs/heads/", "branch ").replace("refs/tags/", "tag ");
    case "stash":
      return `stash "${parseStash(name).message}"`;
    case "config":
      return `setting ${name}`;
  }
}
