// Keys on their way to a remote. They raise `secret`, which no profile, pattern or grant lifts.
import { relative, resolve } from "node:path";
import type { Push } from "../effects.ts";
import type { Call } from "../engine/call.ts";
import type { Change, ChangeSource } from "../facts/facts.ts";
import { isWithin } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown, isLiteral, spell } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { findKeys } from "./keys.ts";

/** Once one of these has run, a push may send other commits than its words name now. */
const MOVES_COMMITS = "checkout switch branch tag merge cherry-pick rebase reset";

/** `git add`. With no paths it takes the whole checkout. */
export function judgeStagedKeys(call: Call, paths: Word[], untracked?: "unignored" | "all"): void {
  const pathspecs = paths.length > 0 && paths.every(isKnown) ? paths.map(({ value }) => value) : undefined;
  report(call, "stages", keyIn(call, { from: "files", pathspecs, untracked }) ?? keyWrittenEarlier(call, paths));
}

/** `git commit`. `paths` are the files that it stages itself: none for all of them, undefined where it stages nothing. */
export function judgeCommittedKeys(call: Call, paths: Word[] | undefined): void {
  if (paths) judgeStagedKeys(call, paths);
  const [inMessage] = textsOf(call).flatMap(findKeys);
  report(call, "commits", inMessage ? "a key in its message" : keyIn(call, { from: "index" }));
}

/** `git push`. What any remote has already is not new. */
export function judgePushedKeys(call: Call, { refs, extra }: Pick<Push, "refs" | "extra">): void {
  const sources = refs.length > 0 ? refs.flatMap(({ source }) => source || []) : ["HEAD"];
  const named = sources.filter((source) => /^[\w@][\w./@~^+-]*$/.test(source));
  const maySendOthers =
    extra === "unknown" ||
    named.length < sources.length ||
    followsGit(call, MOVES_COMMITS) ||
    (refs.length === 0 && pushesMoreThanHead(call));
  const revisions = [...named, ...(maySendOthers ? ["HEAD", "--branches", "--tags"] : extra ? ["--tags"] : [])];
  if (revisions.length > 0)
    report(call, "sends", keyIn(call, { from: "commits", revisions: [...revisions, "--not", "--remotes"] }));
}

function followsGit({ earlier }: Call, subcommands: string): boolean {
  return earlier.steps.some(
    ({ name, args }) => name === "git" && args.some(({ value }) => isListed(value, subcommands)),
  );
}

function pushesMoreThanHead({ facts, realCwd }: Call): boolean {
  const settings = [...(facts.git.settings(realCwd) ?? [])];
  return settings.some(([key, value]) => /^remote\..*\.(push|mirror)$/.test(key) || value === "matching");
}

function report(call: Call, verb: string, what: string | undefined): void {
  if (what) call.raise("secret", `${verb} ${what}`);
}

function keyIn(call: Call, source: ChangeSource): string | undefined {
  const changes = call.facts.git.changes(call.realCwd, source);
  const isNewCheckout = call.earlier.steps.some(({ name, args }) => name === "git" && args[0]?.value === "init");
  if (!changes || isNewCheckout) return "text that tapgate could not search for keys";
  const places = placesOfNewKeys(changes);
  const others = places.length > 1 ? `, and ${places.length - 1} more` : "";
  return places[0] && `what looks like a key, in ${places[0]}${others}`;
}

export function placesOfNewKeys(changes: Change[]): string[] {
  return changes.flatMap(({ commit, added, removed }) =>
    added.flatMap(({ path, line, text }) => {
      // A key that the same change takes out elsewhere has only moved.
      const keys = findKeys(text).filter(({ value }) => !removed.includes(value));
      const suffix = commit ? ` of commit ${commit}` : "";
      return keys.map((key) => (path ? `${brief(path)}:${line + key.line - 1}` : "the message") + suffix);
    }),
  );
}

/** The disk does not yet show what earlier parts of the command write, so their own text is searched. */
function keyWrittenEarlier(call: Call, paths: Word[]): string | undefined {
  const { facts, earlier } = call;
  const checkout = facts.checkoutOf(call.realCwd) ?? call.realCwd;
  const isPlain = paths.length > 0 && paths.every((word) => isLiteral(word) && !/^:|[*?[]/.test(word.value));
  const roots = isPlain ? paths.map((word) => call.pathOf(word)) : [checkout];
  const isStaged = (path: string) => roots.some((root) => isWithin(path, root) || isWithin(root, path));
  const staged = earlier.steps.flatMap(({ writes }) => writes).filter(isStaged);
  if (staged.length === 0) return undefined;

  const steps = earlier.steps.map((step) => {
    const files = isListed(step.name, "echo printf") ? [] : step.args.map(({ value }) => resolve(step.cwd, value));
    return { ...step, files };
  });
  for (const [at, { files, writes, ...step }] of steps.entries()) {
    const texts = [
      ...textsOf(step),
      ...files.map((file) => (writes.includes(file) ? "" : (facts.readText(file) ?? ""))),
    ];
    const [key] = texts.flatMap(findKeys);
    if (!key) continue;
    // What it prints may reach any of those files through a pipe or a group, and what it writes may be copied on.
    const isPassedOn =
      writes.length === 0 || steps.slice(at + 1).some((later) => later.files.some((file) => writes.includes(file)));
    const file = (isPassedOn ? staged : writes.filter(isStaged)).find((path) => !facts.git.ignores(path));
    if (file)
      return `what looks like a key, in line ${key.line} of what is written to ${brief(relative(checkout, file))}`;
  }
  return undefined;
}

function textsOf({ args, input }: Pick<Call, "args" | "input">): string[] {
  // `printf` and `echo -e` turn these into line breaks.
  return [...args.map((word) => spell(word).replaceAll("\\n", "\n")), input ? spell(input) : ""];
}
