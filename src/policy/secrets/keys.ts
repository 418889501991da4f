// The mask may hide too much at little cost. A question costs more, so these count only what looks real.
import { findSecrets } from "./find-secrets.ts";
import { isPlaceholder, looksGenerated, looksLikePassword } from "./looks.ts";
import { findTokens } from "./token-shapes.ts";

/** A lock file has one beneath each package, whatever that is called. */
const CHECKSUM = /^sha\d+[-:]/;
/** Among the settings of a login, these say how it is done. */
const NAMES_METHOD = /(type|mode|method|provider)"? ?[:=] ?"?$/i;
const TYPED_BY_HAND = /abcdef|123456|passw|secret|token|test/i;

/** The real-looking keys in a text, each with its line, from 1. Placeholders and test passwords are none. */
export function findKeys(text: string): { value: string; line: number }[] {
  const keys = [];
  const tokenStarts = new Set(findTokens(text).map(({ start }) => start));
  let [line, reached] = [1, 0];
  for (const { start, end } of findSecrets(text).sort((a, b) => a.start - b.start)) {
    const [value = ""] = text.slice(start, end).split(/\s/, 1);
    if (start < reached || !looksReal(value, tokenStarts.has(start))) continue;
    line += text.slice(reached, start).split("\n").length - 1;
    reached = start + value.length;
    keys.push({ value, line });
  }
  return keys;
}

/** A known shape needs less proof, since a generator may well give few digits or only capitals. */
function looksReal(value: string, hasKnownShape: boolean): boolean {
  if (value.length < 16 || isPlaceholder(value) || CHECKSUM.test(value)) return false;
  // Text in base64 only looks random.
  const decoded = /^[A-Za-z\d+/]+=*$/.test(value) ? Buffer.from(value, "base64").toString() : "";
  if (/^[ -~]+\n?$/.test(decoded)) return decoded.split(/[\s:]/).some(isRealPassword);
  const isVaried = (run: string) => new Set(run).size >= 8 && /[A-Z\d]/.test(run) && !TYPED_BY_HAND.test(run);
  return looksGenerated(value) || (hasKnownShape && (value.match(/[A-Za-z\d]{16,}/g) ?? []).some(isVaried));
}

function isRealPassword(word: string): boolean {
  return looksLikePassword(word) && !isPlaceholder(word) && !TYPED_BY_HAND.test(word);
}

/** Settings hold a credential itself, however weak, and not just the name of a variable that has it. */
export function holdsCredential(settings: string): boolean {
  // git's `user.signingkey` only names a key.
  const text = settings.replace(/^\s{0,8}(user\.)?signingkey = .*/gim, "");
  return findSecrets(text).some(({ start, end }) => {
    const before = text.slice(Math.max(0, start - 20), start);
    return end - start > 5 && !isPlaceholder(text.slice(start, end)) && !NAMES_METHOD.test(before);
  });
}
