// Which stretches of a command are plain text, and which command gets them.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type WordPart } from "unbash";
import { accountsForAll } from "./coverage.ts";
import { Budget } from "./limits.ts";
import type { Span } from "./steps.ts";

export interface PlacedWord extends Span {
  role: "program" | "argument" | "assignment" | "input" | "target";
  /** The stretches that are neither quotes nor expansions. */
  literals: Span[];
}

export interface PlacedCommand extends Span {
  words: PlacedWord[];
  /** The files that its output goes to, as written. */
  outputs: string[];
  /** Where the command or group starts that reads its output through a pipe. */
  pipedTo?: number;
  /** Its output becomes part of another command. */
  substituted?: boolean;
}

type Flow = Pick<PlacedCommand, "outputs" | "pipedTo" | "substituted">;

/** The simple commands of a script. Undefined where it is not valid shell. Throws for one that is past a limit. */
export function layoutOf(source: string): PlacedCommand[] | undefined {
  new Budget(source).spend(source.length);
  const script = parse(source);
  const commands: PlacedCommand[] = [];
  let isValid = accountsForAll(script, source);

  function visit(node: SyntaxNode, outer: Flow): void {
    let flow = outer;
    if (node.type === "Script") {
      // Offsets inside escaped backticks count in a decoded copy.
      if (node.source !== undefined || node.errors?.length) isValid = false;
      if (node !== script) flow = { outputs: [], substituted: true };
    }
    if (node.type === "Command" || node.type === "Redirected") {
      flow = { ...flow, outputs: [...flow.outputs, ...node.redirects.flatMap(outputOf)] };
    }
    if (node.type === "Command") commands.push({ start: node.pos, end: node.end, words: wordsOf(node), ...flow });
    if (node.type !== "Pipeline") return void forEachChild(node, (child) => visit(child, flow));
    for (const [at, command] of node.commands.entries()) {
      const next = node.commands[at + 1];
      visit(command, next ? { ...flow, outputs: [], pipedTo: next.pos } : flow);
    }
  }
  visit(script, { outputs: [] });
  return isValid ? commands : undefined;
}

function outputOf(redirect: Redirection): string[] {
  const isOutput = redirect.type === "Redirect" && redirect.operator.includes(">") && !redirect.descriptor;
  return isOutput && redirect.target ? [redirect.target.text] : [];
}

function wordsOf({ prefix, name, suffix }: Command): PlacedWord[] {
  return [...prefix, ...(name ? [name] : []), ...suffix].flatMap((node) => {
    if (node.type === "Word") return placed(node, node === name ? "program" : "argument");
    if (node.type === "HereDoc") return placed(node.body, "input");
    if (node.type === "Assignment") return node.value.type === "Word" ? placed(node.value, "assignment") : [];
    return node.target ? placed(node.target, node.type === "HereString" ? "input" : "target") : [];
  });
}

function placed(node: { pos: number; end: number; parts?: readonly WordPart[] }, role: PlacedWord["role"]): PlacedWord {
  const span = { start: node.pos, end: node.end };
  return { ...span, role, literals: node.parts?.flatMap(literalsOf) ?? [span] };
}

function literalsOf(part: WordPart): Span[] {
  const { type, pos, end } = part;
  if (type === "DoubleQuoted") return part.parts.flatMap(literalsOf);
  if (type === "ParameterExpansion" && part.operation?.type === "Default")
    return placed(part.operation.operand, "argument").literals;
  if (type === "SingleQuoted" || type === "AnsiCQuoted")
    return [{ start: pos + part.text.indexOf("'") + 1, end: end - 1 }];
  return type === "Literal" || type === "Glob" ? [{ start: pos, end }] : [];
}
