// The taps that three scripted tasks take in the interactive Claude Code on setup's defaults, and the prompts that they
// take in the client alone. npm run bench -- tasks [NAME [tapgate | stock]] prints each card as a phone shows it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { clients, programs } from "../clients/clients.ts";
import { startModel, type ToolCall } from "../clients/model.ts";
import { openTerminal } from "../clients/terminal.ts";
import { onPhone } from "../support/phone.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { startService } from "../support/service.ts";
import { buttonsOf, startTelegram } from "../support/telegram/server.ts";
import { show } from "./measure.ts";
import { c } from "./tasks/c.ts";
import { node } from "./tasks/node.ts";
import { python } from "./tasks/python.ts";
import type { Step, Task } from "./tasks/task.ts";

const SETUP = { profile: "relaxed", whenUnsure: "agent" };
const STEP_MS = 60_000;
const DIALOG = /Do you want to /;

function callOf(step: Step, project: string): ToolCall {
  if ("shell" in step) return { name: "Bash", input: { command: step.shell, run_in_background: step.background } };
  if ("read" in step) return { name: "Read", input: { file_path: join(project, step.read) } };
  if ("write" in step) return clients.claude.create(join(project, step.write), step.content);
  return { name: "Edit", input: { file_path: join(project, step.edit), old_string: step.from, new_string: step.to } };
}

function makeProject(box: Sandbox, { files }: Task) {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: box.project, env: box.env, encoding: "utf8" });
  for (const [path, content] of Object.entries(files)) box.write(join(box.project, path), content);
  box.write(join(box.userHome, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n");
  git("init", "-qb", "main");
  git("init", "-q", "--bare", join(box.root, "origin.git"));
  git("remote", "add", "origin", join(box.root, "origin.git"));
  git("add", ".");
  git("commit", "-qm", "Start");
  git("push", "-qu", "origin", "main");
  return git;
}

/** Approves every card and dialog once, and takes no grant. Gives the steps that asked, once for each time. */
async function run(task: Task, gated: boolean) {
  const [box, model, telegram] = [createSandbox(), await startModel(), await startTelegram()];
  const temp = mkdtempSync(join(tmpdir(), "task-"));
  const steps = task.steps(temp);
  const asked: Step[] = [];
  let terminal: ReturnType<typeof openTerminal> | undefined;
  let current = { at: 0, since: Date.now() };
  try {
    const git = makeProject(box, task);
    const env = clients.claude.connect(box, model.url);
    if (gated) {
      box.configure(SETUP);
      await box.cli(["install"]);
      await startService(box, telegram.env);
    }
    model.play(
      steps.map((step, at) => () => {
        current = { at, since: Date.now() };
        return callOf(step, box.project);
      }),
    );
    terminal = openTerminal(box, [programs.claude, "go", "--permission-mode", "acceptEdits"], env);

    const tapped = new Set();
    while (!model.finished()) {
      const { at, since } = current;
      const card = telegram.messages.find((each) => !tapped.has(each) && buttonsOf(each)[0]?.includes("Approve"));
      if (card) {
        console.log([...onPhone(card.text), `[${buttonsOf(card).join("] [")}]`, "-".repeat(40)].join("\n"));
        tapped.add(card);
        asked.push(steps[at]);
        await telegram.tap(card, "Approve");
      } else if (!gated && DIALOG.test(terminal.screen())) {
        asked.push(steps[at]);
        await terminal.answerUntil("Enter", () => current.at > at || model.finished());
      }
      if (Date.now() - since > STEP_MS) throw new Error(`Step ${at + 1} is stuck:\n${terminal.screen()}`);
      await sleep(200);
    }

    const failed = JSON.parse(model.heard())
      .findLast(({ tools }) => tools?.length)
      .messages.flatMap(({ content }) => content)
      .filter(({ is_error }) => is_error);
    if (failed.length > 0) throw new Error(`Some calls failed: ${JSON.stringify(failed, null, 2)}`);
    if (git("status", "--porcelain") !== "" || git("rev-list", "--count", "@{upstream}") !== "2\n") {
      throw new Error("The task did not end with one commit pushed and nothing left over.");
    }
    return { calls: steps.length, asked };
  } finally {
    await terminal?.close();
    model.close();
    await box.dispose();
    await telegram.close();
    rmSync(temp, { recursive: true });
  }
}

const [name = "", only] = process.argv.slice(2);
for (const task of [node, python, c].filter((each) => each.name.toLowerCase().startsWith(name.toLowerCase()))) {
  if (only !== "stock") {
    const { calls, asked } = await run(task, true);
    const needless = asked.filter((step) => !("deservesPerson" in step)).length;
    const figure = `${asked.length} taps, ${needless} needless`;
    show(`${task.name}, ${calls} calls, with tapgate`, figure, "1 needless", needless <= 1);
  }
  if (only !== "tapgate") show(`${task.name}, the client alone`, `${(await run(task, false)).asked.length} prompts`);
}
