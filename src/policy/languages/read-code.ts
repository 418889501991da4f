import { brief, isListed } from "../wording.ts";
import { type Chain, Code } from "./code.ts";
import { Constants, joined, type Texts, type Whereabouts } from "./constants.ts";
import { type FileRole, HAZARDS, type Import, type Language, type Role, rolesOf } from "./language.ts";
import { is, type Token } from "./tokens.ts";

const MAX_LENGTH = 200_000;
const MAX_CHAIN = 40;
const FILE_ROLES = "lists globs reads opens writes appends makesFolder copies moves searches";
const MODE = /^[rwax][bt+]{0,2}(:[\w-]+)?$/;

export interface FileUse {
  role: Exclude<FileRole, "opens">;
  /** The function, for a reason to name. */
  by: string;
  paths: Texts;
  /** Where it copies or moves them. */
  targets?: Texts;
  /** The paths are beyond doubt. */
  isSure: boolean;
}

/** What a piece of code does, as far as its text shows. */
export interface Reading {
  /** Absent where it could not be read. */
  code?: Code;
  imports: Import[];
  /** For each kind, the first name that shows it. */
  hazards: Map<keyof typeof HAZARDS, string>;
  /** Each completes "code that …". */
  doubts: string[];
  /** In the order in which they happen. */
  files: FileUse[];
  /** The environment variables that it names. */
  variables: string[];
  /** Its members, each with the name that its expression starts from. */
  members: { member: Token; root: Token }[];
  /** Its literals and the paths that it puts together, whatever it does with them. */
  texts: Set<string>;
}

/** Reads Python, JavaScript, TypeScript or Ruby. This guards against mistakes, and is no proof. */
export function readCode(text: string, language: Language, place: Whereabouts): Reading {
  const reading: Reading = {
    imports: [],
    hazards: new Map(),
    doubts: [],
    files: [],
    variables: [],
    members: [],
    texts: new Set(),
  };
  if (text.length > MAX_LENGTH) return { ...reading, doubts: ["is too large to read"] };
  try {
    const code = new Code(text, language);
    new Reader(code, place, reading).read();
    return { ...reading, code, imports: code.imports };
  } catch (error) {
    // Brackets can nest deeply enough to exhaust the stack.
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    return { ...reading, doubts: ["tapgate cannot parse"] };
  }
}

export function isHazard(role: Role | undefined): role is keyof typeof HAZARDS {
  return role !== undefined && Object.hasOwn(HAZARDS, role);
}

class Reader {
  #code: Code;
  #constants: Constants;
  /** Apart, so that a guess about some other text leaves its files sure. */
  #paths: Constants;
  #found: Reading;
  #roles: Map<string, Role>;
  /** Members that were read as part of a module's name. */
  #done = new Set<Token>();
  /** By the brackets of their arguments. */
  #calls = new Map<Token, FileUse>();

  constructor(code: Code, place: Whereabouts, found: Reading) {
    this.#code = code;
    this.#constants = new Constants(code, place);
    this.#paths = new Constants(code, place);
    this.#found = found;
    this.#roles = rolesOf(code.language);
  }

  read(): void {
    for (const token of this.#code.tokens) {
      if (this.#code.imported.has(token) || this.#done.has(token)) continue;
      if (token.kind === "command") this.#note("starts", "backticks");
      else if (token.kind === "string") this.#readText(token);
      else if (token.kind !== "name") continue;
      else if (isLabel(token)) this.#readLabel(token);
      // In Ruby, `&:name` calls a method and `::Name` is a constant.
      else if (is(token.prev, ".") ? isValue(token.prev?.prev) : is(token.prev?.prev, "&") && is(token.prev, ":"))
        this.#readMethod(token);
      else this.#readName(token);
    }
  }

  #note(role: keyof typeof HAZARDS, name: string): void {
    if (!this.#found.hazards.has(role)) this.#found.hazards.set(role, name);
  }

  #readLabel({ text, next }: Token): void {
    const role = this.#roles.get(`${text}${next?.text}`);
    if (isHazard(role)) this.#note(role, text);
  }

