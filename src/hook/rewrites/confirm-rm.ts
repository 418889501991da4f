import { writtenCommands } from "../../policy/shell/spans.ts";
import { applyEdits, programOf, type Rewrite } from "./rewrite.ts";

const NOTE =
  "`rm` became `rm -i`. Your shell has no input to confirm with, so it removes nothing and still reports success. " +
  "Ask the user to remove the files.";

export const confirmRm: Rewrite = (command) => {
  const edits = writtenCommands(command)
    .filter((each) => programOf(each) === "rm")
    .flatMap(({ words }) => {
      const endOfFlags = words.findIndex(({ value }) => value === "--");
      const flags = endOfFlags < 0 ? words : words.slice(0, endOfFlags);
      // Of -f and -i, the later one wins.
      const deciding = flags.findLast(({ value = "" }) => /^-[a-zA-Z]*[fi]|^--(?:force|interactive)/.test(value));
      if (/^-[a-zA-Z]*i[^f]*$|^--interactive(?:=always)?$/.test(deciding?.value ?? "")) return [];
      const after = deciding ?? words[0];
      return after ? { start: after.end, end: after.end, text: " -i" } : [];
    });
  return { text: applyEdits(command, edits), notes: edits.length > 0 ? [NOTE] : [] };
};
