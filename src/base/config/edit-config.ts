import { type Config, configSchema, type Presence, type Profile, refuseBrokenLink } from "./config.ts";
import { type Home, makePrivateFolder } from "./home.ts";
import { withValue } from "./json-edit.ts";
import { parseJsonText } from "./json-file.ts";
import { readForEditing, replaceSettings } from "./settings-text.ts";

/** Only the keys that the file has. */
export type WrittenConfig = Partial<Config>;

/** Throws a UserError, and changes nothing, where config.json is broken. */
export function setProfile(home: Home, profile: Profile): void {
  editConfig(home, (text) => withValue(text, ["profile"], profile));
}

export function setPresence(home: Home, presence: Presence): void {
  editConfig(home, (text) => withValue(text, ["presence"], presence));
}

export function setWhenUnsure(home: Home, whenUnsure: Config["whenUnsure"]): void {
  editConfig(home, (text) => withValue(text, ["whenUnsure"], whenUnsure));
}

/** Changes config.json as text, so that its comments and layout stay. */
export function editConfig(home: Home, change: (text: string, config: WrittenConfig) => string): void {
  refuseBrokenLink(home);
  const text = readForEditing(home.config) ?? "{}\n";
  const changed = change(text, parseJsonText(home.config, text, configSchema));
  if (changed === text) return;
  makePrivateFolder(home.dir);
  replaceSettings(home.config, changed);
}
