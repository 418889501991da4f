import { basename, dirname, relative } from "node:path";
import { isLoopbackUrl } from "../../base/loopback.ts";
import type { Call } from "../engine/call.ts";
import { losesData, losesFiles } from "../engine/verbs.ts";
import { HAZARDS, type Import, type Language, roleOf, rolesOf } from "../languages/language.ts";
import { isAlarming, judgeUseOfProject, roleOfImported } from "../languages/project-calls.ts";
import { type FileUse, isHazard, type Reading, readCode } from "../languages/read-code.ts";
import { judgeAccess } from "../paths/access.ts";
import { isInTemp } from "../paths/places.ts";
import { isSecretVariable } from "../secrets/names.ts";
import { UNKNOWN } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { changedBehind, isFile, modulesOf, searchedFrom, textAt } from "./changed-code.ts";
import { ratingOfName } from "./task-names.ts";

const MAX_FILES = 40;
const MAX_NAMED = 3;
const READS_FOLDER = /walk|(?<!is_?)dir$|entries|children/i;
/** A text that starts with another name, such as `/api/users`, is more likely a route than a path. */
const SYSTEM_PATH = /^(~\/|\/(etc|home|root|Users|usr|var|opt|srv|mnt|Library|Volumes|private|proc|sys|tmp)(\/|$))/;

/** Judges code that the agent wrote, with the changed modules that it imports. */
export class UnprovenCode {
  #call: Call;
  #language: Language;
  /** Where modules are looked for by name. */
  #searched: string[];
  #seen = new Set<string>();
  /** The modules of which it is known whether they have changed. */
  #followed: Set<string>;
  #read = new Set<string>();

