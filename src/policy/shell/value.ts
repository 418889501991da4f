/** Stands in a value for a stretch of text that is known only when the command runs. */
export const UNKNOWN = "\0";
/** Stands for a number: unknown too, but never a flag, a folder or code. */
export const NUMBER = "\x01";
/** Stands for a hash. It is as harmless, except in arithmetic, where it can name a variable. */
export const HASH = NUMBER + NUMBER;

/** What the analysis knows of a word after the shell has expanded it. */
export interface Value {
  /** The text, with `UNKNOWN` and `NUMBER` for what is not known. */
  value: string;
  /** `value` is a pattern that stands for the files it matches. */
  glob?: boolean;
  /** The pattern only describes the files, as for a loop variable or the output of `find`. */
  standIn?: boolean;
  /** Its wildcards also match a leading dot. */
  hidden?: boolean;
  /** An unknown stretch is unquoted, so it may become any number of words. */
  splits?: boolean;
  /** It is nothing at all where the program that prints it fails or finds nothing. */
  mayBeEmpty?: boolean;
  /** Where all of it comes from, if it may be pids: `$!`, or an invocation that prints it. */
  origin?: "job" | { words: string[]; cwd: string };
}

export const ANYTHING: Value = { value: UNKNOWN };
export const LAST_JOB: Value = { value: NUMBER, origin: "job" };

export function isUnknown({ value }: Value): boolean {
  return value.includes(UNKNOWN);
}

/** Known as it was written; it may be a glob. */
export function isKnown(word: Value): boolean {
  return !isUnknown(word) && !word.value.includes(NUMBER) && !word.standIn;
}

/** Exactly this text reaches the program. */
export function isLiteral(word: Value): boolean {
  return isKnown(word) && !word.glob;
}

/** Safe in arithmetic, where no text at all counts as zero. */
export function isNumeric(word: Value | undefined): boolean {
  if (word === undefined || word.glob || word.value.includes(HASH)) return false;
  return /^(-?\d+)?$/.test(word.value.replaceAll(NUMBER, "0"));
}

export function concatenate(pieces: Value[]): Value {
  const whole: Value = { value: "" };
  for (const piece of pieces) {
    whole.value += piece.standIn && pieces.length > 1 && piece.value.includes("\n") ? UNKNOWN : piece.value;
    if (piece.glob) whole.glob = true;
    if (piece.standIn) whole.standIn = true;
    if (piece.hidden) whole.hidden = true;
    if (piece.splits) whole.splits = true;
  }
  if (pieces.length === 1 && pieces[0]?.origin) whole.origin = pieces[0].origin;
  return whole;
}

/** The text with `filler` wherever it is not known. */
export function spell({ value }: Value, filler = "…"): string {
  return value.replaceAll(UNKNOWN, () => filler).replaceAll(NUMBER, () => filler);
}
