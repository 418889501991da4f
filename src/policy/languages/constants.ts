import { dirname, join, resolve } from "node:path";
import { NUMBER, UNKNOWN } from "../shell/value.ts";
import type { Code } from "./code.ts";
import { is, itemsOf, type Token } from "./tokens.ts";
import { assignedTo, isDeclared, loopedOver } from "./variables.ts";

/** Every text that an expression can have. Undefined where it is computed. */
export type Texts = string[] | undefined;
type Term = { texts: Texts; last: Token };

export interface Whereabouts {
  cwd: string;
  /** Absent for inline code. */
  file?: string;
  /** Other code may call its functions. */
  isImported?: boolean;
}

const MAX_TEXTS = 50;
const MAX_DEPTH = 12;
const KEYWORDS = "for as import const let var catch function case await";
const CHANGES_TEXT = "insert concat prepend";

/** Works out the paths that code puts together from literals and from variables that hold nothing else. */
export class Constants {
  /** Something was worked out by more than a literal, one assignment and `Path`, which is too little for a proof. */
  guessed = false;
  /** Literals that are only a piece of a path that is known. */
  readonly pieces = new Set<Token>();
  #variables = new Map<string, Texts>();
  #depth = 0;
  #code: Code;
  #place: Whereabouts;

  constructor(code: Code, place: Whereabouts) {
    this.#code = code;
    this.#place = place;
  }

  /** Of the whole argument or assigned value that starts here. */
  valueAt(first: Token | undefined, ends = ", ; do"): Texts {
    const found = first && this.expressionAt(first);
    return found && (!found.last.next || is(found.last.next, ends)) ? found.texts : undefined;
  }

  /** Of the object whose method this is. */
  objectOf(method: Token): Texts {
    let first = method;
    while (first.prev && (is(first, ".") || is(first.prev, ".") || isCalled(first.prev))) first = first.prev;
    const { texts, last } = this.#termAt(first, method);
    return last.next === method.prev ? texts : undefined;
  }

  /** As far as `+` and `/` lead. */
  expressionAt(first: Token): Term {
    let { texts, last } = this.#termAt(first);
    while (texts && is(last.next, "+ /") && last.next?.next) {
      const [sign, start] = [last.next.text, last.next.next];
      const right = this.#termAt(start);
      // `/` binds first, which comes to the same unless a later piece starts from the root.
      texts = sign === "+" ? combine(texts, right.texts, (a, b) => a + b) : joined(texts, right.texts);
      if (texts) this.pieces.add(start);
      [last, this.guessed] = [right.last, true];
    }
    return { texts, last };
  }

