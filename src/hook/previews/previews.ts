import { setTimeout as sleep } from "node:timers/promises";
import { effectsOfKind } from "../../policy/effects.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { Finding } from "../../policy/verdict.ts";
import type { Previewer } from "./previewer.ts";
import { previewPush } from "./push.ts";

const WORK_MS = 800;
/** Time to report what was found, after which a preview that still hangs is left out. */
const GRACE_MS = 200;
const MAX_PREVIEWED = 4;
const MAX_BODY_LENGTH = 300;
const MAX_SCRIPTS = 6;

/** The script, those that run around it, and those that they run in turn. */
const previewScript: Previewer = async ({ effects, cwd, mask }) => {
  const scripts = effectsOfKind({ effects }, "script");
  // A flag such as `--prefix` picks another package, which these lines would not name.
  if (scripts[0]?.from !== cwd) return [];
  const lines = scripts.map(({ name, body }) => {
    const masked = mask.forCard(body)(body);
    const left = masked.length - MAX_BODY_LENGTH;
    return `Script ${name} runs: ${masked.slice(0, MAX_BODY_LENGTH)}${left > 0 ? `… (${left} more characters)` : ""}`;
  });
  const distinct = [...new Set(lines)];
  const more = distinct.length - MAX_SCRIPTS;
  return more > 0 ? [...distinct.slice(0, MAX_SCRIPTS), `…and ${more} more scripts`] : distinct;
};

const PREVIEWERS = new Map([
  ["git", previewPush],
  ...["npm", "pnpm", "yarn", "bun"].map((program) => [program, previewScript] as const),
]);

/**
 * Short lines on what the findings that ask would do. Pass all of a command's findings: the others show what happens
 * first. It only reads, and leaves out whatever it cannot learn in about a second.
 */
export async function preview(findings: Finding[], mask: Mask): Promise<string[]> {
  const signal = AbortSignal.timeout(WORK_MS);
  const done = new AbortController();
  const late = sleep(WORK_MS + GRACE_MS, [], { signal: done.signal }).catch(() => []);

  const jobs = findings.flatMap((finding) => {
    const { decision, cwd, words, text } = finding;
    const previewer = PREVIEWERS.get((words?.[0] ?? text.split(" ", 1)[0])?.split("/").at(-1) ?? "");
    return decision === "ask" && cwd && previewer ? () => previewer({ ...finding, findings, signal, mask }) : [];
  });
  const lines = await Promise.all(
    jobs.slice(0, MAX_PREVIEWED).map((job) => Promise.race([job().catch(() => []), late])),
  );
  done.abort();
  return [...new Set(lines.flat())];
}
