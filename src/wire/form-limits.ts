// What a form's field allows, under JSON Schema's names. The hook shows it, and the service holds answers to it.
import * as z from "zod/mini";
import { attempt } from "../base/errors.ts";
import { counted } from "../base/figures.ts";
import { runWithin } from "../base/run-within.ts";

const PATTERN_TIME_MS = 100;

const bound = z.optional(z.number());

export const formLimits = z.object({
  minimum: bound,
  maximum: bound,
  minLength: bound,
  maxLength: bound,
  minItems: bound,
  maxItems: bound,
  format: z.optional(z.string()),
  pattern: z.optional(z.string()),
});

type FormLimits = z.output<typeof formLimits>;

const formats = (): Partial<Record<string, { words: string; schema: z.ZodMiniType }>> => ({
  email: { words: "an email address", schema: z.email() },
  uri: { words: "a URL", schema: z.url() },
  date: { words: "a date like 2030-12-31", schema: z.iso.date() },
  "date-time": { words: "a time like 2030-12-31T18:00:00Z", schema: z.iso.datetime({ offset: true }) },
});

/** Such as "at least 1, at most 10". Empty where there are none. */
export function describeLimits(limits: FormLimits) {
  const { minimum, maximum, minLength, maxLength, minItems, maxItems, format, pattern } = limits;
  const range = (least: number | undefined, most: number | undefined, say: (bound: number) => string) => [
    least !== undefined && `at least ${say(least)}`,
    most !== undefined && `at most ${say(most)}`,
  ];
  const parts = [
    formats()[format ?? ""]?.words,
    pattern && `text that matches ${pattern}`,
    ...range(minimum, maximum, String),
    ...range(minLength, maxLength, (count) => counted(count, "character")),
    ...range(minItems, maxItems, (count) => counted(count, "option")),
  ];
  return parts.filter(Boolean).join(", ");
}

export function fitsLimits(limits: FormLimits, { options, text }: { options: number[]; text?: string }): boolean {
  const isWithin = (value: number, least = -Infinity, most = Infinity) => !(value < least || value > most);
  // No words and no option is a skip.
  if (text === undefined) return options.length === 0 || isWithin(options.length, limits.minItems, limits.maxItems);
  return (
    isWithin(Number(text), limits.minimum, limits.maximum) &&
    isWithin([...text].length, limits.minLength, limits.maxLength) &&
    fitsPattern(text, limits.pattern) &&
    formats()[limits.format ?? ""]?.schema?.safeParse(text).success !== false
  );
}

/** A pattern that cannot be read is left to the server that wrote it. One that takes this long is failing to match. */
function fitsPattern(text: string, pattern?: string): boolean {
  const expression = pattern && (attempt(() => new RegExp(pattern, "u")) ?? attempt(() => new RegExp(pattern)));
  return (
    !expression ||
    runWithin(
      PATTERN_TIME_MS,
      () => expression.test(text),
      () => false,
    )
  );
}
