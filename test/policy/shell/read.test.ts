import { expect, test } from "vitest";
import { readShell } from "../../../src/policy/shell/read.ts";
import { spell } from "../../../src/policy/shell/value.ts";

const read = (command: string) => readShell(command, { cwd: "/p", variables: { HOME: { value: "/h" } } });

test.each([
  ["a='b c'; m $a \"$a\" '$a'", ["m", "b", "c", "b c", "$a"]],
  ["m ~/a '~'/a ~other ~:", ["m", "/h/a", "~/a", "…", "…"]],
  ["m a{b,c{d,e}} {1..2} @{u}", ["m", "ab", "acd", "ace", "1", "2", "@{u}"]],
  ["m \\\n  $'\\x2e'a $unset", ["m", ".a", "…"]],
])("the words of %j", (command, words) => {
  const invocation = read(command).find((step) => step.kind === "invocation");
  expect(invocation?.words.map((word) => spell(word))).toEqual(words);
});

test("a cd that may fail leaves both folders possible", () => {
  const folders = read("cd a && m; m").flatMap((step) => (step.kind === "invocation" ? step.dirs.join() : []));
  expect(folders).toEqual(["/p", "/p/a", "/p/a,/p"]);
});

test.each([
  'm "${u:-"$"(id)}"',
  "m \"${u:-'$(id)'}\"",
  'm "$$( "\'$(id)\'" )"',
  "m ${u:-<\\\n(id)}",
  "m $\\\n[p]",
  "x=()`id`",
  'm {a,""$}[p]',
  "m a{b},c}",
  "a=; m $a\\\nb",
  "a='b c'; m $a$",
  "m '\n' a\\",
  "a (b; c",
  "cat <<E\na",
])("%j, which bash and the parser read differently, is unreadable", (command) => {
  expect(read(command).map(({ kind }) => kind)).toContain("unreadable");
});
