import type { Word } from "../shell/steps.ts";
import { isUnknown, UNKNOWN } from "../shell/value.ts";
import { isListed } from "../wording.ts";

/** A program's flags, as lists with spaces between. */
export interface Syntax {
  /** Flags that take a value, attached or as the next word. */
  values?: string;
  /** Flags whose value, if any, is attached. */
  optional?: string;
  /** Flags without a value. Needed only where a flag that is not listed asks. */
  switches?: string;
  /** Whole words that are harmless flags, where no list could hold them: `-Wall`, `-DskipTests=true`. */
  switchesLike?: RegExp[];
  /** `-name` is one flag, as for Go and Java programs, and not a cluster. */
  wholeWords?: boolean;
  /** The first operand ends the flags. */
  inOrder?: boolean;
}

/** These only shape the output, whichever program is given them. */
const PLAIN_OUTPUT =
  /^--(no-colou?r|colou?r=(always|never|auto|true|false)|log-?level=(silent|error|warn|warning|info))$/;

export interface Flag {
  name: string;
  value?: Word;
  listed: boolean;
  /** The word that it stands in. */
  word: Word;
}

export class Options {
  flags: Flag[] = [];
  operands: Word[] = [];
  /** Words that could turn out to be any flag, and abbreviations that may or may not take a value. */
  unclear: Word[] = [];
  /** How many operands stand before `--`, if there is one. */
  separatorAt?: number;
  /** Flags if the table is wrong about which flag before them takes a value. */
  possible: Flag[] = [];
  #syntax: Syntax;

  constructor(args: Word[], syntax: Syntax) {
    this.#syntax = syntax;
    let ended = false;
    let doubtful = false;
    for (let at = 0; at < args.length; at++) {
      const word = args[at] as Word;
      const { value } = word;
      if (ended || !/^-./s.test(value)) {
        if (!ended && (word.splits || value.startsWith(UNKNOWN))) this.unclear.push(word);
        if (doubtful && this.separatorAt !== undefined) this.#suspect(word);
        this.operands.push(word);
        ended ||= syntax.inOrder === true;
      } else if (value === "--") {
        this.separatorAt = this.operands.length;
        ended = true;
      } else {
        const { flags, wantsValue } = this.#read(word);
        const last = flags.at(-1);
        const next = args[at + 1];
        const isOpen = word.splits || (word.standIn && !value.includes("="));
        if (isOpen || flags.some(({ name }) => isUnknown({ value: name }))) this.unclear.push(word);
        if (last && next && wantsValue) {
          last.value = next;
          at++;
          if (next.splits) this.unclear.push(next);
          this.#suspect(next);
        } else if (last && next && !last.listed && !last.value && this.#abbreviates(last, syntax.values)) {
          this.unclear.push(word);
        }
        for (const flag of flags) this.flags.push(flag);
        doubtful = last !== undefined && !last.listed && !last.value;
      }
    }
  }

  /** Given, in exactly one of these spellings. For flags that make a program safer. */
  has(names: string): boolean {
    return this.flags.some(({ name }) => isListed(name, names));
  }

  /** Each flag that could be one of these, abbreviated or not. For flags that make a program less safe. */
  find(names = ""): Flag[] {
    if (names === "") return [];
    return [...this.flags, ...this.possible].filter(
      (flag) => isListed(flag.name, names) || this.#abbreviates(flag, names),
    );
  }

  /** No flag is given but these. */
  hasOnly(names: string): boolean {
    return this.flags.every(({ name }) => isListed(name, names));
  }

  mayHave(names: string): boolean {
    return this.find(names).length > 0;
  }

  valuesOf(names?: string): Word[] {
    return this.find(names).flatMap(({ value }) => value ?? []);
  }

  /** The values of flags that are sure to be these. For flags that narrow what a program does. */
  sureValuesOf(names: string): Word[] {
    return this.flags.flatMap(({ name, value }) => (value && isListed(name, names) ? value : []));
  }

  #suspect(word: Word): void {
    if (/^-./s.test(word.value)) for (const flag of this.#read(word).flags) this.possible.push(flag);
  }

  /** Also covers `--outDir` for `--out-dir`, which many parsers accept. */
  #abbreviates({ name, listed }: Flag, names = ""): boolean {
    if (listed || !name.startsWith("--") || name.length < 3) return false;
    const plain = (flag: string) => flag.toLowerCase().replace(/[-_]/g, "");
    const typed = plain(name);
    return names.split(" ").some((full) => full.startsWith("--") && plain(full).startsWith(typed));
  }

  #read(word: Word): { flags: Flag[]; wantsValue: boolean } {
    const { values, optional, switches, wholeWords } = this.#syntax;
    const text = word.value;
    if (this.#syntax.switchesLike?.some((shape) => shape.test(text)))
      return { flags: [{ name: text, word, listed: true }], wantsValue: false };
    const from = (start: number): Word => ({ text: word.text, value: text.slice(start) });
    const flagNamed = (name: string): Flag => {
      return { name, word, listed: isListed(name, values) || isListed(name, optional) || isListed(name, switches) };
    };

    if (text.startsWith("--") || wholeWords) {
      const equals = text.indexOf("=");
      const typed = equals < 0 ? text : text.slice(0, equals);
      const flag = flagNamed(wholeWords ? typed.replace(/^--/, "-") : typed);
      if (equals >= 0) flag.value = from(equals + 1);
      flag.listed ||= PLAIN_OUTPUT.test(text);
      return { flags: [flag], wantsValue: equals < 0 && isListed(flag.name, values) };
    }

    const flags = new Map<string, Flag>();
    for (let at = 1; at < text.length; at++) {
      const name = `-${text[at]}`;
      if (flags.has(name)) continue;
      const flag = flagNamed(name);
      flags.set(name, flag);
      if (!isListed(name, values) && !isListed(name, optional)) continue;
      if (at + 1 < text.length) flag.value = from(at + 1);
      return { flags: [...flags.values()], wantsValue: !flag.value && isListed(name, values) };
    }
    return { flags: [...flags.values()], wantsValue: false };
  }
}

/** What is given to a flag that an entry leaves unlisted, as the next word or after an equals sign. */
export function valuesAfter(args: Word[], flag: RegExp): Word[] {
  return args.flatMap((word, at) => {
    const [name = "", value] = word.value.split(/=(.*)/s);
    if (!flag.test(name)) return [];
    return value === undefined ? (args[at + 1] ?? []) : { ...word, value };
  });
}