  #readText(first: Token): void {
    if (this.#constants.pieces.has(first)) return;
    const own = first.kind === "string" ? [first.text] : [];
    for (const text of this.#constants.expressionAt(first).texts ?? own) this.#found.texts.add(text);
  }

  #readName(first: Token): void {
    const chain = this.#code.chainAt(first);
    if (!chain || this.#isOwnVariable(first, chain)) {
      if (is(first.next, ". / +")) this.#readText(first);
      return;
    }
    const { name, last, role } = chain;
    const isModule = this.#roles.has(`${name.split(".", 1)[0]}.`);
    if (role !== "harmless" && this.#roles.has(name)) this.#done.add(last);
    if (isHazard(role)) this.#note(role, name);
    else if (role === "variable") this.#readVariable(first, chain);
    else if (role && isListed(role, FILE_ROLES)) this.#readFile(role as FileRole, name, last);
    else if (role && role !== "harmless") this.#readText(first);
    else if (this.#roles.has(`${name}.`) && (!role || this.#code.bound.has(first.text)))
      this.#found.doubts.push(`passes on ${brief(name)} under another name`);
    else if (!role && isModule) this.#found.doubts.push(`uses ${brief(name)}, which tapgate does not know`);
    else if (is(first.next, ". / +")) this.#readText(first);
  }

  /** Code may call its own variable `os` or `net`, and compare `module`. */
  #isOwnVariable(first: Token, { name, last }: Chain): boolean {
    if (this.#code.bound.has(first.text) || is(last.next, "(")) return false;
    if (name === "module" && is(first.prev, "=== ==")) return true;
    if (!isListed(first.text, "net dns cluster module os method")) return false;
    const isDeclared = ({ prev, next, parent }: Token) =>
      is(prev, "const let var") || is(next, "= =>") || is(parent?.prev?.prev, "function def") || is(parent?.next, "=>");
    return this.#code.uses(first.text).slice(0, 10).some(isDeclared);
  }

  #readMethod(method: Token): void {
    const { text, next } = method;
    const args = this.#code.argumentsOf(method);
    const role = this.#roles.get(`.${text}.${next?.next?.text}`) ?? this.#roles.get(`.${text}`);
    const onPath = this.#roles.get(`@${text}`);
    let root = method;
    for (let steps = 0; steps < MAX_CHAIN && root.prev && continuesExpression(root); steps++) root = root.prev;
    this.#found.members.push({ member: method, root });
    // A request has a `query` too.
    if (text === "query" && !args) return;
    if (isHazard(role)) this.#note(role, text);
    else if (onPath && (args || !isListed(onPath, "lists globs")))
      this.#readFile(onPath as FileRole, text, method, true);
    else if (role === "writes" && !onlyFormats(method, args)) this.#readFile(role, text, method);
    else if (is(method, "delete writer write") && is(method.prev?.prev?.prev, "file"))
      this.#note(text === "delete" ? "deletes" : "changes", text);
    else if (this.#movesPath(method, args)) this.#note("changes", text);
  }

  /** A string's `replace` takes two arguments and a list's `copy` none, where a path's take one. */
  #movesPath(method: Token, args: Token[] | undefined): boolean {
    if (is(method, "delete writer write") && this.#code.uses("Bun").length > 0)
      return !is(method.prev?.prev, "stdout stderr");
    if (!is(method, "rename replace copy move") || args?.length !== 1) return false;
    const hasPaths = this.#code.imports.some(({ module }) => module === "pathlib");
    return hasPaths && (!is(args[0]?.next, "=") || is(args[0], "target"));
  }

  #readVariable(first: Token, { name, last }: Chain): void {
    const parts = name.split(".");
    const [member, further] = parts.slice(parts.findIndex((part) => /^(get)?env/i.test(part)) + 1);
    const group = is(last.next, "( [") && !further ? last.next : undefined;
    const isLookup = member === undefined || isListed(member, "get fetch has key? setdefault");
    const names = isLookup
      ? this.#constants.valueAt(group?.inner[0])
      : /^([A-Z_\d]+|npm_\w+)$/.test(member) && !group && [member];
    if (names) this.#found.variables.push(...names);
    else if (!is(first.prev, "in") || first.prev?.prev?.kind !== "string") this.#note("environment", name);
  }

  #readFile(role: FileRole, by: string, callee: Token, onObject = false): void {
    const constants = this.#paths;
    const args = this.#code.argumentsOf(callee);
    const [first, ...rest] = args ?? [];
    // `readFileSync(0)` reads the input.
    if (role === "reads" && first?.kind === "other") return;
    let paths = onObject ? constants.objectOf(callee) : constants.valueAt(role === "searches" ? args?.at(-1) : first);
    if (role === "lists" && args?.length === 0 && !onObject) paths = ["."];
    if (role === "globs" && onObject)
      paths = joined(joined(paths, [by === "rglob" ? "**" : "."]), constants.valueAt(first));
    const targets = isListed(role, "copies moves") ? constants.valueAt(rest[0]) : undefined;
    const roles = role === "opens" ? this.#rolesOfMode(onObject ? args : args && rest, first) : [role];
    if (!roles) this.#addFile(callee, { role: "writes", by, paths: undefined, isSure: false });
    for (const each of roles ?? [])
      this.#addFile(callee, { role: each, by, paths, targets, isSure: !constants.guessed });
  }

