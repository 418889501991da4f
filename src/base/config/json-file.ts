import { closest } from "fastest-levenshtein";
import { findNodeAtLocation, type ParseError, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { UserError } from "../errors.ts";
import { readTextFile } from "./text-file.ts";

/** A schema, or a function that builds one for the value that was read. */
type Expected<Value> = z.ZodMiniType<Value> | ((value: unknown) => z.ZodMiniType<Value>);

/** Reads JSON with comments and trailing commas. Undefined where there is no such file. */
export function readJsonFile<Value>(path: string, expected: Expected<Value>): Value | undefined {
  const text = readTextFile(path);
  return text === undefined ? undefined : parseJsonText(path, text, expected);
}

/** Any fault is reported with the file, the line and the cause. A file with no value counts as `{}`. */
export function parseJsonText<Value>(path: string, text: string, expected: Expected<Value>): Value {
  const fault = (offset: number, cause: string) =>
    new UserError(`${path}, line ${text.slice(0, offset).split("\n").length}: ${cause}`);

  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw fault(errors[0].offset, `not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  const repeated = repeatedKey(text);
  if (repeated)
    throw fault(repeated.offset, `"${repeated.key}" is given twice, so the first would be lost. Merge the two.`);

  const schema = typeof expected === "function" ? expected(value) : expected;
  const result = z.safeParse(schema, value === undefined ? {} : value, { error: (issue) => en().localeError(issue) });
  if (result.success) return result.data;

  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const location = issue.path.filter((step) => typeof step !== "symbol");
  const offsetOf = (steps: (string | number)[]) => {
    const tree = parseTree(text);
    return (tree && findNodeAtLocation(tree, steps)?.offset) ?? 0;
  };
  if (issue.code === "unrecognized_keys") {
    const [key] = issue.keys as [string];
    const known = keysAt(schema, location);
    const hint = known.length > 0 ? ` Did you mean "${closest(key, known)}"?` : "";
    throw fault(offsetOf([...location, key]), `unknown key "${key}".${hint}`);
  }
  throw fault(offsetOf(location), `${location.length > 0 ? `"${location.join(".")}": ` : ""}${issue.message}.`);
}

function repeatedKey(text: string): { key: string; offset: number } | undefined {
  const open: Set<string>[] = [];
  let repeated: { key: string; offset: number } | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset) {
      if (open.at(-1)?.has(key)) repeated ??= { key, offset };
      open.at(-1)?.add(key);
    },
  });
  return repeated;
}

function keysAt(schema: z.core.$ZodType, location: (string | number)[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ("innerType" in def) return keysAt(def.innerType, location);
  if (def.type === "union") return def.options.flatMap((option) => keysAt(option, location));
  if (def.type === "record") return keysAt(def.valueType, location.slice(1));
  if (def.type === "array") return keysAt(def.element, location.slice(1));
  if (def.type !== "object") return [];
  const child = def.shape[String(location[0])];
  return child ? keysAt(child, location.slice(1)) : Object.keys(def.shape);
}
