// What may be hidden of a command. Where a secret cannot be told from something that would run, a card shows it.
import { attempt } from "../../base/errors.ts";
import { harmOfVerb } from "../alarming-words.ts";
import { POWERSHELL_RULE } from "../engine/powershell.ts";
import { findProgram } from "../programs/index.ts";
import { layoutOf } from "../shell/layout.ts";
import type { Span } from "../shell/steps.ts";
import type { Finding } from "../verdict.ts";
import { wordsOf } from "../wording.ts";
import { RESHAPES, type UsedWord, usedWords } from "./command-text.ts";
import { findSecrets } from "./find-secrets.ts";
import { findValues } from "./known-values.ts";
import { looksGenerated, looksLikePassword } from "./looks.ts";
import type { Secret } from "./named-values.ts";
import { readsSecret } from "./secret-arguments.ts";
import { firstEndingAfter, shifted, within } from "./spans.ts";
import { inertPart, powerShellSecrets } from "./unread-code.ts";

interface Context {
  values: string[];
  findings: Finding[];
  /** Nobody approves a record, so it hides even what might have run. */
  isRecord: boolean;
}

const MAX_DEPTH = 3;
/** Ways to read a variable without spelling its name. */
const READS_ANY_VARIABLE = /\$\{!|\\\$|\$['"]|\b(?:printenv|environ)\b|\b(?:env|set|export|declare)(?: -\w+)? ?[|)>`]/;
/** A variable that is read, other than to hand it over as a credential. */
const VARIABLE_USE = /\$(?<!(?:-p ?|:|: |bearer |token[ =]|password[ =]|key[ =])["']?\$)\{?(\w+)/gi;
const CODE_ACTS = /\b(?:system|exec\w*|spawn\w*|popen|eval|subprocess|rmtree|remove|unlink|rmSync)\b/i;
const CODE_DECODES = /b64decode|atob|fromhex|["']base64["']/;
/** A line of a secret file. Its variable's name may be shown. */
const STORED_LINE = /^((?:export )?[A-Z][A-Z\d_]{0,60}=(?!=)["']?)?(.*?)["']?$/dgm;

export function commandSecrets(source: string, context: Context, depth = 0): Span[] {
  const named = findSecrets(source);
  const known = findValues(source, context.values);
  // An allowed command writes no secret file, so most need not be parsed again.
  const isAllowed = context.findings.length > 0 && context.findings.every(({ decision }) => decision === "allow");
  if (named.length + known.length === 0 && isAllowed && !(source.includes("<<") && readsSecret(source))) return [];

  const generated = known.filter(({ start, end }) => looksGenerated(source.slice(start, end)));
  if (context.findings.some(({ rule }) => rule === POWERSHELL_RULE)) {
    return powerShellSecrets(source, [...named, ...generated]);
  }
  const commands = depth < MAX_DEPTH ? attempt(() => layoutOf(source)) : undefined;
  if (!commands) {
    return context.isRecord ? [...named, ...known] : [...named, ...generated].map((each) => inertPart(source, each));
  }
  return new ParsedCommand(source, usedWords(source, commands, context.findings), context, depth).secrets(named, known);
}

class ParsedCommand {
  /** Every stretch of plain text, in order. */
  readonly #literals: (Span & { word: UsedWord })[];
  readonly #memory = new Map<RegExp, boolean>();

  constructor(
    private readonly source: string,
    private readonly words: UsedWord[],
    private readonly context: Context,
    private readonly depth: number,
  ) {
    this.#literals = words.flatMap((word) => word.literals.map((span) => ({ ...span, word })));
    this.#literals.sort((a, b) => a.start - b.start);
  }

  secrets(named: Secret[], known: Span[]): Span[] {
    const { isRecord } = this.context;
    const mayRun = named.length > 0 && !isRecord ? this.#mayRun() : () => false;
    return [
      ...named.flatMap((secret) => (mayRun(secret) ? [] : this.#named(secret))),
      ...known.filter((span) => isRecord || this.#mayHideValue(span)),
      ...this.#literals.flatMap((literal) => shifted(this.#inside(literal.word, this.#textOf(literal)), literal.start)),
    ];
  }

  /** The part of a secret that is plain text in its word. */
  #named(secret: Secret): Span[] {
    const { source, context } = this;
    const literal = this.#literalAt(secret);
    if (!literal) return [context.isRecord ? secret : inertPart(source, secret)];
    const { word } = literal;
    const use = context.isRecord ? "data" : word.use;
    const lead = source.slice(word.start, Math.min(secret.start, word.start + 100));
    const startsWord = secret.name !== undefined && /^\$?["']?$/.test(lead);
    const isFlagged = secret.name?.startsWith("-") === true;
    const clipped = (span: Span) => within(this.#literalsUpTo(span, word), span);

    if (use === "shown") return [];
    if (!context.isRecord && startsWord && word.role === "argument" && !this.#isValue(secret, word)) return [];
    if (use === "script") {
      const isOutside = startsWord
        ? isFlagged
        : /^[\w.-]+=["']$/.test(lead) || (isFlagged && literal.start === word.start);
      return isOutside && word.role === "argument" ? clipped(inertPart(source, secret, secret.start)) : [];
    }
    const isSetting = /^["']?[\w.-]+=["']?$/.test(lead) && !/[&;,] ?\w+=|\n/.test(source.slice(secret.start, word.end));
    if ((startsWord && word.role !== "input") || (isSetting && use === "data"))
      return clipped({ start: secret.start, end: word.end });
    const isWhole = use === "data" || use === "secret" || word.role === "assignment" || secret.start === literal.start;
    const isOwnArgument = isFlagged && !/\s/.test(lead);
    const isInert =
      source[secret.end] === "@" || (use === "argument" && !/[;|&]|@[\w-]+[.:]\w/.test(this.#textOf(secret)));
    return clipped(
      isWhole || isOwnArgument || (isInert && !/\s/.test(this.#textOf(secret)))
        ? secret
        : inertPart(source, secret, literal.start),
    );
  }

  /** Whether an argument belongs to the word before it. In `rm -r token "src"` and `rm -- --token src` it does not. */
  #isValue({ start, end, name = "" }: Secret, word: UsedWord): boolean {
    const before =
      this.source
        .slice(Math.max(0, start - 300), start)
        .split(/[|;&\n]/)
        .at(-1) ?? "";
    if (name.startsWith("-")) return !(word.amongTargets && before.includes(" -- "));
    const isSet = /\b(?:set|config|configure|connect) /.test(before) || word.use === "data";
    return !word.amongTargets && (isSet || looksLikePassword(this.source.slice(start, end)));
  }

  /** Tells the secrets that the command goes on to run, or to use as a target. */
  #mayRun(): (secret: Secret) => boolean {
    const { source, words } = this;
    const { findings } = this.context;
    const programs = new Set(findings.flatMap((finding) => finding.words?.slice(0, 1) ?? []));
    const used = new Set(Array.from(source.matchAll(VARIABLE_USE), ([, name]) => name));
    const acting = words.filter(
      ({ role, amongTargets }) => role === "program" || (amongTargets && role === "argument"),
    );
    const targets = new Set(acting.map((word) => /^"?\$\{?(\w+)/.exec(this.#textOf(word))?.[1]));
    const passed = new Set(this.#has(CODE_ACTS) ? source.match(/(?<=[(,[{+] ?)\w+(?= ?[),\]}+.])/g) : []);
    const runs =
      findings.some(({ opaque }) => opaque) ||
      words.some(({ use }) => use === "script") ||
      this.#has(/\| ?\w{0,2}sh\b/);

    return (secret) => {
      const [value, name = ""] = [this.#textOf(secret), secret.name];
      if (programs.has(value) || targets.has(name)) return true;
      const isCode = this.#literalAt(secret)?.word.use === "code";
      if (isCode && this.#has(CODE_ACTS) && (this.#has(CODE_DECODES) || (passed.has(name) && !looksGenerated(value))))
        return true;
      if (runs && this.#has(RESHAPES) && (used.has(name) || this.#has(READS_ANY_VARIABLE))) return true;
      return used.has(name) && !(runs ? looksGenerated(value) : looksLikePassword(value));
    };
  }

  /** Whoever can write `.env` chooses the values, so one that could be a word of the command is hidden only in data. */
  #mayHideValue(span: Span): boolean {
    const value = this.#textOf(span);
    const literal = this.#literalAt(span);
    if (!literal) return looksGenerated(value) && !/[;|&<>`$]/.test(value);
    const { use, isUnderstood, amongTargets, role, leads } = literal.word;
    if (span.end > literal.end || use === "shown" || use === "script") return false;
    if (use === "secret") return true;
    const startsWord = span.start === literal.start && role === "argument";
    if (saysWhatHappens(value, startsWord)) return false;
    if (use === "data") return true;
    const isTarget = amongTargets && role === "argument" && this.source[span.end] !== "@";
    if (isTarget || /\s/.test(value) || (use === "code" && /[;(]/.test(value))) return false;
    if (looksGenerated(value)) return true;
    if (startsWord && leads === "known") return false;
    return !isUnderstood && (looksLikePassword(value) || value.length >= 12 || !leads);
  }

  /** The secrets in a stretch of plain text, read as what it will be: a script, a secret file's lines, or data. */
  #inside({ use, isStored }: UsedWord, text: string): Span[] {
    const { isRecord } = this.context;
    if (use === "secret" || (isStored && isRecord)) return storedLines(text);
    if (use === "data") return findSecrets(text);
    if (use !== "script") return [];
    const settings = isStored ? storedLines(text, true).map((line) => inertPart(text, line)) : [];
    return [...settings, ...commandSecrets(text, { ...this.context, findings: [] }, this.depth + 1)];
  }

  #literalAt({ start }: Span) {
    const literal = this.#literals[firstEndingAfter(this.#literals, start)];
    return literal && literal.word.start <= start ? literal : undefined;
  }

  #literalsUpTo({ start, end }: Span, { literals }: UsedWord): Span[] {
    return literals.slice(firstEndingAfter(literals, start), firstEndingAfter(literals, end) + 1);
  }

  #textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  #has(pattern: RegExp): boolean {
    if (!this.#memory.has(pattern)) this.#memory.set(pattern, pattern.test(this.source));
    return this.#memory.get(pattern) === true;
  }
}

/** It reads as a flag, a file to send, a command line or a harmful deed. */
function saysWhatHappens(value: string, startsWord: boolean): boolean {
  if (startsWord && /^(?:--\w|@[\w./-]+$)/.test(value)) return true;
  if (value.includes(" ") && findProgram(value.slice(0, value.indexOf(" ")))) return true;
  const harms = looksLikePassword(value) ? [] : wordsOf(value).map(harmOfVerb);
  return harms.some((harm) => harm && harm !== "reveal");
}

function storedLines(text: string, onlySettings = false): Span[] {
  return [...text.matchAll(STORED_LINE)].flatMap(({ 1: name, 2: value, indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return value && !/^(?:%s|\\n)+$/.test(value) && (name || !onlySettings) ? { start, end } : [];
  });
}
