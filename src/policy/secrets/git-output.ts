// Credentials that git itself would print.
import { relative } from "node:path";
import type { Call } from "../engine/call.ts";
import { filesBeneath } from "../paths/globs.ts";
import { isWithin } from "../paths/places.ts";
import type { Value } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { isSecretName } from "./file-names.ts";
import { findKeys, holdsCredential } from "./keys.ts";
import { isSettingsFile, isSettingsWithCredential } from "./settings-files.ts";

/** `shows` is given each setting as `key = value`, with the key as `git config --list` names it. */
export function judgeShownSettings(call: Call, shows: (setting: string) => boolean): void {
  const settings = call.facts.git.findSettings(call.realCwd, holdsCredential);
  if (!settings) call.raise("secret", "prints settings that tapgate could not read");
  else if (settings.some(shows)) call.raise("secret", "prints a credential from git's settings");
}

export function judgeShownRemotes(call: Call): void {
  judgeShownSettings(call, (setting) => /^(remote|url)\./.test(setting));
}

/** For a command that prints tracked files or their changes. Only files that exist narrow it: other words may be commits. */
export function judgeShownFiles(call: Call, words: Value[]): void {
  const { facts, realCwd } = call;
  const checkout = facts.checkoutOf(realCwd);
  if (checkout === undefined) return;
  const paths = words.map((word) => call.pathOf(word));
  const existing = paths.filter((path) => facts.exists(path));
  const isShown = (file: string) =>
    (existing.length === 0 || existing.some((path) => isWithin(file, path))) && facts.git.tracked(file)?.length !== 0;
  const heldOne = (file: string) =>
    facts.git
      .changes(realCwd, { from: "commits", revisions: ["--all"], pathspecs: [file] })
      ?.some(({ added }) => added.some(({ path, text }) => path !== "" && holdsCredential(text))) ?? true;

  // Projects commit a `.env` of harmless defaults, so such a file counts only once a key has been put in it since.
  const hasNewKey = (file: string) =>
    /^git (diff|grep)$/.test(call.name) &&
    isSecretName(file) &&
    findKeys(facts.readText(file) ?? "").length > 0 &&
    isShown(file) &&
    !facts.git.canRestore([file]);

  const files = filesBeneath(checkout, facts, true).map(({ path }) => path);
  const file =
    files.find((path) => (isSettingsWithCredential(path, facts) && isShown(path)) || hasNewKey(path)) ??
    paths.filter(isSettingsFile).find(heldOne);
  if (file) call.raise("secret", `can print a credential from ${brief(relative(checkout, file))}`);
}
