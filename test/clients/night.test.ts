// One night with two real Claude Code sessions, and the morning after.
import { join } from "node:path";
import { expect, test } from "vitest";
import { nextMessage } from "../e2e/at-work.ts";
import { onPhone } from "../support/phone.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { sh } from "../undo/model/project.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

const PUSH = "git push origin greeting";
const INSTALL = "npm install --offline left-pad";
const PROJECT = `git config user.name Dev; git config user.email dev@example.com; git switch -qc greeting
  echo '# Shop' > README.md; git add .; git commit -qm Start
  git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -q origin greeting`;

test.runIf("claude" in programs)(
  "a push that nobody answers at night goes through in the morning",
  { timeout: 180_000 },
  async () => {
    // Setup's choices, with the hour cut to seconds.
    const config = { profile: "relaxed", presence: "auto", timeoutSeconds: 8, deskGraceSeconds: 1 };
    const { box, telegram, model, shell, create, open, openAnother } = await agentWithPhone("claude", config);
    sh(box, PROJECT);
    const pushed = async () =>
      (await box.start("git", ["--git-dir=../remote.git", "log", "--format=%s", "greeting"]).finished).stdout;
    const mode = ["--permission-mode", "acceptEdits"];

    open(
      [
        create(join(box.project, "greet.js"), 'module.exports = "Bonjour";\n'),
        shell("git add greet.js && git commit -m Greet"),
        shell(PUSH),
        shell(PUSH),
        shell(INSTALL),
        shell("git status --short"),
      ],
      ["Add a greeting", ...mode],
    );
    await telegram.shows(await telegram.card(PUSH), /expired/);
    await telegram.message(/Done but for 2 requests to approve/);
    await openAnother([create(join(box.project, "NOTES.md"), "Opening hours\n")], ["Write the notes", ...mode]);
    await telegram.message(/Finished/);

    const asked = (await decisions(box)).filter(({ outcome }) => outcome !== "allowed");
    expect(asked.map(({ outcome, waitedMs }) => [outcome, waitedMs > 0])).toEqual([
      ["expired", true],
      ["blocked", false],
      ["blocked", false],
    ]);
    expect(model.heard()).toContain("The owner is away");
    expect(telegram.messages.filter(({ text }) => text.startsWith(PUSH))).toHaveLength(1);
    expect((await telegram.message(/^npm install/)).silent).toBe(true);
    expect(await pushed()).toBe("Start\n");

    const digest = await telegram.ask("Good morning");
    expect(digest.text).toMatch(/Waiting for you\n1\. ⌛ git push.*2\. ⌛ npm install.*Finished\n3\. .*\n4\. /s);
    expect(onPhone(digest.text).length).toBeLessThan(24);
    const card = await nextMessage(telegram, digest, "Show 1");
    expect((await nextMessage(telegram, card, "Diff")).text).toContain('+module.exports = "Bonjour";');
    model.play([shell(PUSH)]);
    expect(await telegram.tap(card, "Late approval")).toContain("Delivered");
    await until("the push", async () => (await pushed()) === "Greet\nStart\n");
    expect((await telegram.ask("pending")).text).not.toContain(PUSH);
  },
);
