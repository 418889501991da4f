// An MCP server's form, asked as questions. Its fields are the flat ones that MCP's elicitation allows.
import * as z from "zod/mini";
import type { Prompt } from "../../agents/agent.ts";
import { describeLimits, formLimits } from "../../wire/form-limits.ts";
import type { Question, QuestionAnswer } from "../../wire/request.ts";

/** Telegram takes a hundred buttons, and a card has two of its own. */
const MAX_OPTIONS = 98;

const text = z.optional(z.string());
const titled = z.optional(z.array(z.object({ const: z.string(), title: text })));
const choices = { enum: z.optional(z.array(z.string())), oneOf: titled, anyOf: titled };

const field = z.object({
  type: z.enum(["string", "number", "integer", "boolean", "array"]),
  title: text,
  description: text,
  ...formLimits.shape,
  ...choices,
  enumNames: z.optional(z.array(z.string())),
  items: z.optional(z.object(choices)),
});
type Field = z.output<typeof field>;

const form = z.object({ properties: z.record(z.string(), field), required: z._default(z.array(z.string()), []) });

/** Undefined where a field is of a kind that cannot be asked. */
export function readForm(message: string, schema: unknown): Prompt | undefined {
  const { data } = form.safeParse(schema);
  const fields = Object.entries(data?.properties ?? {});
  if (!data || !fields.every(([, each]) => canBeAsked(each))) return undefined;

  const [first, ...others] = fields.map(([name, each]) => questionFor(name, each, !data.required.includes(name)));
  if (!first) return { kind: "permission", approve: () => ({ updatedInput: {} }) };
  return {
    kind: "question",
    questions: [{ ...first, text: `${message}\n${first.text}` }, ...others],
    approve: ({ answers = [] }) => ({
      updatedInput: Object.fromEntries(fields.map(([name, each], at) => [name, fieldValue(each, answers[at])])),
    }),
  };
}

function canBeAsked(field: Field): boolean {
  const { length } = optionsOf(field);
  return length <= MAX_OPTIONS && (length > 0 || field.type !== "array");
}

function questionFor(name: string, field: Field, optional: boolean): Question {
  const { type, title = name, description } = field;
  const limits = describeLimits(field);
  const heading = limits ? `${title} (${limits})` : title;
  const options = optionsOf(field).map(({ label }) => ({ label }));
  const written = type === "number" || type === "integer" ? type : "text";
  return {
    text: description ? `${heading}: ${description}` : heading,
    options,
    multiSelect: type === "array",
    writeIn: options.length > 0 ? "none" : written,
    optional,
    limits: limits ? formLimits.parse(field) : undefined,
  };
}

function optionsOf(field: Field): { label: string; value: string | boolean }[] {
  if (field.type === "boolean") {
    return [
      { label: "Yes", value: true },
      { label: "No", value: false },
    ];
  }
  const { enum: plain = [], oneOf = [], anyOf = [] } = field.items ?? field;
  return [
    ...plain.map((value, at) => ({ label: field.enumNames?.[at] ?? value, value })),
    ...[...oneOf, ...anyOf].map(({ const: value, title = value }) => ({ label: title, value })),
  ];
}

/** Undefined for a field that was skipped. */
function fieldValue(field: Field, { options, text }: QuestionAnswer = { options: [] }): unknown {
  const chosen = options.map((at) => optionsOf(field)[at]?.value);
  if (chosen.length > 0) return field.type === "array" ? chosen : chosen[0];
  return text === undefined || field.type === "string" ? text : Number(text);
}
