import { describe, expect, test } from "vitest";
import { classify } from "../../../src/policy/classify.ts";
import { Mask } from "../../../src/policy/secrets/mask.ts";
import { secretForms, TRACE } from "../../support/secret-forms.ts";

const mask = new Mask(() => []);

/** All that a card and the record say of a command. */
function shownOf(command) {
  const verdict = classify(command, { cwd: "/nowhere" });
  const texts = [command, verdict.reason, ...verdict.findings.flatMap(({ text, reason }) => [text, reason])];
  return [mask.forCard(command, verdict), mask.forRecord(command, verdict)].map((hide) => texts.map(hide).join("\n"));
}

describe.each(["secrets", "secrets-more"])("%s", (file) => {
  test.each(secretForms(file))("$in: $text", ({ in: place, text, shows }) => {
    const everywhere = [mask.text(text), mask.lines(`first\n${text}\nlast\n`).join("\n"), mask.argument("body", text)];
    const written = `cat > notes.txt <<'END'\n${text}\nEND`;
    const asCommand = [...shownOf(text), mask.argument("command", text)];
    const results =
      place === "command"
        ? [...asCommand, ...(/\.env|<<</.test(text) ? [] : everywhere)]
        : [...everywhere, ...shownOf(written)];
    expect(mask.text(mask.text(text))).toBe(mask.text(text));
    for (const shown of results) {
      expect(shown, shown).not.toMatch(TRACE);
      if (shows) expect(shown).toContain(shows);
    }
  });
});