  constructor(call: Call, language: Language, folder: string, followed = new Set<string>()) {
    this.#followed = followed;
    this.#call = call;
    this.#language = language;
    this.#searched = searchedFrom(call, folder);
    call.raise("unproven-code", "runs new code, which shows no harm that cannot be undone");
    if (call.cwd === UNKNOWN) call.raise("unknown-word", "runs in a folder that is not known until then");
    else if (!this.#isNear(call.realCwd))
      call.raise("outside-project", `runs in ${brief(call.cwd)}, outside the project`);
  }

  judgeFile(path: string, isImported = true): void {
    const call = this.#call;
    if (this.#seen.has(path)) return;
    this.#seen.add(path);
    const subject = `runs ${brief(call.facts.projectOf(path) ? relative(call.realCwd, path) : path)}, which`;
    const text = textAt(call, path);
    if (text === undefined && call.earlier.wasWritten(path))
      call.raise("runs-code", `${subject} this same command writes`);
    else if (text === undefined || this.#seen.size > MAX_FILES)
      call.raise("unread-code", `${subject} is too large to read`);
    else {
      // uv installs what such a block lists.
      if (/^# dependencies *= *\[\s*[^\s\]]/m.test(text)) call.raise("install", `${subject} lists packages to install`);
      this.judge(readCode(text, this.#language, { cwd: call.realCwd, file: path, isImported }), subject, dirname(path));
    }
  }

  /** `subject` is completed by what the code does. */
  judge(reading: Reading, subject: string, folder: string): void {
    const call = this.#call;
    const { hazards, doubts, files, imports, variables } = reading;
    const distinct = new Map(files.map((use) => [JSON.stringify(use), use]));
    // What it lists, it may go on to read.
    const readsAny = files.some(({ role, paths }) => role === "reads" && !paths);
    for (const use of distinct.values()) this.#judgeUse(use, reading, readsAny);
    const own = imports.flatMap((found) => this.#judgeImport(found, folder, reading));
    const ownImports = imports.filter(
      (found) => modulesOf(call, this.#language, found, folder, this.#searched).length > 0,
    );
    if (own.length > 0) judgeUseOfProject(reading, ownImports);
    // A walk that is written out by hand starts from one of the folders that it names.
    if (readsAny && files.some(({ role, by, paths }) => role === "lists" && !paths && READS_FOLDER.test(by))) {
      const named = [...reading.texts].filter((value) => /^\.?\w|^\.$/.test(value) && this.#isFolder(value));
      for (const value of named) call.touch({ value }, "read-tree");
    }
    for (const text of reading.texts) this.#judgeText(text, reading, own.length > 0);
    for (const name of variables) {
      if (isSecretVariable(name)) call.raise("secret", `${subject} reads ${brief(name)}, which may hold a secret`);
      else if (/^(HOME|USERPROFILE|XDG_\w+|TAPGATE_\w+)$/.test(name)) hazards.set("leaves", name);
    }

    const named = Object.entries(HAZARDS).flatMap(([kind, does]) => {
      const name = hazards.get(kind as keyof typeof HAZARDS);
      return name ? `${does} (${brief(name)})` : [];
    });
    // A project's script is forgiven `runs-code`.
    const rule = call.script === undefined ? "runs-code" : "unread-code";
    if (named.length > 0) call.raise(rule, `${subject} ${named.slice(0, MAX_NAMED).join(", and ")}`);
    else if (doubts[0]) call.raise("unread-code", `${subject} ${doubts[0]}`);
    for (const path of changedBehind(call, this.#language, own, this.#searched, this.#followed)) this.judgeFile(path);
  }

  #isFolder(value: string): boolean {
    return this.#call.facts.kindOf(this.#call.pathOf({ value })) === "folder";
  }

  #isNear(path: string): boolean {
    return this.#call.facts.projectOf(path) !== undefined || isInTemp(path, this.#call.facts);
  }

  #judgeUse(use: FileUse, { hazards, doubts }: Reading, readsAny: boolean): void {
    const call = this.#call;
    const { role, by, paths, targets } = use;
    const onlyLooks = isListed(role, "lists globs reads");
    if (!paths || (isListed(role, "copies moves") && !targets)) {
      if (!onlyLooks)
        doubts.push(`${role === "searches" ? "imports from" : "writes to"} a path that is computed (${by})`);
      return;
    }
    for (const value of paths) {
      const path = call.pathOf({ value: role === "globs" ? value.replace(/[^/]*[*?[].*/s, "") || "." : value });
      if (value.includes("://")) hazards.set("network", by);
      else if (value.startsWith("|")) hazards.set("starts", by);
      else if (role !== "writes" && !this.#isNear(path) && !path.startsWith("/dev/")) hazards.set("leaves", value);

      const start = (...words: string[]) =>
        call.run(
          words.map((text) => ({ text, value: text })),
          "runner",
        );
      if (role === "searches") this.#searched.push(path);
      else if (role === "globs")
        call.touch({ value, glob: true, hidden: by !== "glob.glob" }, readsAny ? "read" : "list");
      else if (role === "lists") call.touch({ value }, readsAny && READS_FOLDER.test(by) ? "read-tree" : "list");
      else if (role === "makesFolder") start("mkdir", "-p", "--", value);
      else if (targets) for (const target of targets) start(role === "copies" ? "cp" : "mv", "--", value, target);
      else touchFile(call, role, value, this.#read);
    }
  }

  /** Returns the files of the project or the temp folder that it loads. */
  #judgeImport(found: Import, folder: string, { hazards, doubts }: Reading): string[] {
    const [call, language] = [this.#call, this.#language];
    const { module, names } = found;
    if (module === undefined) {
      hazards.set("evaluates", "an import that is computed");
      return [];
    }
    const fullNames = [module, ...names.map(([, full]) => full)];
    for (const name of fullNames) {
      const role = name === module ? roleOf(name, language) : roleOfImported(name, language);
      if (isHazard(role) && !hazards.has(role)) hazards.set(role, name);
    }

    const candidates = [...new Set(language.filesOf(found, folder, this.#searched))].map((value) =>
      call.pathOf({ value }),
    );
    const own = candidates.filter((path) => isFile(call, path));
    const isByPath = /^[./]/.test(module);
    const isInstalled = (path: string) => /\/(node_modules|site-packages)\//.test(path);
    if (candidates.some((path) => call.outcome.writes.includes(path))) hazards.set("evaluates", `it writes ${module}`);
    else if (own.length > 0 || (isByPath && candidates[0] && call.facts.projectOf(candidates[0]))) {
      const harm = typeof ratingOfName(basename(module)) === "object" || names.some(([, full]) => isAlarming(full));
      if (!own.every((path) => this.#isNear(path))) hazards.set("leaves", module);
      else if (harm || isInstalled(`/${module}`))
        doubts.push(`imports ${brief(fullNames.at(-1) ?? "")}, which may do harm`);
      call.executes(...candidates.filter((path) => !own.includes(path)));
    } else if (!roleOf(module, language) && !rolesOf(language).has(`${module}.`))
      doubts.push(`imports the unknown module ${brief(module)}`);
    else if (names.some(([local]) => local === "*") && rolesOf(language).has(`${module}.`))
      doubts.push(`passes on ${brief(module)} under another name`);

    for (const path of own) if (path.endsWith(".json")) call.touch({ value: path }, "read");
    return own.filter((path) => !path.endsWith(".json"));
  }

  #judgeText(text: string, { hazards, doubts, files }: Reading, callsProject: boolean): void {
    const call = this.#call;
    // The project's own code may do anything with what it is handed.
    const mayBeOpened = callsProject || files.some(({ paths }) => !paths);
    if (mayBeOpened && /^\w+:\/\/\S+$/.test(text) && !isLoopbackUrl(text))
      doubts.push(`names the address ${brief(text)}`);
    if (callsProject && losesFiles(text)) hazards.set("starts", text);
    if (callsProject && losesData(text)) hazards.set("database", "SQL that deletes or overwrites");
    const [start = "", ...later] = text.split(UNKNOWN);
    // In `${root}/.env`, the end alone tells.
    for (const piece of later.filter((each) => /^\/\S+$/.test(each)))
      call.add(
        ...judgeAccess(
          { value: /^\/\.\w+\//.test(piece) ? `~${piece}` : `.${piece}` },
          "mention",
          call.cwd,
          call.facts,
        ).filter(({ rule }) => rule === "secret"),
      );
    const value = start.replace(/(?<=\/)(\{|%s).*/, "");
    if (!/[./]/.test(value) || /[\s\\]|:\/\/|^\.?\/*$/.test(value)) return;

    const isLeftOut = (rule: string) => rule === "protected-path" && !value.includes("/");
    const word = { value, glob: /^[\w./-]+\*$/.test(value) };
    call.add(...judgeAccess(word, "mention", call.cwd, call.facts).filter(({ rule }) => !isLeftOut(rule)));
    const path = call.pathOf({ value });
    const isPath = SYSTEM_PATH.test(value) || (mayBeOpened && call.facts.exists(path));
    if (isPath && !this.#isNear(path) && !path.startsWith("/dev/")) hazards.set("leaves", value);
  }
}

/** Code that read a file before it writes it is an edit, as `sed -i` is. */
export function touchFile(call: Call, role: FileUse["role"], value: string, read: Set<string>): void {
  if (role === "reads") read.add(value);
  if (role === "lists" || role === "reads") call.touch({ value }, role === "lists" ? "list" : "read");
  else call.touch({ value }, role === "writes" && !read.has(value) ? "replace" : "write");
}
