import { type Import, type Language, type Role, roleOf } from "./language.ts";
import { is, itemsOf, type Token, tokenize, upTo } from "./tokens.ts";

/** A dotted name such as `os.path.join`, under the name of the module that it came from. */
export interface Chain {
  name: string;
  last: Token;
  role?: Role;
}

/** The tokens of a piece of code, and what its names stand for. Scopes are not told apart. */
export class Code {
  readonly language: Language;
  readonly tokens: Token[];
  readonly imports: Import[] = [];
  /** The tokens that imports account for. */
  readonly imported = new Set<Token>();
  readonly bound = new Map<string, string>();
  #uses = new Map<string, Token[]>();

  constructor(text: string, language: Language) {
    this.language = language;
    this.tokens = tokenize(text, language.syntax);
    for (const token of this.tokens) {
      if (token.kind !== "name" || is(token.prev, ".") || this.imported.has(token)) continue;
      if (!this.#uses.get(token.text)?.push(token)) this.#uses.set(token.text, [token]);
      this.imports.push(...language.importsAt(token).map((found) => this.#bind(found)));
    }
    for (const [name, uses] of this.#uses)
      this.#uses.set(
        name,
        uses.filter((token) => !this.imported.has(token)),
      );
  }

  #bind(found: Import): Import {
    for (const token of found.tokens) this.imported.add(token);
    for (const [local, full] of found.names) {
      // A name that two modules share could be either.
      if ((this.bound.get(local) ?? full) !== full) return { ...found, names: [["*", full]] };
      this.bound.set(local, full);
    }
    return found;
  }

  /** Each place where a variable of this name stands. */
  uses(name: string): Token[] {
    return this.#uses.get(name) ?? [];
  }

  /** Undefined where it starts at one of the code's own variables. */
  chainAt(first: Token): Chain | undefined {
    const { builtIn } = this.language;
    const [inPlace] = is(first.next, "(") ? this.language.importsAt(first) : [];
    let last = (inPlace && first.next) || first;
    let name = inPlace?.module ?? this.bound.get(first.text);
    if (builtIn === undefined || is(first, builtIn)) name ??= first.text;
    if (name === undefined || first.kind !== "name") return undefined;
    while (is(last.next, ".") && last.next?.next?.kind === "name") {
      last = last.next.next;
      name += `.${last.text}`;
    }
    // Node has each function in three forms.
    name = name.replace(/^fs\.(promises|default)\b/, "fs").replace(/^((fs|Deno|Bun)\.\w+)Sync\b/, "$1");
    return { name, last, role: roleOf(name, this.language) };
  }

  /** The first token of each argument. Undefined where it is not called. */
  argumentsOf({ next }: Token): Token[] | undefined {
    if (is(next, "(")) return itemsOf(next?.inner);
    return this.language.bareCalls && next?.kind !== "sign" ? itemsOf(upTo(next)) : undefined;
  }
}
