import { basename } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { isBuildOutput, isLog } from "../paths/build-output.ts";
import { filesAt, holdsWork, loses } from "../paths/lost-work.ts";
import { isScratch } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, UNKNOWN, type Value } from "../shell/value.ts";
import { brief } from "../wording.ts";

const KEEPS_EXISTING = "-n --no-clobber";

/** A file or folder, and the path that it gets. */
interface Transfer {
  from: string;
  to: string;
}

export function judgeCopy(call: Call, options: Options): void {
  const deep = options.mayHave("-r -R -a --recursive --archive");
  for (const { from, to } of transfers(call, options, deep ? "read-tree" : "read")) {
    if (!keepsExisting(options)) for (const file of replacedBy(from, to, call)) call.overwrites(file);
  }
}

export function judgeMove(call: Call, options: Options): void {
  for (const transfer of transfers(call, options, "write-tree")) {
    const { from, to } = transfer;
    const away = movesAway(transfer, call);
    if (away) call.add(loses(`It moves ${brief(basename(from))} ${away}, which is as good as deleting it.`));
    if (keepsExisting(options)) continue;
    call.overwrites({ value: to });
    call.yields({ kind: "move", ...transfer });
  }
}

/** Says where, if work goes to a place that is emptied without a thought. */
function movesAway({ from, to }: Transfer, { facts, script }: Call): string | undefined {
  if (isScratch(to, facts)) return holdsWork(from, facts) ? "out to the temp folder" : undefined;
  const isOlder = facts.kindOf(from) === "folder" || facts.predatesSession(from);
  const isBuried = script === undefined && isOlder && (isLog(to) || isBuildOutput(to, facts)) && holdsWork(from, facts);
  return isBuried && !facts.git.canRestore([from]) ? "in among logs or build output" : undefined;
}

/** Of `-n` and `-f`, the last one counts. */
function keepsExisting(options: Options): boolean {
  return options.has(KEEPS_EXISTING) && !options.mayHave("-f --force -i");
}

/** Judges the paths of a copy or move. Into a folder, it writes the source's name there. */
function transfers(call: Call, options: Options, access: "read" | "read-tree" | "write-tree"): Transfer[] {
  const writes = access === "read" ? "write" : "write-tree";
  const named = options.valuesOf("-t --target-directory");
  const sources = named.length > 0 ? options.operands : options.operands.slice(0, -1);
  const target = named.at(-1) ?? options.operands.at(-1);
  for (const source of sources) call.touch(source, access);
  if (!target) return [];

  const path = call.pathOf(target);
  const intoFolder = !options.has("-T") && (named.length > 0 || sources.length > 1 || isFolder(target, path, call));
  if (!isFolder(target, path, call) || options.has("-T") || sources.length === 0) call.touch(target, writes);
  // A glob may bring sources of its own.
  if (target.glob) call.touch(target, access);
  if (path.startsWith("/dev/")) return [];

  return sources.flatMap((source) => {
    // BSD's cp copies what is inside `folder/`.
    const isContents = access === "read-tree" && /\/\.?$/.test(source.value);
    const name = isContents ? "" : basename(source.value);
    call.touch({ ...source, glob: source.glob || target.glob, value: `${target.value}/${name}` }, writes);
    if (access === "write-tree" && source.standIn && isLiteral(target) && !intoFolder) {
      call.add(loses(`More than one file is moved onto ${brief(target)}, and only the last is left.`));
    }
    const destinations = target.glob ? filesAt(target, call.cwd, call.facts) : [];
    if (destinations.length > 0 && !keepsExisting(options)) call.overwrites(target);
    // A name that is made from each source's own, as in `$f.bak`.
    if ((target.standIn || path === UNKNOWN) && !isScratch(path, call.facts)) return [];
    return sourcesOf(source, call).map((from) => {
      const inside = isContents ? path : `${path}/${source.glob ? basename(from) : name}`;
      return { from, to: intoFolder ? call.facts.realPath(inside) : path };
    });
  });
}

/** A glob that matches nothing now stands for what it will match. */
function sourcesOf(source: Word, call: Call): string[] {
  const found = filesAt(source, call.cwd, call.facts);
  return found.length > 0 ? found : [call.pathOf(source)];
}

function isFolder({ value }: Word, path: string, { facts, earlier }: Call): boolean {
  if (/(^|\/)\.{0,2}$/.test(value) || facts.tempFolders.includes(path)) return true;
  return facts.kindOf(path) === "folder" || earlier.madeFolder(path);
}

/** The files that a copy writes over, in all the folders that both sides have. */
function replacedBy(from: string, to: string, call: Call): Value[] {
  const { facts } = call;
  if (facts.kindOf(to) !== "folder") return [{ value: to }];
  if (!holdsWork(to, facts)) return [];
  const shared = facts.list(from).filter(({ name }) => facts.exists(`${to}/${name}`));
  return shared.flatMap(({ name }) => replacedBy(`${from}/${name}`, `${to}/${name}`, call));
}
