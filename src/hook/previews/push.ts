import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { counted } from "../../base/figures.ts";
import { type Effect, effectsOfKind, type PushedRef } from "../../policy/effects.ts";
import { systemGit } from "../../policy/facts/system-git.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { Previewer } from "./previewer.ts";

const COMMITS_SHOWN = 3;
const SUBJECT_LENGTH = 60;
const MAX_REFSPECS = 3;

const NAME = /^\w[\w./~^-]*$/;

export const previewPush: Previewer = async ({ effects, findings, signal, mask }) => {
  const [push] = effectsOfKind({ effects }, "push");
  // With `--mirror` or `--tags`, the lines below would not be the whole story.
  if (!push?.dir || push.extra || push.dryRun || push.printsBranch || push.refs.length > MAX_REFSPECS) return [];
  const has = (...kinds: Effect["kind"][]) => findings.some((finding) => effectsOfKind(finding, ...kinds).length > 0);
  if (has("switch", "rewrite", "merge") || findings.some(({ text }) => /^[^"']*\bGIT_/.test(text))) return [];

  const git = plumbingGit(push.dir, signal);
  const { remote, refs } = push;
  const pushes = remote && refs.length > 0 ? refs.map((ref) => ({ remote, ...ref })) : await defaultPush(git, remote);
  const described = pushes.map((each) => describe(git, { ...each, forced: each.forced || push.forced }, mask));
  const lines = (await Promise.all(described)).flat();
  return lines.length > 0 && has("commit") ? [...lines, "The push also sends what this command commits first"] : lines;
};

async function defaultPush(git: Git, named: string | undefined) {
  const [target, mode] = await Promise.all([
    git("rev-parse", "--symbolic-full-name", "@{push}"),
    git("config", "--get-regexp", "^remote\\..*\\.(push|mirror)$|^push\\.default$"),
  ]);
  const [, remote, branch] = target?.match(/^refs\/remotes\/([^/]+)\/(.+)$/) ?? [];
  const sendsOthers = /^remote\.|matching$/m.test(mode ?? "");
  return remote && !sendsOthers && remote === (named ?? remote)
    ? [{ remote, source: "HEAD", destination: branch, forced: false }]
    : [];
}

async function describe(git: Git, ref: PushedRef & { remote: string }, mask: Mask): Promise<string[]> {
  const { remote, source, destination: named, forced } = ref;
  if (![remote, source || "HEAD", named ?? source].every((name) => NAME.test(name))) return [];
  const destination = named ?? (await git("rev-parse", "--symbolic-full-name", source)) ?? "";
  const branch = destination.replace(/^refs\/heads\//, "");
  if (!branch || /^refs\/|^HEAD$/.test(branch) || !(await git("config", `remote.${remote}.url`))) return [];

  const target = `${remote}/${branch}`;
  const tip = await git("rev-parse", "--quiet", "--verify", `refs/remotes/${target}^{commit}`);
  if (!source) {
    const lost = tip && (await commits(git, mask, tip, "--not", `--exclude=${target}`, "--remotes"));
    return lost ? [`Deletes ${target}, which alone has ${lost.count}${lost.list}`] : [];
  }

  const sent = await commits(git, mask, source, "--not", tip ?? `--remotes=${remote}`);
  const lost = tip && forced ? await commits(git, mask, tip, "--not", source) : undefined;
  const onlyOverwrites = lost?.list && !sent?.list;
  return [
    ...(lost?.list ? [`Overwrites ${lost.count} on ${target}, as last fetched${lost.list}`] : []),
    ...(sent && !onlyOverwrites ? [`Sends ${sent.count} to ${target}${tip ? "" : " (new)"}${sent.list}`] : []),
  ];
}

async function commits(git: Git, mask: Mask, ...range: string[]) {
  const [total, latest] = await Promise.all([
    git("rev-list", "--count", ...range, "--"),
    git("rev-list", "--oneline", `--max-count=${COMMITS_SHOWN}`, ...range, "--"),
  ]);
  if (total === undefined || latest === undefined) return undefined;
  const subjects = latest.split("\n").map((line) => mask.text(line).slice(0, SUBJECT_LENGTH));
  const more = Number(total) > COMMITS_SHOWN ? "; …" : "";
  return { count: counted(Number(total), "commit"), list: latest ? `: ${subjects.join("; ")}${more}` : "" };
}

/** These read refs and objects only: no index (so no fsmonitor or filter), diff driver or signature check. */
type Plumbing = "rev-list" | "rev-parse" | "config";

type Git = (verb: Plumbing, ...args: string[]) => Promise<string | undefined>;

/** The function gives git's output, or undefined where git says no. It throws once the time is up. */
function plumbingGit(cwd: string, signal: AbortSignal): Git {
  const git = systemGit(process.env.HOME);
  if (!git) throw new Error("git is not installed");
  return async (...args) => {
    const options = { cwd, env: git.env, signal, killSignal: "SIGKILL" } as const;
    const running = promisify(execFile)(git.file, [...git.flags, ...args], options);
    const output = await running.catch(() => signal.throwIfAborted());
    return output?.stdout.trim();
  };
}
