import { resolve } from "node:path";
import { counted } from "../../base/figures.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import { type Git, plumbingGit } from "./git.ts";
import type { Previewer } from "./previewer.ts";

const COMMITS_SHOWN = 3;
const SUBJECT_LENGTH = 60;
const MAX_REFSPECS = 3;

/** With any other flag, such as `--mirror` or `--tags`, the lines below would not be the whole story. */
const KNOWN_FLAG =
  /^(?:-[fudqv]+|--(?:force(?:-with-lease(?:=.*)?|-if-includes)?|set-upstream|delete|quiet|verbose|no-verify|atomic))$/;
const NAME = /^\w[\w./~^-]*$/;
const MOVES_BRANCH = /\bgit\b.{0,200}\b(?:checkout|switch|reset|rebase|merge|pull|cherry-pick|revert)\b|--amend|\bGIT_/;

export const previewPush: Previewer = async ({ words = [], cwd, findings, signal, mask }) => {
  const [folder = ".", verb, ...args] = words[1] === "-C" ? words.slice(2) : [".", ...words.slice(1)];
  const flags = args.filter((arg) => arg.startsWith("-"));
  const [remote, ...refspecs] = args.filter((arg) => !arg.startsWith("-"));
  if (verb !== "push" || !flags.every((flag) => KNOWN_FLAG.test(flag)) || refspecs.length > MAX_REFSPECS) return [];
  const unquoted = findings.map(({ text }) => text.split(/["']/, 1)[0] ?? "");
  if (unquoted.some((text) => MOVES_BRANCH.test(text))) return [];

  const git = plumbingGit(resolve(cwd, folder), signal);
  const forced = flags.some((flag) => /^-\w*f|^--force/.test(flag));
  const deletes = flags.some((flag) => /^-\w*d|^--delete/.test(flag));
  const pushes =
    remote && refspecs.length > 0
      ? refspecs.map((refspec) => ({ remote, refspec: deletes ? `:${refspec}` : refspec }))
      : await defaultPush(git, remote);

  const lines = await Promise.all(pushes.map((push) => describe(git, push.remote, push.refspec, forced, mask)));
  const commits = lines.flat().length > 0 && unquoted.some((text) => /^git\b.{0,200} commit\b/.test(text));
  return [...lines.flat(), ...(commits ? ["The push also sends what this command commits first"] : [])];
};

async function defaultPush(git: Git, named: string | undefined) {
  const [target, mode] = await Promise.all([
    git("rev-parse", "--symbolic-full-name", "@{push}"),
    git("config", "--get-regexp", "^remote\\..*\\.(push|mirror)$|^push\\.default$"),
  ]);
  const [, remote, branch] = target?.match(/^refs\/remotes\/([^/]+)\/(.+)$/) ?? [];
  const sendsOthers = /^remote\.|matching$/m.test(mode ?? "");
  return remote && !sendsOthers && remote === (named ?? remote) ? [{ remote, refspec: `HEAD:${branch}` }] : [];
}

async function describe(git: Git, remote: string, refspec: string, forced: boolean, mask: Mask): Promise<string[]> {
  const [source = "", named] = refspec.replace(/^\+/, "").split(":");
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
  const lost = tip && (forced || refspec.startsWith("+")) ? await commits(git, mask, tip, "--not", source) : undefined;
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
