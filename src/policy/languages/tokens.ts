import { UNKNOWN } from "../shell/value.ts";
import { isListed } from "../wording.ts";

export interface Token {
  /** A `command` is Ruby's backticks. `other` is a number or a regular expression. */
  kind: "name" | "sign" | "group" | "string" | "command" | "other";
  /** A group's is its opening bracket, and a line's end is `;`. A string's has `UNKNOWN` for each field. */
  text: string;
  /** What a group holds, or a group for each field of a string. */
  inner: Token[];
  parent?: Token;
  prev?: Token;
  next?: Token;
}

export interface Syntax {
  /** Blanks and comments. These patterns are all sticky. */
  skipped: RegExp;
  name: RegExp;
  /** Each way to open a string, with its quote or bracket as the last group, and what opens a field in it. */
  strings: { opens: RegExp; field?: string; kind?: "command" | "words" }[];
  /** Where a value may start, a slash opens one of these. */
  pattern?: RegExp;
  /** Its last group is the word that ends it. */
  heredoc?: RegExp;
}

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const SIGN = /\.\.\.?|[?&]\.|::|=>|[=!]==?|(\*\*|\/\/|<<|>>|&&|\|\||\?\?|[-+*/%&|^<>:])=?|[=,;.?!~@]/y;
const NUMBER = /0[xob][\da-f_]+|\d[\d_]*(\.\d[\d_]*)?(e[+-]?\d+)?/iy;
const CONTINUES_LINE = /\s*(\??\.(?!\.)|[+?:]|&&|\|\|)/y;
const HEREDOC_END = "\x02";

/** Every token in the order of the text. Throws a SyntaxError where brackets or quotes do not pair up. */
export function tokenize(code: string, syntax: Syntax): Token[] {
  let source = code.replaceAll("\r\n", "\n");
  let at = 0;
  const all: Token[] = [];
  const isPython = syntax.pattern === undefined;
  // Languages differ on whether these end a comment.
  if (/[^\n\t -\uffff]|[\u2028\u2029]/.test(source)) throw new SyntaxError();

  function take(pattern: RegExp | undefined): RegExpExecArray | undefined {
    if (pattern) pattern.lastIndex = at;
    const match = pattern?.exec(source) ?? undefined;
    at += match?.[0].length ?? 0;
    return match;
  }

  function skip(text: string): boolean {
    const isNext = source.startsWith(text, at);
    if (isNext) at += text.length;
    return isNext;
  }

  function add(parent: Token, kind: Token["kind"], text: string): Token {
    const token: Token = { kind, text, inner: [], parent, prev: parent.inner.at(-1) };
    if (token.prev) token.prev.next = token;
    parent.inner.push(token);
    all.push(token);
    return token;
  }

  function readGroup(group: Token, closer?: string): void {
    for (take(syntax.skipped); closer ? !skip(closer) : at < source.length; take(syntax.skipped)) {
      // What follows the colon in a field is a format, which is text with fields of its own.
      if (isPython && group.parent?.kind === "string" && skip(":")) {
        readString(add(group, "string", ""), "}", "{", true);
        return;
      }
      if (!skip("\n")) readToken(group);
      else if (endsStatement(group)) add(group, "sign", ";");
    }
  }

  function endsStatement({ text, inner, parent }: Token): boolean {
    if (isPython) return !parent;
    CONTINUES_LINE.lastIndex = at;
    return !isListed(text, "( [") && !is(inner.at(-1), ", = + . ;") && !CONTINUES_LINE.test(source);
  }

  function readToken(group: Token): void {
    for (const { opens, field, kind = "string" } of syntax.strings) {
      const quote = take(opens)?.at(-1);
      if (quote === undefined) continue;
      const string = add(group, kind === "words" ? "string" : kind, "");
      readString(string, CLOSERS[quote] ?? quote, field);
      if (kind === "words") splitIntoList(string);
      return;
    }
    const heredoc = take(syntax.heredoc);
    const bracket = source.charAt(at);
    if (heredoc) readHeredoc(group, heredoc);
    else if (CLOSERS[bracket] && skip(bracket)) readGroup(add(group, "group", bracket), CLOSERS[bracket]);
    else if (expectsValue(group.inner.at(-1)) && take(syntax.pattern)) add(group, "other", "");
    else if (/\d/.test(bracket)) add(group, "other", take(NUMBER)?.[0] ?? "");
    else {
      const name = take(syntax.name);
      const [text] = name ?? take(SIGN) ?? [];
      if (text === undefined) throw new SyntaxError();
      add(group, name ? "name" : "sign", /^([?&]\.|::)$/.test(text) && !isPython ? "." : text);
    }
  }

  function readString(string: Token, closer: string, field?: string, isFormat = false): void {
    while (!skip(closer)) {
      const isOneLine = !syntax.heredoc && isListed(closer, `' "`);
      if (at >= source.length || (isOneLine && source[at] === "\n")) throw new SyntaxError();
      if (field === "{" && !isFormat && skip("{{")) string.text += "\\{";
      else if (field && skip(field)) {
        string.text += UNKNOWN;
        readGroup(add(string, "group", "{"), "}");
      } else string.text += take(field === "{" ? /\\[^{}]|./sy : /\\.|./sy)?.[0];
    }
  }

  function splitIntoList(string: Token): void {
    const words = string.text.match(/\S+/g) ?? [];
    Object.assign(string, { kind: "group", text: "[" });
    for (const word of words) {
      add(string, "string", word);
      add(string, "sign", ",");
    }
  }

  /** Moves the body up to where it is opened, so that it reads like any string. */
  function readHeredoc(group: Token, opening: RegExpExecArray): void {
    const [, line, body] = take(new RegExp(`([^\\n]*\\n)(.*?)^[ \\t]*${opening.at(-1)}$`, "msy")) ?? [];
    if (body === undefined) throw new SyntaxError();
    [source, at] = [`${body}${HEREDOC_END}${line}${source.slice(at)}`, 0];
    readString(add(group, "string", ""), HEREDOC_END, opening[0].includes("'") ? undefined : "#{");
  }

  readGroup({ kind: "group", text: "", inner: [] });
  return all;
}

function expectsValue(last: Token | undefined): boolean {
  // These may also follow a value, as in `i++` and `found!`.
  if (is(last, "+ - !") && last?.prev) return is(last, "!") ? expectsValue(last.prev) : last.prev.text !== last.text;
  return !last || (last.kind === "sign" && !is(last, "<")) || is(last, "return case when if unless and or");
}

/** It is one of these names, signs or brackets. */
export function is(token: Token | undefined, list: string): boolean {
  return token !== undefined && token.kind !== "string" && isListed(token.text, list);
}

/** From a token to the end of its statement, or to another of these. */
export function upTo(first: Token | undefined, ends = ";"): Token[] {
  const tokens = [];
  for (let token = first; token && !is(token, ends); token = token.next) tokens.push(token);
  return tokens;
}

/** The first token of each item between commas. */
export function itemsOf(tokens: Token[] = []): Token[] {
  return tokens.filter((token, at) => !is(token, ", ;") && (at === 0 || is(token.prev, ", ;")));
}
