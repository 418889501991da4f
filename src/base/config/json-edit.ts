import { applyEdits, createScanner, findNodeAtLocation, getNodePath, modify, type Node, parseTree } from "jsonc-parser";

export type JsonPath = (string | number)[];

/** Sets a value in JSON text, in the text's own indentation and line endings. A path that ends in -1 appends. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const set = (json: string) => applyEdits(json, modify(json, path, value, { formattingOptions }));

  // The library adds right behind the last value, and so would take over the comment on that value's line.
  const lastPath = pathBefore(text, path);
  const last = lastPath && nodeAt(text, lastPath);
  const [rest = "", comma = "", comment] = (last && TRAILING_COMMENT.exec(text.slice(endOf(last)))) || [];
  if (!lastPath || !last || !comment) return set(text);
  const edited = set(text.slice(0, endOf(last)) + comma + text.slice(endOf(last) + rest.length));
  const lineEnd = endOf(nodeAt(edited, lastPath) ?? last) + ",".length;
  return edited.slice(0, lineEnd) + comment + edited.slice(lineEnd);
}

const TRAILING_COMMENT = /^([ \t]*,)?([ \t]*(?:\/\/[^\r\n]*|\/\*(?:(?!\*\/).)*\*\/))(?=\r?\n)/;

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const tree = parseTree(text);
  return tree && findNodeAtLocation(tree, path);
}

/** The value after which one at `path` would be added. Undefined where it would replace one, or be the first. */
function pathBefore(text: string, path: JsonPath): JsonPath | undefined {
  const missingAt = path.findIndex((_, at) => !nodeAt(text, path.slice(0, at + 1)));
  const last = missingAt < 0 ? undefined : nodeAt(text, path.slice(0, missingAt))?.children?.at(-1);
  return last && getNodePath(last.type === "property" ? (last.children?.[1] ?? last) : last);
}

/** Removes a value, and each list or object that held nothing else. The library's own removal eats nearby comments. */
export function withoutValue(text: string, path: JsonPath): string {
  let node = nodeAt(text, path);
  while (node?.parent?.parent && (node.parent.type === "property" || isOnlyContent(text, node))) node = node.parent;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;

  const previous = siblings[siblings.indexOf(node) - 1];
  const start = text.slice(0, node.offset).trimEnd().length;
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  // The line break that ends a comment has to stay when something else follows on our last line.
  const keepsBreak =
    text.slice(text.lastIndexOf("\n", start - 1) + 1, start).includes("//") &&
    !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node)));
  const offset = keepsBreak ? node.offset : start;
  const cuts = [
    { offset, length: endOf(node) - offset },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}

const endOf = (node: Node) => node.offset + node.length;

function isOnlyContent(text: string, node: Node): boolean {
  const { parent = node } = node;
  return /^[\s,]*$/.test(text.slice(parent.offset + 1, node.offset) + text.slice(endOf(node), endOf(parent) - 1));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
