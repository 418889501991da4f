// Secrets that are known by their value, from a project's variables.

import { attempt } from "../../base/errors.ts";
import type { Span } from "../shell/steps.ts";
import { isHarmless, isLocation, isPlaceholder, looksGenerated, looksLikePassword } from "./looks.ts";
import { secrecyOf } from "./names.ts";
import { findTokens } from "./token-shapes.ts";

/** What a development database has for its password, and the like. Hiding these would protect nothing. */
const COMMON = /^(?:production|development|staging|localhost|postgres(?:ql)?|password|rabbitmq|minioadmin)$/i;
const HOST_OR_PATH = /^(?:[a-z\d-]+\.)+(?:[a-z]{2,}|\d+)(?::\d+)?$|^[\w.-]+(?:\/[\w.-]+)+\/?$/;
/** Values that are random without being secret. */
const IDENTIFIER = /(?:^|_)(?:ID|UUID|SHA|COMMIT|REF|REVISION|VERSION|BRANCH|HOST|HOSTNAME|NAME|BUCKET|DIR|PATH)$/i;
/** Each costs a pass over the text. */
const MAX_VALUES = 1000;

/** The secrets among some variables, with the spellings that they have in an address, in JSON and in base64. */
export function secretValues(variables: [name: string, value?: string][]): string[] {
  const secrets = new Set(variables.flatMap(([name, value = ""]) => secretsOf(name, value)));
  return [...new Set([...secrets].slice(0, MAX_VALUES).flatMap(spellingsOf))];
}

function secretsOf(name: string, value: string): string[] {
  if (value.length < 6) return [];
  if (value.includes("://") || value.includes("\n")) {
    const parts = findTokens(value).flatMap(({ start, end }) => value.slice(start, end).split(/\s+/));
    return parts.flatMap((part) => [part, attempt(() => decodeURIComponent(part)) ?? part]).filter(canBeHidden);
  }
  const looksSecret = () => !IDENTIFIER.test(name) && !isLocation(value) && (looksGenerated(value) || isStrong(value));
  return (secrecyOf(name) === "certain" || looksSecret()) && canBeHidden(value) ? [value] : [];
}

function isStrong(value: string): boolean {
  return /^[^\s/:;=,]{8,}$/.test(value) && [/[a-z]/, /[A-Z]/, /\d/, /[!#$%&*^@?]/].every((kind) => kind.test(value));
}

/** Whoever can write `.env` chooses these values, so none may be a flag, a command line, a place or a short word. */
function canBeHidden(value: string): boolean {
  if (looksGenerated(value)) return !isLocation(value);
  if (isHarmless(value) || isPlaceholder(value) || COMMON.test(value) || HOST_OR_PATH.test(value)) return false;
  return looksLikePassword(value) || (value.length >= 8 && !/(?:^|\s)[-./~]|\s[|&;<>]/.test(value));
}

function spellingsOf(value: string): string[] {
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  return [value, attempt(() => encodeURIComponent(value)) ?? value, JSON.stringify(value).slice(1, -1), base64];
}

export function findValues(text: string, values: string[]): Span[] {
  const spans: Span[] = [];
  for (const value of values) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      const span = { start, end: start + value.length };
      if (standsAlone(text, span)) spans.push(span);
    }
  }
  return spans;
}

/** A host is never hidden, nor a weak value that is only part of a longer word or of a path. */
function standsAlone(text: string, { start, end }: Span): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end, end + 80)];
  if (/:\/\/(?:[^\s/@]*@)?[\w.-]*$/.test(before) && !/^[^\s/]*@/.test(after)) return false;
  return looksGenerated(text.slice(start, end)) || !(/[a-z\d/]$/i.test(before) || /^(?:[a-z\d/]|\.[a-z])/i.test(after));
}
