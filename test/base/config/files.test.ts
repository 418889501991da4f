import { symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { loadConfig } from "../../../src/base/config/config.ts";
import { setProfile } from "../../../src/base/config/edit-config.ts";
import { loadServiceSettings } from "../../../src/base/config/service-settings.ts";
import { sandbox } from "../../support/fixtures.ts";

function settingsFrom(text: string, environment = {}) {
  const { home, write } = sandbox();
  write(home.env, text);
  vi.spyOn(process, "env", "get").mockReturnValue(environment);
  try {
    return loadServiceSettings(home);
  } finally {
    vi.restoreAllMocks();
  }
}

function configFrom(text: string) {
  const { home, configure } = sandbox();
  configure(text);
  return loadConfig(home);
}

test.each([
  ["plain", "TELEGRAM_BOT_TOKEN=1:abc\nTELEGRAM_CHAT_ID=42\n"],
  ["with a BOM and CRLF", "\ufeffTELEGRAM_BOT_TOKEN=1:abc\r\nTELEGRAM_CHAT_ID=42\r\n"],
  ["with lines that end in CR", "# the bot\rTELEGRAM_BOT_TOKEN=1:abc\rTELEGRAM_CHAT_ID=42\r"],
  ["with quotes and no last newline", `TELEGRAM_BOT_TOKEN="1:abc"\nTELEGRAM_CHAT_ID='42'`],
  [
    "with comments",
    "# the bot\nTELEGRAM_BOT_TOKEN=1:abc # from BotFather\n\n# TELEGRAM_CHAT_ID=1\nTELEGRAM_CHAT_ID=42\n# end",
  ],
  ["with stray spaces", "  TELEGRAM_BOT_TOKEN = 1:abc  \n \n\tTELEGRAM_CHAT_ID= 42\t\n"],
  ["with spaces around quotes", `TELEGRAM_BOT_TOKEN = "1:abc" \nTELEGRAM_CHAT_ID = '42'\n`],
  ["with an indented comment", "  # the bot\nTELEGRAM_BOT_TOKEN=1:abc\n  # TELEGRAM_CHAT_ID=1\nTELEGRAM_CHAT_ID=42\n"],
  [
    "with export and empty values",
    "TAPGATE_PORT=\nTAPGATE_BIND= \nexport TELEGRAM_BOT_TOKEN=1:abc\nexport TELEGRAM_CHAT_ID=42\n",
  ],
])("a .env file %s reads the same", (_, text) => {
  expect(settingsFrom(text)).toMatchObject({
    telegram: { token: "1:abc", chatId: 42, approverIds: [42] },
    port: 7377,
    bind: "127.0.0.1",
  });
});

test("the environment wins over the file", () => {
  expect(settingsFrom("TAPGATE_PORT=1", { TAPGATE_PORT: "2" }).port).toBe(2);
});

test.each([
  ["# bot\nTELEGRAM_BOT_TOKEN=oops", /\.env, line 2: TELEGRAM_BOT_TOKEN must be the token/],
  ["\r\n\r\nTAPGATE_PORT=99999\r\n", /\.env, line 3: TAPGATE_PORT must be a port/],
  ["TELEGRAM_BOT_TOKEN=1:abc", /TELEGRAM_CHAT_ID is not/],
  ["\nTELEGRAM_BOT_TOKEN 1:abc\nTELEGRAM_CHAT_ID=42", /\.env, line 2: expected NAME=value/],
  ["TELEGRAM_BOT_TOKEN=1:abc\nTELEGRAM_CHAT_ID=-5", /group\. Set TELEGRAM_APPROVER_IDS/],
])("the .env file %j is refused with its cause", (text, message) => {
  expect(() => settingsFrom(text)).toThrow(message);
});

test("a config with a BOM, CRLF, comments and trailing commas reads like a clean one", () => {
  const saved = '\ufeff// mine\r\n{\r\n\t"profile" : "relaxed", /* for now */\r\n  "allow": ["make *",],\r\n}\r\n\r\n';
  expect(configFrom(saved)).toEqual(configFrom('{"profile":"relaxed","allow":["make *"]}'));
});

test.each([
  ['{\n  "alow": []\n}', /config\.json, line 2: unknown key "alow"\. Did you mean "allow"\?/],
  ['{\n\n  "profile": "lax"\n}', /config\.json, line 3: "profile": .*standard/],
  ["{\n  'profile': 'relaxed'\n}", /config\.json, line 2: not valid JSON/],
])("the config %j is refused with its line and cause", (text, message) => {
  expect(() => configFrom(text)).toThrow(message);
});

test.each([
  ['{\n  "deny": ["a"],\n  "ask": [],\n  "deny": ["b"]\n}', /line 4: "deny" is given twice/],
  ['{ "projects": { "/a": { "ask": [],\n "ask": [] } } }', /line 2: "ask" is given twice/],
  ['{ "projects": { "/a": { "alow": [] } } }', /Did you mean "allow"/],
  ['{ "projects": { "shop": {} } }', /full path of a project/],
])("no rule of %j is dropped in silence", (text, fault) => {
  expect(() => configFrom(text)).toThrow(fault);
});

test("a config.json that links to nothing is broken, and is not written over", () => {
  const { home, write } = sandbox();
  write(home.env, "");
  symlinkSync("../dotfiles/tapgate.json", home.config);
  expect(() => loadConfig(home)).toThrow(/link to \.\.\/dotfiles\/tapgate\.json, which does not exist/);
  expect(() => setProfile(home, "relaxed")).toThrow(/does not exist/);
});