  #termAt(first: Token, stop?: Token): Term {
    let { texts, last } = this.#startAt(first);
    while (texts && is(last.next, ".") && last.next?.next && last.next.next !== stop) {
      const member = last.next.next;
      const call = is(member.next, "(") ? member.next : undefined;
      const index = is(member, "parents") && is(member.next, "[") ? member.next : undefined;
      const levels = index?.inner.length === 1 ? Number(index.inner[0]?.text || Number.NaN) + 1 : 0;
      if (is(member, "parent")) texts = texts.map(dirname);
      else if (levels > 0 && levels < MAX_DEPTH) texts = texts.map((text) => join(text, "../".repeat(levels), "."));
      else if (is(member, "resolve absolute") && call) texts = texts.map((text) => resolve(this.#place.cwd, text));
      else return { texts, last };
      [last, this.guessed] = [call ?? index ?? member, true];
    }
    return { texts, last };
  }

  #startAt(first: Token): Term {
    if (first.kind === "string") return { texts: this.#stringAt(first), last: first };
    if (is(first, "(")) return { texts: this.valueAt(first.inner[0], ""), last: first };
    const chain = this.#code.chainAt(first);
    if (!chain?.role || chain.role === "harmless")
      return { texts: first.kind === "name" ? this.#variable(first.text) : undefined, last: first };

    const { name, role, last } = chain;
    const call = is(last.next, "(") ? last.next : undefined;
    const { cwd, file } = this.#place;
    const args = itemsOf(call?.inner);
    const given = () => {
      const texts = args.length > 0 ? args.map((each) => this.valueAt(each)).reduce(joined) : ["."];
      if (texts) for (const each of args.slice(1)) this.pieces.add(each);
      return call && texts;
    };
    this.guessed ||= name !== "pathlib.Path" || args.length !== 1;
    const values: Partial<Record<typeof role, () => Texts>> = {
      joins: given,
      resolves: () => given()?.map((text) => resolve(cwd, text)),
      parent: () => given()?.map(dirname),
      cwd: () => [cwd],
      file: () => (file ? [file] : undefined),
      folder: () => [file ? dirname(file) : cwd],
      temp: () => ["/tmp"],
      newTemp: () => (args.length === 0 ? [`/tmp/tmp${NUMBER}`] : undefined),
    };
    return { texts: values[role]?.(), last: call ?? last };
  }

  #stringAt({ text, inner }: Token): Texts {
    if (text.includes("\\")) return undefined;
    this.guessed ||= inner.length > 0;
    const fill = (texts: Texts, field: Token) =>
      combine(texts, this.valueAt(field.inner[0], ""), (whole, part) => whole.replace(UNKNOWN, () => part));
    return inner.reduce(fill, [text]);
  }

  /** All that it is ever given, provided that each place where it stands either gives it a known value or only reads it. */
  #variable(name: string): Texts {
    if (this.#variables.has(name) || this.#depth > MAX_DEPTH || this.#code.bound.has(name))
      return this.#variables.get(name);
    this.#variables.set(name, undefined);
    this.#depth++;
    const given = this.#code
      .uses(name)
      .filter((use) => !isOnlyRead(use, this.#code.language.syntax.pattern === undefined));
    const texts = given.length > 0 ? union(given.map((use) => this.#givenAt(use))) : undefined;
    this.#depth--;
    this.guessed ||= given.length > 1;
    this.#variables.set(name, texts);
    return texts;
  }

  #givenAt(use: Token): Texts {
    const { prev, parent } = use;
    this.guessed ||= isDeclared(use);
    if (assignedTo(use)) return this.valueAt(assignedTo(use), isDeclared(use) ? ", ;" : ";");
    this.guessed = true;
    const items = loopedOver(use, this.#code);
    if (items) return union(items.map((item) => this.valueAt(item, ", ; :")));
    if (is(prev, "as") && is(prev?.prev?.prev, "TemporaryDirectory") && prev?.prev?.inner.length === 0)
      return [`/tmp/tmp${NUMBER}`];
    if (parent?.prev && is(parent.prev.prev, "def function")) return this.#passedFor(use, parent, parent.prev);
    const arrow = is(parent?.next, "=>") && is(parent?.prev, "=") ? parent?.prev?.prev : undefined;
    return parent && arrow && is(arrow.prev, "const") ? this.#passedFor(use, parent, arrow) : undefined;
  }

  /** What the calls of a function pass for a parameter. */
  #passedFor(parameter: Token, parameters: Token, name: Token): Texts {
    const at = itemsOf(parameters.inner).indexOf(parameter);
    const calls = this.#code.uses(name.text).filter((use) => use !== name);
    const passed = calls.map((call) => {
      const args = this.#code.argumentsOf(call)?.slice(0, at + 1);
      return args?.some((each) => is(each, "* ...")) ? undefined : this.valueAt(args?.[at]);
    });
    return calls.length > 0 && !this.#place.isImported ? union(passed) : undefined;
  }
}

function isCalled(token: Token): boolean {
  const { kind, next } = token;
  return kind !== "sign" && is(next, "( [") && !is(token, "with in if return and or not");
}

function isOnlyRead({ prev, next, parent }: Token, isPython: boolean): boolean {
  if (is(next, ".")) return !is(next?.next, CHANGES_TEXT) && !next?.next?.text.endsWith("!");
  if (is(next, "+ / % == != === !==")) return true;
  const isLast = !next || is(next, "; :");
  if (is(prev, "+ / % in of return puts") || (is(prev, "=") && isLast)) return !is(next, "= [ <<");
  if (parent?.parent?.kind === "string") return !prev && (!next || next.kind === "string" || is(next, "!"));
  // Elsewhere these are an assignment, and a parameter before the type of a result.
  if (!isPython && (is(next, "=") || is(parent?.next, ":"))) return false;
  // An argument, or the keyword before one.
  return isCall(parent) && (!prev || is(prev, ", =")) && (!next || is(next, ", ="));
}

/** Each argument of a call asks this of it. */
const bindsNames = new WeakMap<Token, boolean>();

/** Not a list of parameters, nor one that holds a comprehension or a lambda, which all give names new values. */
function isCall(group: Token | undefined): boolean {
  if (!group || !is(group, "(") || group.prev?.kind !== "name" || is(group.prev, KEYWORDS)) return false;
  const opensBody = is(group.next, "=> {") && !is(group.prev, "if while") && !is(group.prev.prev, ".");
  if (opensBody || is(group.prev.prev, "def function")) return false;
  if (!bindsNames.has(group))
    bindsNames.set(
      group,
      group.inner.some((each) => is(each, "for lambda")),
    );
  return !bindsNames.get(group);
}

function union(all: Texts[]): Texts {
  const texts = all.includes(undefined) ? undefined : [...new Set(all.flatMap((each) => each ?? []))];
  return texts && texts.length <= MAX_TEXTS ? texts : undefined;
}

function combine(left: Texts, right: Texts, combined: (a: string, b: string) => string): Texts {
  const texts = left && right && union(left.map((a) => right.map((b) => combined(a, b))));
  return texts?.some((text) => text.length > 4096) ? undefined : texts;
}

/** Languages differ on a later piece that starts from the root. */
export function joined(left: Texts, right: Texts): Texts {
  return right?.some((text) => text.startsWith("/"))
    ? undefined
    : combine(left, right, (a, b) => (a ? `${a}/${b}` : b));
}
