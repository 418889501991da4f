import { expect, test } from "vitest";
import { readForm } from "../../../src/hook/prompts/forms.ts";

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
