import { join, normalize } from "node:path";
import { quote } from "shell-quote";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { type WrittenCommand, writtenCommands } from "../../policy/shell/spans.ts";
import { applyEdits, changesFolder, programOf, type Rewrite, type RewriteContext } from "./rewrite.ts";

const ALIASES = new Map([
  ["ll", "ls -lah"],
  ["la", "ls -la"],
]);
const SCRATCH_OUTPUT =
  /^(?:tests?|te?mp|scratch|debug)(?:[-_.\d][\w.-]*)?\.(?:txt|log|out|tmp)$|^[\w.-]+[-_.]tests?\.(?:log|out)$/i;
const MAX_SCRATCH_FILES = 20;
const READERS = ["cat", "head", "tail", "grep", "rg", "wc", "less"];
const SECRET_WARNING = "This command seems to hold a secret. Pass secrets in environment variables or files instead.";

export const modifyBash: Rewrite = (command, context) => {
  const commands = writtenCommands(command);
  const changes = [...expandAliases(commands), ...moveScratchOutput(command, commands, context)];
  const notes = [...new Set(changes.map(({ note }) => note))];
  return {
    text: applyEdits(command, changes),
    notes: maskWithoutValues(command) === command ? notes : [...notes, SECRET_WARNING],
  };
};

function expandAliases(commands: WrittenCommand[]) {
  return commands.flatMap(({ words: [program] }) => {
    const text = program && ALIASES.get(program.text);
    return text ? { ...program, text, note: `\`${program.text}\` became \`${text}\`.` } : [];
  });
}

/** A file moves only if every mention of it can follow, as in `npm test > test.log; tail test.log`. */
function moveScratchOutput(
  source: string,
  commands: WrittenCommand[],
  { cwd, project, tempFolder, exists }: RewriteContext,
) {
  if (cwd !== project || cwd === tempFolder || changesFolder(commands)) return [];
  const outputs = commands.flatMap((command) => command.outputs);
  const inputs = commands.filter((command) => READERS.includes(programOf(command))).flatMap(({ words }) => words);
  const scratch = outputs.map(({ value = "" }) => normalize(value)).filter((each) => SCRATCH_OUTPUT.test(each));

  if (scratch.length > MAX_SCRATCH_FILES) return [];
  return [...new Set(scratch)].flatMap((file) => {
    const mentions = [...outputs, ...inputs].filter(({ value = "" }) => normalize(value) === file);
    if (exists(join(cwd, file)) || source.split(file).length - 1 !== mentions.length) return [];
    const moved = join(tempFolder, file);
    const note = `${file} goes to ${moved}, to keep the project's root clean.`;
    return mentions.map((mention) => ({ ...mention, text: quote([moved]), note }));
  });
}
