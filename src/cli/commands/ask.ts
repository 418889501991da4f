import { visible } from "../../base/visible.ts";
import { watchAgent } from "../../hook/agent-watch.ts";
import { askAboutCommand } from "../../hook/direct.ts";
import { homeOf, report, reportingCommand } from "../command.ts";

export const command = reportingCommand("ask")
  .description("put a command through the gate without running it; exits 0 if it may run, else 2")
  .argument("<command>", "the shell command, in quotes")
  .action(async (text: string) => {
    const answer = await askAboutCommand(homeOf(command), text, watchAgent());
    const rewritten = answer.command === text ? "" : `\nThat is for the rewritten command: ${answer.command}`;
    report(command, answer, ({ message }) => visible(message + rewritten));
    process.exitCode = answer.approved ? 0 : 2;
  });
