import { styleText } from "node:util";
import { diffColour } from "../../channels/terminal/prompt.ts";
import { readable } from "../../service/view/blocks.ts";
import { describeChange, describeTotal } from "../../undo/diff-text.ts";
import { diffOf } from "../../wire/courier/work.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { projectAt } from "../rules/owner-rule.ts";

export const command = reportingCommand("diff")
  .description("show what an agent's turn or call changed")
  .argument("[id]", "a checkpoint from `undo --list` (default: the latest turn that changed files in this project)")
  .action((id: string | undefined) => {
    const diff = diffOf(homeOf(command), id ? { id } : { project: projectAt(process.cwd()) });
    const styled: typeof styleText = (style, text) => (process.stdout.hasColors?.() ? styleText(style, text) : text);
    report(command, diff, ({ files }) => {
      const sections = files.map((file) => {
        const lines = readable(file.diff ?? "")
          .split("\n")
          .filter(Boolean);
        const heading = styled("bold", `${readable(file.path)} ${describeChange(file)}`);
        return [heading, ...lines.map((line) => styled(diffColour(line), line))].join("\n");
      });
      return [describeTotal(files), ...sections].join("\n\n");
    });
  });
