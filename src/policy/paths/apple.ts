// Where a Mac reads a path differently. The hook judges alike on every system, so the stricter reading wins.

/** The data volume holds the home folders under a second name, and the kernel ignores the other prefixes. */
const ROOT_ALIAS = /^(\/(system\/volumes\/data|volumes\/macintosh hd( - data)?|\.nofollow|\.resolve\/\d+)(?=\/|$))+/i;
/** `file/..namedfork/data` is the file itself. */
const FORK = /\/\.\.namedfork\//i;
/** HFS+ skips these when it compares names. */
const IGNORED_IN_NAMES = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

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
