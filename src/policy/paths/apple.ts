// Where a Mac reads a command or a path differently. The hook judges alike on every system, so the stricter reading wins.
import { isListed } from "../wording.ts";

/** Apple's builds take every word after the first operand for an operand too, where GNU's still look for flags. */
const STOP_AT_FIRST_OPERAND = [
  "cat head tail wc cut uniq sort sed nl rev fold fmt expand unexpand paste comm cmp od hexdump strings column join pr",
  "base64 iconv md5 cksum sum ls du stat readlink realpath cp mv rm rmdir mkdir touch tee chmod truncate",
].join(" ");

/** The data volume holds the home folders under a second name, and the kernel ignores the other prefixes. */
const ROOT_ALIAS = /^(\/(system\/volumes\/data|volumes\/macintosh hd( - data)?|\.nofollow|\.resolve\/\d+)(?=\/|$))+/i;
/** `file/..namedfork/data` is the file itself. */
const FORK = /\/\.\.namedfork\//i;
/** HFS+ skips these when it compares names. */
const IGNORED_IN_NAMES = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

export function stopsAtFirstOperand(program: string): boolean {
  return isListed(program, STOP_AT_FIRST_OPERAND);
}

/** The usual name of what an absolute path leads to on a Mac. */
export function withoutAliases(path: string): string {
  return path.replace(ROOT_ALIAS, "").split(FORK)[0] || "/";
}

/** A path that names a file by its number, and so could be any file. */
export function isByInode(path: string): boolean {
  return /^\/\.(vol|file)(\/|$)/i.test(path);
}

/** A folder that holds the data volume, and with it the home folders. */
export function holdsDataVolume(path: string): boolean {
  return /^\/(system(\/volumes)?|volumes)(\/\*+(\/.*)?)?$/i.test(path);
}

/** The form in which two names are equal if a Mac takes them for the same: `ſ` is `s`, and `ß` is `ss`. */
export function folded(name: string): string {
  const lower = name.toLowerCase();
  return isAscii(name) ? lower : lower.replace(IGNORED_IN_NAMES, "").toUpperCase().toLowerCase().normalize("NFD");
}

/** With plain letters in place of the characters that fold to them. */
export function withPlainLetters(path: string): string {
  return path.replace(/[\u0080-\uffff]/g, (character) => (isAscii(folded(character)) ? folded(character) : character));
}

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}
