import { basename, join } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { isBuildOutput, isLog } from "../paths/build-output.ts";
import { filesAt, holdsWork, loses, ownersFiles } from "../paths/lost-work.ts";
import { asOwnPattern, isPlainPath, someWithin } from "../paths/named-files.ts";
import { isScratch } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, UNKNOWN, type Value } from "../shell/value.ts";
import { brief } from "../wording.ts";

const KEEPS_EXISTING = "-n --no-clobber";
const PLAIN_REMOVAL_FLAGS = "-r -R -f -v -d -q --recursive --force --verbose --quiet";
/** Others go by the same names, or keep what they remove. */
const PLAIN_REMOVERS = ["rm", "rmdir", "unlink", "rimraf", "git rm"];

/** A file or folder, and the path that it gets. A link stands for itself. */
interface Transfer {
  from: string;
  to: string;
}

export function yieldRemoval(call: Call, options: Options, targets: Value[], recursive: boolean, trusted = true): void {
  const isUnderstood = trusted && PLAIN_REMOVERS.includes(call.name) && options.hasOnly(PLAIN_REMOVAL_FLAGS);
  const plain = isUnderstood && targets.every((word) => isPlainPath(word, call.realCwd, call.facts));
  call.yields({ kind: "remove", by: call.name, recursive, plain, ...call.entries(targets) });
}

export function judgeCopy(call: Call, options: Options): void {
  const deep = options.mayHave("-r -R -a --recursive --archive");
  for (const { from, to } of transfers(call, options, deep ? "read-tree" : "read")) {
    if (!keepsExisting(options))
      for (const file of replacedBy(call.facts.realPath(from), call.facts.realPath(to), call)) call.overwrites(file);
  }
}

export function judgeMove(call: Call, options: Options): void {
  for (const { from, to } of transfers(call, options, "write-tree")) {
    const source = from === UNKNOWN ? undefined : from;
    const real = { from: source ? call.facts.realPath(source) : UNKNOWN, to: call.facts.realPath(to) };
    const away = movesAway(real, call);
    if (away) call.add(loses(`It moves ${brief(basename(real.from))} ${away}, which is as good as deleting it.`));
    const keeps = keepsExisting(options);
    if (!keeps) call.overwrites({ value: to });
    if (!to.includes(UNKNOWN)) call.yields({ kind: "move", from: source, to, keepsExisting: keeps });
  }
}

/** Says where, if work goes to a place that is emptied without a thought. */
function movesAway({ from, to }: Transfer, { facts, script }: Call): string | undefined {
  if (isScratch(to, facts)) return holdsWork(from, facts) ? "out to the temp folder" : undefined;
  const isBuried = script === undefined && (isLog(to) || isBuildOutput(to, facts)) && holdsWork(from, facts);
  return isBuried &&
    (facts.kindOf(from) === "folder" || ownersFiles([from], facts).length > 0) &&
    !facts.git.canRestore([from])
    ? "in among logs or build output"
    : undefined;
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
  for (const source of sources) call.judgePath(source, access);
  if (!target) return [];

  const path = call.pathOf(target);
  const intoFolder = !options.has("-T") && (named.length > 0 || sources.length > 1 || isFolder(target, path, call));
  if (!isFolder(target, path, call) || options.has("-T") || sources.length === 0) call.judgePath(target, writes);
  // A glob may bring sources of its own.
  if (target.glob) call.judgePath(target, access);
  if (path.startsWith("/dev/")) return [];

  return sources.flatMap((source) => {
    // BSD's cp copies what is inside `folder/`.
    const isContents = access === "read-tree" && /\/\.?$/.test(source.value);
    const name = isContents ? "" : basename(source.value);
    call.judgePath({ ...source, glob: source.glob || target.glob, value: `${target.value}/${name}` }, writes);
    if (access === "write-tree" && source.standIn && isLiteral(target) && !intoFolder) {
      call.add(loses(`More than one file is moved onto ${brief(target)}, and only the last is left.`));
    }
    const destinations = target.glob ? filesAt(target, call.cwd, call.facts) : [];
    if (destinations.length > 0 && !keepsExisting(options)) call.overwrites(target);
    // A name that is made from each source's own, as in `$f.bak`.
    const isNamedLater = (target.standIn || path === UNKNOWN) && !isScratch(path, call.facts);
    const found = call.entries([source]);
    const isPickedLater = found.within.length > 0 || found.unknown;
    if (access === "write-tree" && (isNamedLater || isPickedLater)) yieldRemoval(call, options, [source], true);
    // An earlier part of the command may make the folder or the matches that are copied.
    const isMadeLater = (source.glob || isContents) && !found.paths.some(call.facts.exists);
    if ((isPickedLater || isMadeLater) && intoFolder && !isNamedLater)
      call.yields({ kind: "edit", ...someWithin(path) });
    if (isNamedLater) return [];
    // A glob that matches nothing now stands for what it will match.
    return (found.paths.length > 0 ? found.paths : [call.pathOf(source)]).map((from) => {
      const inside = isContents ? path : join(path, source.glob ? basename(from) : name);
      return { from, to: intoFolder ? inside : (!target.glob && call.entries([target]).paths[0]) || path };
    });
  });
}

function isFolder({ value }: Word, path: string, { facts, earlier }: Call): boolean {
  if (/(^|\/)\.{0,2}$/.test(value) || facts.tempFolders.includes(path)) return true;
  return facts.kindOf(path) === "folder" || earlier.madeFolder(path);
}

/** The files that a copy writes over, in all the folders that both sides have. */
function replacedBy(from: string, to: string, call: Call): Value[] {
  const { facts } = call;
  if (facts.kindOf(to) !== "folder") return [{ value: to }];
  if (!holdsWork(to, facts)) return [asOwnPattern({ value: `${to}/*` })];
  const shared = facts.list(from).filter(({ name }) => facts.exists(`${to}/${name}`));
  return shared.flatMap(({ name }) => replacedBy(`${from}/${name}`, `${to}/${name}`, call));
}