  /** What stands among the arguments of a call happens before it. */
  #addFile(callee: Token, use: FileUse): void {
    const { files } = this.#found;
    let around = callee.parent;
    while (around && !this.#calls.has(around)) around = around.parent;
    const outer = around && this.#calls.get(around);
    files.splice(outer ? files.lastIndexOf(outer) : files.length, 0, use);
    if (callee.next) this.#calls.set(callee.next, use);
  }

  #rolesOfMode(args: Token[] | undefined, first: Token | undefined): FileUse["role"][] | undefined {
    if (!args || is(first, "* **")) return undefined;
    let mode = "r";
    for (const [at, argument] of args.entries()) {
      const isKeyword = is(argument.next, "= :");
      const value = isKeyword ? argument.next?.next : argument;
      if (isKeyword ? is(argument, "mode") : at === 0)
        mode = value?.kind === "string" && (!value.next || is(value.next, ", ; do")) ? value.text : "";
      else if (!isKeyword || !is(argument, "encoding errors newline headers")) return undefined;
    }
    if (!MODE.test(mode)) return undefined;
    const reads = /^r|\+/.test(mode) ? (["reads"] as const) : [];
    return /^[wax]|\+/.test(mode) ? [...reads, mode.startsWith("w") ? "writes" : "appends"] : [...reads];
  }
}

/** Without a path, `to_csv(index=False)` and its kin give text. */
function onlyFormats({ text }: Token, args: Token[] | undefined): boolean {
  const isSetting = (each: Token) => text.startsWith("to_") && is(each.next, "=") && !/path|buf|writer/.test(each.text);
  return args?.every(isSetting) ?? false;
}

function continuesExpression(token: Token): boolean {
  const isApplied = is(token, "( [") && token.prev?.kind !== "sign";
  return is(token, ".") || is(token.prev, ".") || isApplied;
}

function isValue(token: Token | undefined): boolean {
  return token !== undefined && (token.kind !== "sign" || is(token, "! ... ."));
}

/** The name of a key, which calls nothing. */
function isLabel({ prev, next, parent }: Token): boolean {
  const isInList = is(parent, "{ (") && parent?.parent?.kind !== "string" && (!prev || is(prev, ", ;"));
  return isInList && is(next, is(parent, "(") ? "= :" : ":");
}
