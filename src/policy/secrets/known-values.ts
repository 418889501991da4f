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
const MAX_VALUES = 2000;
export const SHORTEST_VALUE = 6;

/** Each with what a text must show for it to be worth trying. */
const ENCODINGS: [sign: RegExp, encode: (value: string) => string][] = [
  [/^/, (value) => value],
  [/%/, (value) => attempt(() => encodeURIComponent(value)) ?? value],
  [/\\/, (value) => JSON.stringify(value).slice(1, -1)],
  [/[A-Z]\S{0,20}[A-Z]/, (value) => Buffer.from(value).toString("base64").replaceAll("=", "")],
];

export type Variable = [name: string, value?: string];

/**
 * Gives the secrets among some variables that stand in a text, as they are or in an address, JSON or base64.
 * Without a text, it gives them all.
 */
export function secretValues(variables: Variable[]): (text?: string) => string[] {
  const values = variables.flatMap(([name, whole = ""]) => {
    const isCompound = whole.includes("://") || whole.includes("\n");
    return (isCompound ? credentialsIn(whole) : [whole]).map((value) => ({ name, value, isCompound }));
  });
  const candidates = values.filter(({ value }) => value.length >= SHORTEST_VALUE).slice(0, MAX_VALUES);
  // Few texts hold any value, so whether one is a secret is asked last.
  return (text) => {
    const encodings = ENCODINGS.filter(([sign]) => text === undefined || sign.test(text));
    return candidates.flatMap(({ name, value, isCompound }) => {
      if (text !== undefined && value.length > text.length) return [];
      const present = encodings
        .map(([, encode]) => encode(value))
        .filter((spelling) => text?.includes(spelling) ?? true);
      return present.length > 0 && (isCompound || isSecret(name, value)) && canBeHidden(value)
        ? [...new Set(present)]
        : [];
    });
  };
}

function credentialsIn(value: string): string[] {
  const parts = findTokens(value).flatMap(({ start, end }) => value.slice(start, end).split(/\s+/));
  return parts.flatMap((part) => [part, attempt(() => decodeURIComponent(part)) ?? part]);
}

function isSecret(name: string, value: string): boolean {
  return secrecyOf(name) === "certain" || (!IDENTIFIER.test(name) && (looksGenerated(value) || isStrong(value)));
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
