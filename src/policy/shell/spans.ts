import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";

/** A stretch of the command as it was written. `end` is excluded. */
export interface Written {
  start: number;
  end: number;
  text: string;
}

export interface WrittenWord extends Written {
  /** What the program receives, where nothing in the word expands. */
  value?: string;
  /** The text in `"$(cat <<'EOF' … EOF)"`, where the word is just that. */
  heredoc?: Written;
}

export interface WrittenCommand {
  /** The program and its arguments. */
  words: WrittenWord[];
  /** The files that its output is redirected to. */
  outputs: WrittenWord[];
  /** The text of the heredoc on its input, where nothing in it expands. */
  heredoc?: Written;
}

const OUTPUT_OPERATORS = [">", ">>", ">|", "&>", "&>>"];

/**
 * The simple commands as they stand in the source, for code that edits it. Quoted text holds none.
 * There are none either where an edit could misfire: in source that does not parse or that defines a function.
 */
export function writtenCommands(source: string): WrittenCommand[] {
  const commands: WrittenCommand[] = [];
  const pending: SyntaxNode[] = [parse(source)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "Function" || (node.type === "Script" && node.errors?.length)) return [];
    // Offsets inside escaped backticks count in a decoded copy.
    if (node.type === "HereDocBody" || (node.type === "Script" && node.source !== undefined)) continue;
    if (node.type === "Command" && node.name) commands.push(readCommand(node, node.name));
    forEachChild(node, (child) => void pending.push(child));
  }
  return commands.reverse();
}

function readCommand({ args, redirects }: Command, name: Word): WrittenCommand {
  const outputs = redirects.flatMap((redirect) =>
    redirect.type === "Redirect" && OUTPUT_OPERATORS.includes(redirect.operator) ? (redirect.target ?? []) : [],
  );
  return {
    words: [name, ...args].map((word) => (word.type === "Word" ? readWord(word) : written(word))),
    outputs: outputs.map(readWord),
    heredoc: fixedHeredoc(redirects),
  };
}

function readWord(word: Word): WrittenWord {
  const fixed = !word.text.startsWith("~") && (word.parts ?? []).every(isFixed);
  return { ...written(word), value: fixed ? word.value : undefined, heredoc: printedHeredoc(word) };
}

function isFixed(part: WordPart): boolean {
  return part.type === "DoubleQuoted"
    ? part.parts.every(isFixed)
    : /^(?:Literal|SingleQuoted|AnsiCQuoted)$/.test(part.type);
}

function printedHeredoc(word: Word): Written | undefined {
  const quoted = only(word.parts);
  const expansion = quoted?.type === "DoubleQuoted" ? only(quoted.parts) : undefined;
  const script = expansion?.type === "CommandExpansion" ? expansion.script : undefined;
  const command = script?.source === undefined ? only(script?.commands)?.command : undefined;
  const isCat = command?.type === "Command" && command.name?.text === "cat" && command.args.length === 0;
  return isCat ? fixedHeredoc(command.redirects) : undefined;
}

function fixedHeredoc(redirects: readonly Redirection[]): Written | undefined {
  const input = only(redirects.filter(({ operator }) => operator.startsWith("<")));
  if (input?.type !== "HereDoc" || !input.closing) return undefined;
  return input.delimiter?.quoted || !/[$`\\]/.test(input.body.text) ? written(input.body) : undefined;
}

function written({ pos, end, text }: { pos: number; end: number; text: string }): Written {
  return { start: pos, end, text };
}

function only<Item>(items: readonly Item[] | undefined): Item | undefined {
  return items?.length === 1 ? items[0] : undefined;
}
