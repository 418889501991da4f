import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import type { Located } from "./scope.ts";

const KEYWORDS = "if|then|elif|else|fi|for|select|in|while|until|done|do|case|esac|function|coproc|time|-p|--";
const STRUCTURE = new RegExp(`#.*|\\\\\\n|[ \\t\\n;&|(){}!]|${KEYWORDS}`, "g");
const BLANKS = /\\\n|[ \t]/g;

/**
 * The parser recovers from some invalid text without a word, and drops part of it.
 * True where only operators, keywords and comments lie between the tokens that it kept.
 */
export function accountsForAll(script: ParsedScript, source: string): boolean {
  const tokens: Located[] = [];
  let sound = true;

  const isOnly = (filler: RegExp, from: number, to: number) =>
    from >= to || source.slice(from, to).replace(filler, "") === "";

  function visit(node: SyntaxNode): void {
    switch (node.type) {
      case "HereDoc":
        sound &&= node.closing !== undefined;
        tokens.push(node, node.body, node.closing ?? node);
        return;
      case "Word":
      case "Assignment":
      case "Redirect":
      case "HereString":
      case "TestCommand":
      case "ArithmeticCommand":
        tokens.push(node);
        return;
      case "ArithmeticFor":
        tokens.push({ pos: node.pos, end: node.body.pos });
        visit(node.body);
        return;
      case "Command": {
        let reached = node.pos;
        forEachChild(node, (child) => {
          sound &&= isOnly(BLANKS, reached, child.pos);
          reached = child.end;
        });
      }
    }
    forEachChild(node, visit);
  }
  visit(script);

  let reached = script.pos;
  for (const token of tokens.sort((a, b) => a.pos - b.pos)) {
    sound &&= isOnly(STRUCTURE, reached, token.pos);
    reached = Math.max(reached, token.end);
  }
  return sound && isOnly(STRUCTURE, reached, script.end);
}
