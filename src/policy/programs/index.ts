import type { NamedProgram, Program } from "../engine/program.ts";
import type { Traits } from "../engine/traits.ts";
import { isListed } from "../wording.ts";
import { apple } from "./apple.ts";
import { builtins } from "./builtins.ts";
import { c } from "./c.ts";
import { containers } from "./containers.ts";
import { databases } from "./databases.ts";
import { devServers } from "./dev-servers.ts";
import { documents } from "./documents.ts";
import { dotnet } from "./dotnet.ts";
import { elixir } from "./elixir.ts";
import { files } from "./files.ts";
import { find } from "./find.ts";
import { flutter } from "./flutter.ts";
import { forbidden } from "./forbidden.ts";
import { git } from "./git/git.ts";
import { github } from "./github.ts";
import { hosting } from "./hosting.ts";
import { infrastructure } from "./infrastructure.ts";
import { interpreters } from "./interpreters.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript.ts";
import { linters } from "./linters.ts";
import { machine } from "./machine.ts";
import { migrations } from "./migrations.ts";
import { network } from "./network.ts";
import { nix } from "./nix.ts";
import { packageManagers } from "./package-managers.ts";
import { systemPackages } from "./packages.ts";
import { php } from "./php.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { scriptRunners } from "./script-runners.ts";
import { search } from "./search.ts";
import { shells } from "./shells.ts";
import { ssh } from "./ssh.ts";
import { system } from "./system.ts";
import { taskRunners } from "./task-runners.ts";
import { text } from "./text.ts";
import { textLanguages } from "./text-languages.ts";
import { toolchains } from "./toolchains.ts";
import { unjudged } from "./unjudged.ts";
import { versionControl } from "./version-control.ts";
import { wrappers } from "./wrappers.ts";

/** The most used come first: a table is built only when a search gets to it, which keeps the hook's start short. */
export const TABLES: (() => NamedProgram[])[] = [
  builtins,
  text,
  search,
  git,
  files,
  textLanguages,
  find,
  wrappers,
  packageManagers,
  javascript,
  python,
  shells,
  toolchains,
  github,
  taskRunners,
  scriptRunners,
  system,
  network,
  containers,
  ssh,
  infrastructure,
  systemPackages,
  forbidden,
  databases,
  hosting,
  devServers,
  interpreters,
  ruby,
  elixir,
  java,
  c,
  dotnet,
  php,
  apple,
  flutter,
  migrations,
  versionControl,
  nix,
  linters,
  documents,
  machine,
];

const known = new Map<string, Program>();
let tablesBuilt = 0;

export function findProgram(name: string): Program | undefined {
  const plain = name.replace(/^(python|pypy|pip|ruby|php|perl)[\d.]+$/, "$1").replace(/^(mkfs|newfs)[._].*/, "$1");
  // A table counts only once it is whole, since the deadline can stop this anywhere.
  for (; !known.has(plain) && tablesBuilt < TABLES.length; tablesBuilt++) {
    for (const entry of TABLES[tablesBuilt]?.() ?? [])
      for (const each of entry.names.split(" ")) known.set(each, entry);
  }
  return known.get(plain);
}

/** What is known of a program beside its grammar, whether or not an entry judges it. */
export function traitsOf(name: string): Traits {
  // A redirect has no program, and a search that fails builds every table.
  if (name === "") return {};
  const entry = findProgram(name) ?? unjudged().find(({ names }) => isListed(name, names));
  const own = Object.entries(entry?.only ?? {}).flatMap(([names, traits]) => (isListed(name, names) ? traits : []));
  return Object.assign({}, entry, ...own);
}

export function programNames(): string[] {
  return [...TABLES, unjudged].flatMap((table) => table().flatMap(({ names }) => names.split(" ")));
}
