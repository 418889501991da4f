import type { Span } from "../shell/steps.ts";
import { certainQuotes } from "./quoting.ts";
import { findTokens } from "./token-shapes.ts";

export interface Suspect extends Span {
  /** The variable or field that is set to it with `=`. */
  variable?: string;
  /** It is set where the shell takes assignments, so no program gets it as an argument. */
  leading?: boolean;
  /** Where it ends if all of its quoted string, spaces and signs included, may be hidden. */
  quotedEnd?: number;
}

type Quotes = ReturnType<typeof certainQuotes>;

// A name, then `=`, `:` or (for a flag) a space, then any opening quote.
const NAMED =
  /(?<![\w.-])([\w.-]{2,80})(\\?["']\]?[ \t]{0,4}[:=][ \t]{0,4}| {1,4}= {1,4}|=|:[ \t]{0,4}|[ \t]{1,4})(?=(\\?["'])?)/g;
const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|secret|token|credentials?|authorization|cookie|(?:api|access|secret|private|signing|encryption|master|account|license|auth|app)[_-]?key|key_base|(?:^|[_.-])(?:pass|auth)|[_.-](?:pwd|pat))$/;
const UPPER_CASE_KEY = /(?<!PUBLIC|PRIMARY|FOREIGN|CACHE|SORT|PARTITION)_KEY$/;
const SWITCH = /^--(?:no|with|use|ask|show|skip|print|prompt)-/;
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Key|Negotiate|OAuth) /iy;
const LEADING = /(?:^|[;&|\n(])[ \t]*(?:(?:export|env|local|readonly) +)?(?:\w+=(?:[^\s'"\\]|'[^']*'|"[^"]*")* +)*$/;
const LOOK_BACK = 300;

// Stops short of all that the shell acts on, and of a host that follows an `@`.
const INERT = /(?:[^\s'"`$;|&<>(){}\\@]|@(?![\w-]{1,63}[.:]\w)){0,8192}/y;

/** Programs that take a secret after a short flag or a bare word, each with what comes just before the secret. */
const LEAD_INS: [program: RegExp, leadIn: RegExp][] = [
  [
    /^(?:curl|https?|xh)$/,
    /(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?user[ =])["']?[\w.@+$-]{0,100}:(?!\/\/)|-b ["']?[\w.-]{1,80}=/y,
  ],
  [/^(?:mysql|mariadb)/, /-p["']?/y],
  [/^(?:sshpass|login|twine|mongo\w*)$/, /-p ?["']?/y],
  [/zip$/, /-P ?["']?/y],
  [/^gh$/, /(?<=secret )set \w{1,80} (?:-b|--body)[ =]["']?/y],
  [/^redis-cli$/, /-a ["']?/y],
  [/^(?:aws|npm)$/, /set \S{0,80}(?:secret_access_key|session_token|_authToken) ["']?/y],
];
const PROGRAM_OR_ARGUMENT =
  /(?<![\w.-])(curl|https?|xh|mysql\w{0,9}|mariadb|sshpass|login|mongo\w{0,9}|redis-cli|twine|(?:un)?zip|gh|aws|npm|ssh|scp)(?= )|([;|&]|(?<!\\)\n)|(?<=\s)(?:-|set )/g;

/** Everything that looks like a secret, whether or not it is safe to hide. */
export function findSuspects(text: string): Suspect[] {
  let quotes: Quotes | undefined;
  const quotedAt: Quotes = (offset) => {
    quotes ??= certainQuotes(text);
    return quotes(offset);
  };
  return [...namedValues(text, quotedAt), ...programArguments(text, quotedAt), ...findTokens(text)];
}

function* namedValues(text: string, quotedAt: Quotes): Generator<Suspect> {
  let readTo = 0;
  for (const { 0: whole, 1: name = "", 2: link = "", 3: quote = "", index } of text.matchAll(NAMED)) {
    if (index < readTo || (link.trim() === "" && !name.startsWith("-"))) continue;
    if (!(SECRET_NAME.test(name.toLowerCase()) || UPPER_CASE_KEY.test(name)) || SWITCH.test(name)) continue;
    const before = text.slice(Math.max(0, index - LOOK_BACK), index);
    const isFlag = name.startsWith("-") && /(?:^|[\s'"])$/.test(before.slice(-1));
    const isHeader = link.startsWith(":") && /^authorization$|^cookie$|\w-\w/i.test(name);
    if (link.trim() === "" && !isFlag) continue;
    if (/^(?:alias|scripts)\./.test(name) || /\balias $/.test(before.slice(-7))) continue;

    const opening = index + whole.length + quote.length;
    const start = endOf(SCHEME, text, opening) ?? opening;
    const end = endOf(INERT, text, start) ?? start;
    readTo = end;
    // Prose has colons too, as in "fix token: expired".
    const mayBeProse = link.startsWith(":") && !isHeader && !quote;
    const isOwnLine = /(?:^|\n) *$/.test(before.slice(-20)) && /^[\r\n]?$/.test(text.charAt(end));
    if (mayBeProse && !isOwnLine && !(link !== ":" && /\d/.test(text.slice(start, end)))) continue;
    if (link.includes(" =") && !quote && !isOwnLine) continue;

    const leading = link === "=" && !quotedAt(index) && LEADING.test(index > LOOK_BACK ? `…${before}` : before);
    const variable = link.includes("=") && !isFlag && !/[?&]$/.test(before.slice(-1)) ? name : undefined;
    const string = quotedAt(start);
    let quotedEnd: number | undefined;
    if (string && (leading || isFlag || /(?:-e|--env) ["']?$/.test(before.slice(-8)))) {
      if (string.start === opening || (string.start === index && !isFlag)) quotedEnd = string.end;
    } else if (string && /(?:-d|-H|--header|--json|--data[\w-]*) .$/.test(lastOf(text, string.start))) {
      if (isHeader && string.start === index) quotedEnd = string.end;
      else if (quote) quotedEnd = Math.min(string.end, endOf(/[^"'\\]{0,200}/y, text, start) ?? end);
    }
    yield { start, end, variable, leading, quotedEnd };
  }
}

function* programArguments(text: string, quotedAt: Quotes): Generator<Suspect> {
  let leadIn: RegExp | undefined;
  for (const { 1: program, 2: separator, index } of text.matchAll(PROGRAM_OR_ARGUMENT)) {
    if (program) {
      const isOperand = leadIn && /^(?:login|https?)$/.test(program);
      if (!isOperand) leadIn = LEAD_INS.find(([name]) => name.test(program))?.[1];
    } else if (separator) {
      if (leadIn && !quotedAt(index)) leadIn = undefined;
    } else if (leadIn) {
      const start = endOf(leadIn, text, index);
      if (start === undefined) continue;
      const string = quotedAt(start);
      const quotedEnd = string && string.start > index ? string.end : undefined;
      yield { start, end: endOf(INERT, text, start) ?? start, quotedEnd };
    }
  }
}

function lastOf(text: string, end: number): string {
  return text.slice(Math.max(0, end - 20), end);
}

function endOf(sticky: RegExp, text: string, start: number): number | undefined {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}
