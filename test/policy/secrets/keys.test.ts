import { expect, test } from "vitest";
import { findKeys, holdsCredential } from "../../../src/policy/secrets/keys.ts";

const generated = ["q7Lm2Xv9", "Rt4Kp8Zw", "3Nc6Hb1J", "d5Fg0Ys7", "Ue2A"].join("");

test("finds the lines of real-looking keys, and passes over placeholders and test passwords", () => {
  const lines = ["# API", `ghp_${generated}`, `ghp_${"x".repeat(36)}`, "password=hunter2", `API_KEY=${generated}`];
  expect(findKeys(lines.join("\n")).map(({ line }) => line)).toEqual([2, 5]);
});

test("a key of a known shape counts even without digits, unless someone plainly typed it", () => {
  const bodies = ["QWHZRNVKMTPLXJBD", "ABCDEFGHIJKLMNOP", "AAAAAAAAAAAAAAAA", "IOSFODNN7EXAMPLE"];
  const lines = [...bodies.map((body) => `AKIA${body}`), "postgres://me:SuperSecretPassword123@localhost/db"];
  expect(findKeys(lines.join("\n")).map(({ line }) => line)).toEqual([1]);
});

test("text in base64 is a key only where it holds a real-looking password", () => {
  const texts = ["user:password123", "hello wide world", "admin:plum7orchard!", generated];
  const lines = texts.map((text) => `Authorization: Basic ${btoa(text)}`);
  expect(findKeys(lines.join("\n")).map(({ line }) => line)).toEqual([3, 4]);
});

test("a checksum is no key, and the way to log in is no credential", () => {
  expect(findKeys(`"node_modules/secret": {\n  "integrity": "sha512-${generated}=="\n}`)).toEqual([]);
  expect(holdsCredential('{"security": {"auth": {"selectedType": "gemini-api-key"}}}')).toBe(false);
});

test("settings hold a credential only where its value stands in them", () => {
  expect(holdsCredential(`{"env": {"API_TOKEN": "${generated}"}}`)).toBe(true);
  expect(holdsCredential("url = https://me:hunter2@example.com/a.git")).toBe(true);
  expect(holdsCredential('{"env": {"API_TOKEN": "${API_TOKEN}", "MAX_TOKENS": "100000"}}')).toBe(false);
});
