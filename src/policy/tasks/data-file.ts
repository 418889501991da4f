import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { Facts } from "../facts/facts.ts";
import { readTaskFile } from "./task.ts";

// These files belong to other tools. A part that is not of the expected shape is skipped, and the rest still counts.

export type Table = Record<string, unknown>;

/** A JSON, TOML or YAML file, by its extension. Empty where it is missing or broken, so that its tool fails too. */
export function readDataFile(path: string, facts: Facts): Table {
  const isJson = /\.jsonc?$/.test(path);
  const text = isJson ? facts.readText(path) : readTaskFile(path, facts);
  if (text === undefined) return {};
  try {
    if (/\.ya?ml$/.test(path)) return tableIn(parseYaml(text, { merge: true, uniqueKeys: false, logLevel: "error" }));
    return tableIn(isJson ? parseJson(text) : parseToml(text));
  } catch {
    return {};
  }
}

/** The table that a path of keys leads to, or an empty one. */
export function tableIn(value: unknown, ...keys: string[]): Table {
  const table = typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Table) : {};
  const [key, ...rest] = keys;
  return key === undefined ? table : tableIn(table[key], ...rest);
}

/** The strings in a value that is one item or a list of them. An item that is a table gives those under `keys`. */
export function stringsIn(value: unknown, ...keys: string[]): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap((item) => stringsIn(item, ...keys));
  return keys.flatMap((key) => (key in tableIn(value) ? stringsIn(tableIn(value)[key], ...keys) : []));
}

/** The strings that a value's tables hold under these keys, without those that stand alone. */
export function stringsUnder(value: unknown, ...keys: string[]): string[] {
  return [value].flat().flatMap((item) => (typeof item === "string" ? [] : stringsIn(item, ...keys)));
}
