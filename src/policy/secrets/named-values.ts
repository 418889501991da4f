// Secrets that are known by the name that they stand under.
import type { Span } from "../shell/steps.ts";
import { wordsOf } from "../wording.ts";
import { endOf, linesBeneath, restOfLine, stringAt, stringsInGroup, untilQuote, wordAt } from "./literals.ts";
import { looksGenerated, looksLikePassword } from "./looks.ts";
import { secrecyOf } from "./names.ts";

export interface Secret extends Span {
  /** The name or flag that it stands under. */
  name?: string;
}

const NAME =
  /(?<![\w.-])(?:(?:api|secret|access|private|license) key\b|(?:log|sign) in\b|identified by\b|[\w.-]{2,80})/gi;
const LOOK_BACK = 80;
/** Each name has the rest of its word read, so the work would otherwise grow with the square of its length. */
const MAX_NAMES_IN_WORD = 8;

/** What leads from a name to its value, and how a value without quotes is read after it. The first that fits counts. */
const LINKS: [link: RegExp, bare: "setting" | "word" | "element" | "never"][] = [
  // The name is itself a value: `name: DB_PASSWORD`, then `value: …`.
  [/["']?(?:,?\s{1,40}|,| \{\s{1,40})["']?(?:value|default)["']? *[:=] */iy, "word"],
  [/<\/\w+>\s{0,40}<(?:string|value)>|["']?>(?:<!\[CDATA\[)?(?=[^<\n]{1,999}<\/)/y, "element"],
  // A declaration with a type.
  [/(?:\??: ?[\w&'<>[\]|. ]{1,30}?| (?:As )?string|\[\d*\]) = /iy, "never"],
  // What a browser's test types into a field, and SQL's `SET PASSWORD FOR`.
  [/["'\]]{1,3}\)\.(?:fill|type|send_?keys|setValue)\(| for \S{1,80} = /iy, "never"],
  // A default or a comparison.
  [/["']?[\])]? ?(?:\|\|=?|\?\?=?|\?:|or |[!=]==?(?= )) ?/y, "never"],
  [/:-(?=[^\s}]{0,999}\})/y, "word"],
  [/(?:\\?["'`]\]?|\*\*)?[ \t]*(?::=|=>|<-|\?=|=|:(?!:)(?:\*\*)?)[ \t]*/y, "setting"],
  [/["'], ?(?:default ?= ?)?|(?=\()/y, "never"],
  [/(?:'s)?[ \t]+(?:(?:is|are|to|->|\|) +)?/y, "word"],
];
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Key|Negotiate|OAuth) /iy;
const STARTS_LINE = /(?:^|\n)[ \t]*(?:- |[#*>] )?["'*]{0,2}$/;
/** After these, a name and the next word are a setting, as in `ENV DB_PASSWORD …`. */
const SETS = /(?:\b(?:ENV|setx?|setenv|config(?:ure)?|(?:login|connect) \S+) (?:-\S+ )?(?:\w+:)*)$/;
const TYPE = /^(?:string|str|number|int|bool|boolean|bytes|any|unknown|await|new|async|function|Optional|Token)\b/i;
const EXPRESSION = /^[!&*$@]?[a-z_][\w.?:>-]*(?:[([<]|\.\w*(?:pass|token|secret|key)\w*$)/i;

export function namedValues(text: string): Secret[] {
  const secrets: Secret[] = [];
  const secrecies = new Map<string, ReturnType<typeof secrecyOf>>();
  let [readTo, wordEnd, tries] = [0, 0, 0];
  for (const { 0: name, index } of text.matchAll(NAME)) {
    if (index < readTo) continue;
    if (!secrecies.has(name)) secrecies.set(name, secrecyOfWords(name));
    const secrecy = secrecies.get(name);
    if (!secrecy) continue;
    if (index >= wordEnd) [wordEnd, tries] = [wordAt(text, index).end, 0];
    if (++tries > MAX_NAMES_IN_WORD) continue;
    const before = text.slice(Math.max(0, index - LOOK_BACK), index);
    // These name code, not a value.
    if (/^(?:alias|scripts)\./.test(name) || before.endsWith("alias ")) continue;

    const end = index + name.length;
    const values = valuesAfter(text, name, before, end);
    const found = values.filter(({ start, end }) => secrecy === "certain" || looksGenerated(text.slice(start, end)));
    for (const value of found.length > 0 ? found : generatedNear(text, end))
      secrets.push({ ...defaultIn(text, value), name });
    const last = found.at(-1) ?? { start: end, end };
    // A shell may end a bare word sooner than this did, and another name may follow in it.
    const isBareWord = !/["']/.test(text.charAt(last.start - 1)) && !/\s/.test(text.slice(last.start, last.end));
    readTo = isBareWord ? last.start : last.end;
  }
  return secrets;
}

function secrecyOfWords(name: string) {
  if (/^identified by$|SecureString$|\.login$/i.test(name)) return "certain";
  return /^(?:log|sign) ?in$/i.test(name) ? "possible" : secrecyOf(name);
}

function valuesAfter(text: string, name: string, before: string, nameEnd: number): Span[] {
  const [pattern, bare] = LINKS.find(([link]) => endOf(link, text, nameEnd) !== undefined) ?? [];
  if (!pattern) return [];
  const at = endOf(pattern, text, nameEnd) ?? nameEnd;
  const link = text.slice(nameEnd, at);
  const isFlag = name.startsWith("-");
  // In a list of names the next one is no value, and a function that merely deals with secrets is given none.
  if (/^["'], ?$/.test(link) && !isFlag && !/\w\(["']#?$/.test(before)) return [];
  if (link === "" && !/(?:^|\.)(?:set|with)|\.[a-z]+$|credentials?$|auth$/i.test(name)) return [];
  if (bare === "element") return [{ start: at, end: endOf(/(?:(?!<\/|\]\]>).){0,999}/y, text, at) ?? at }];

  const string = stringAt(text, at);
  if (string) return quotedValue(text, string, before);
  if (/[[({]/.test(text.charAt(at)) && !text.startsWith("[masked]", at)) return stringsInGroup(text, at);
  if (bare === "never") return [];
  if (bare === "setting") return bareSetting(text, name, before, link, at);

  const word = wordAt(text, at);
  if (link === ":-") return [untilQuote(text, at, "}")];
  if (link.includes("|"))
    return /\|[\w ]*$/.test(before) && !endOf(/.*\r?\n\|[ :]*-/y, text.slice(at, at + 999), 0)
      ? [{ start: at, end: endOf(/(?:[^|\n]{1,60}(?= \|))?/y, text, at) ?? at }]
      : [];
  const isWholeLine = STARTS_LINE.test(before) && /^[a-z_-]+$/.test(name) && endOf(/(?<!\.);?\r?$/my, text, word.end);
  const isSet = isFlag || /[:=]/.test(link) || SETS.test(before) || (isWholeLine && !/[#*>] $/.test(before));
  return isSet || looksLikePassword(text.slice(at, word.end)) ? [word] : [];
}

/** Nothing where the quote really closes a string, as in `ask("Password: ")`, or where the value is a type's name. */
function quotedValue(text: string, string: Span, before: string): Span[] {
  const quote = text.charAt(string.start - 1);
  const value = text.slice(string.start, string.end);
  const isInString = before.slice(before.lastIndexOf("\n") + 1).split(quote).length % 2 === 0;
  if ((isInString && /^[\s,;.+)\]}]/.test(value)) || /typeof \S*$/.test(before)) return [];
  // What is interpolated is code.
  const code = quote === "'" ? -1 : value.search(/[$#]\{(?!\w+:?-).{1,200}\}|\$\(.{1,200}\)/);
  return [withoutScheme(text, { start: string.start, end: code < 0 ? string.end : string.start + code })];
}

/** A value without quotes after `=` or `:`, where source code and prose have other things. */
function bareSetting(text: string, name: string, before: string, link: string, at: number): Span[] {
  const startsLine = STARTS_LINE.test(before);
  const blockStart = endOf(/(?:[|>][-+]?)?(?=\r?\n)/y, text, at);
  if (blockStart !== undefined) {
    const indent = before.length - before.lastIndexOf("\n") - 1;
    return link.includes(":") ? linesBeneath(text, blockStart, indent, blockStart > at ? "block" : "list") : [];
  }
  const isHeader = /^(?:authorization|cookie)$/i.test(name)
    ? startsLine || /["']$/.test(before)
    : /-H ["']$/.test(before);
  if (isHeader && link.startsWith(":") && !EXPRESSION.test(text.slice(at, at + 80))) {
    return [withoutScheme(text, { start: at, end: endOf(/(?:(?!\$\(|\\?["'`]).){0,9999}/y, text, at) ?? at })];
  }

  const word = wordAt(text, endOf(SCHEME, text, at) ?? at);
  const value = text.slice(word.start, word.end);
  if (link === "=" && /(?:-|-e|-var|--[\w-]+) ["']$/.test(before)) return [untilQuote(text, at, before.slice(-1))];
  const isVariable = link === "=" && !/(?:\(|, |^\s+|\n\s+)$/.test(before);
  // In a script, what follows `TOKEN=…` on its line is a command.
  const isProperty = startsLine && (name.includes(".") || before.endsWith("- "));
  if (isVariable || (link === "=" && name === name.toUpperCase())) return [isProperty ? restOfLine(text, at) : word];

  if (
    EXPRESSION.test(value) ||
    TYPE.test(value) ||
    wordsOf(value).join() === wordsOf(name.replace(/^(?:this|self)\./, "")).join()
  )
    return [];
  const line = startsLine ? restOfLine(text, at) : word;
  const isCode = /^(?:this|self)\./.test(name) || /[,;{(]/.test(text.charAt(line.end - 1) + text.charAt(word.end));
  if (startsLine && !isCode) return / [+*|%?] /.test(text.slice(at, line.end)) ? [] : [line];
  const endsLine = link.startsWith(":") && link !== ":" && endOf(/\r?$/my, text, word.end) !== undefined;
  return (endsLine && !isCode) || (link !== ":" && looksLikePassword(value)) ? [word] : [];
}

/** Of `${NAME:-value}`, only the value is a secret. */
function defaultIn(text: string, { start, end }: Span): Span {
  const value = text[end - 1] === "}" ? endOf(/\$\{\w+:?-/y, text, start) : undefined;
  return value === undefined ? { start, end } : { start: value, end: end - 1 };
}

function withoutScheme(text: string, { start, end }: Span): Span {
  return { start: Math.min(end, endOf(SCHEME, text, start) ?? start), end };
}

/** Prose puts a few words between a name and its value. Hexadecimal is left, since that is how commits are named. */
function generatedNear(text: string, from: number): Span[] {
  const start = endOf(/:?(?: [^\s=[]{1,20}){0,4}? [("'`]?(?=[\w+-]{12})(?=[\w+-]{0,40}\d)/y, text, from);
  if (start === undefined) return [];
  const end = endOf(/[\w+/=-]{1,999}/y, text, start) ?? start;
  const value = text.slice(start, end);
  return looksGenerated(value) && !/^[\da-f-]+$/.test(value) ? [{ start, end }] : [];
}
