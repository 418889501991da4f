import fc from "fast-check";
import { forEachChild, parse } from "unbash";
import { expect, test } from "vitest";
import { Mask, maskWithoutValues } from "../../../src/policy/secrets/mask.ts";
import { layoutOf } from "../../../src/policy/shell/layout.ts";

const mask = (text) => new Mask(() => []).forCard(text)(text);

const pieces = [
  ..."'\"`$;|&<>(){}\\#=:@/ \n",
  ...["TOKEN=", "password: ", "--token ", '"secret":', "curl ", "-u a:", "mysql ", "-p", "https://a:", "Bearer "],
  ...["Authorization: ", "-----BEGIN PRIVATE KEY-----", "ghp_", "sk-", "eyJ", "a1B2c3D4e5F6g7H8i9J0", "12345678"],
  ...["$TOKEN", "$(", "export ", "ssh ", "| sh", "<<", "-d ", "word", "[masked]", "😀"],
  ...["echo ", " | docker login ", "?key=", "-b ", "zip -P ", "gh secret set A -b ", "vault login ", "://"],
];
const textOf = (parts) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 30, size: "max" }).map((all) => all.join(""));
const check = (texts, holds) => fc.assert(fc.property(texts, holds), { seed: 20_260_101, numRuns: 20_000 });

test("every substitution survives", () => {
  const substitutions = (text) => text.match(/\$\(|`/g)?.length;
  const unescaped = pieces.filter((piece) => !/['\\]/.test(piece));
  check(textOf(unescaped), (text) => substitutions(mask(text)) === substitutions(text));
});

test("however it is quoted, the masked command has the same commands, redirects and expansions", () => {
  const activeParts = (node, found = []) => {
    if (/^(Command|Redirect|HereDoc)$|Expansion$|Substitution$/.test(node.type)) found.push(node.type);
    forEachChild(node, (child) => void activeParts(child, found));
    return found;
  };
  const shape = (text) => activeParts(parse(text)).join();
  check(textOf(pieces), (text) => layoutOf(text) === undefined || shape(mask(text)) === shape(text));
});

test("outside quotes every operator and variable survives", () => {
  const active = (text) => text.match(/[;|&<>()]|\$[\w$]/g)?.join("");
  check(textOf(pieces.filter((piece) => !/["'\\]/.test(piece))), (text) => active(mask(text)) === active(text));
});

// Anything worse than linear would outlast the test's time limit many times over.
test.each([...pieces, "token=a ", "token='a' ", "a://a:", "curl -u a:b ", "'a' ", "eyJaaaaaaaa.", "A=1 ", "token:"])(
  "gets through a megabyte of %j",
  (piece) => {
    const text = `TOKEN=abc x; ${piece.repeat(2 ** 20 / piece.length)}`;
    expect(mask(text)).toMatch(/^TOKEN=/);
    expect(maskWithoutValues(text)).toMatch(/^TOKEN=\[masked\] /);
  },
);
