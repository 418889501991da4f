import type { NamedProgram, Program } from "../program.ts";
import { builtins } from "./builtins.ts";
import { files } from "./files.ts";
import { find } from "./find.ts";
import { forbidden } from "./forbidden.ts";
import { git } from "./git.ts";
import { python } from "./python.ts";
import { search } from "./search.ts";
import { shells } from "./shells.ts";
import { text } from "./text.ts";
import { wrappers } from "./wrappers.ts";

/** The most used come first: a table is built only when a search gets to it, which keeps the hook's start short. */
export const TABLES: (() => NamedProgram[])[] = [
  builtins,
  text,
  search,
  git,
  files,
  find,
  wrappers,
  python,
  shells,
  forbidden,
];

const known = new Map<string, Program>();
let tablesBuilt = 0;

export function findProgram(name: string): Program | undefined {
  const plain = name.replace(/^(python|pypy|pip|ruby|php|perl)[\d.]+$/, "$1").replace(/^(mkfs|newfs)[._].*/, "$1");
  while (!known.has(plain) && tablesBuilt < TABLES.length) {
    for (const entry of TABLES[tablesBuilt++]?.() ?? [])
      for (const each of entry.names.split(" ")) known.set(each, entry);
  }
  return known.get(plain);
}
