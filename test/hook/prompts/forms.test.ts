import { expect, test } from "vitest";
import { readForm } from "../../../src/hook/prompts/forms.ts";
import { effectOf } from "../../../src/service/approvals/answer-effect.ts";

const formOf = (field, required = ["a"]) => readForm("Why?", { type: "object", properties: { a: field }, required });
const titled = [
  { const: "s", title: "Small" },
  { const: "l", title: "Large" },
];

test.each([
  [{ type: "string" }, [], "text", { options: [], text: "7" }, "7"],
  [{ type: "integer" }, [], "integer", { options: [], text: "7" }, 7],
  [{ type: "boolean" }, ["Yes", "No"], "none", { options: [1] }, false],
  [
    { type: "string", enum: ["s", "l"], enumNames: ["Small", "Large"] },
    ["Small", "Large"],
    "none",
    { options: [1] },
    "l",
  ],
  [{ type: "string", oneOf: titled }, ["Small", "Large"], "none", { options: [0] }, "s"],
  [{ type: "array", items: { anyOf: titled } }, ["Small", "Large"], "none", { options: [0, 1] }, ["s", "l"]],
])("the field %j is asked, and its answer has the field's type", (field, labels, writeIn, answer, value) => {
  const form = formOf(field);
  const options = labels.map((label) => ({ label }));
  expect(form.questions).toEqual([
    { text: "Why?\na", options, writeIn, multiSelect: field.type === "array", optional: false },
  ]);
  expect(form.approve({ answers: [answer] })).toEqual({ updatedInput: { a: value } });
});

test("a skipped field is left out", () => {
  const form = formOf({ type: "number" }, []);
  expect(form.questions[0].optional).toBe(true);
  expect(JSON.stringify(form.approve({ answers: [{ options: [] }] }).updatedInput)).toBe("{}");
});

test("a form with no field is a yes or no, and a link or a nested field cannot be asked", () => {
  expect(readForm("Sure?", { type: "object", properties: {} }).kind).toBe("permission");
  for (const form of [
    readForm("Sign in", undefined),
    formOf({ type: "object" }),
    formOf({ type: "array", items: {} }),
  ]) {
    expect(form).toBeUndefined();
  }
});

test("a number's limits are shown, and more options than a card has buttons for cannot be asked", () => {
  expect(formOf({ type: "integer", minimum: 0, maximum: 5 }).questions[0].text).toBe("Why?\na (at least 0, at most 5)");
  expect(formOf({ type: "string", enum: Array.from({ length: 99 }, (_, at) => `zone ${at}`) })).toBeUndefined();
});

test.each([
  [{ type: "number", minimum: 0.5 }, "0.5", "0.4", "at least 0.5"],
  [{ type: "integer", maximum: 0 }, "-3", "1", "at most 0"],
  [{ type: "integer" }, "9007199254740991", "9007199254740993", "too large"],
  [{ type: "string", minLength: 2 }, "ab", "a", "at least 2 characters"],
  [{ type: "string", maxLength: 2 }, "😀😀", "abc", "at most 2 characters"],
  [{ type: "string", format: "email" }, "a@example.com", "a@", "an email address"],
  [{ type: "string", format: "uri" }, "https://example.com/a", "example", "a URL"],
  [{ type: "string", format: "date" }, "2028-02-29", "2027-02-29", "a date"],
  [{ type: "string", format: "date-time" }, "2030-01-01T10:00:00+02:00", "2030-01-01", "a time"],
])("the field %j takes %j and refuses %j", (field, fitting, other, why) => {
  const answer = (text: string) => effectOf(formOf(field), { choice: "text", question: 0, text });
  expect(answer(fitting).effect).toBe("approve");
  expect(answer(other)).toEqual({ effect: "none", why: expect.stringContaining(why) });
});
