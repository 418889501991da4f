import fc from "fast-check";
import { expect, test } from "vitest";
import { draw } from "../../../src/channels/telegram/draw.ts";
import { agentText } from "../../../src/service/view/agent-text.ts";
import { bold, code, plainText } from "../../../src/service/view/blocks.ts";
import { markdownBlocks } from "../../../src/service/view/markdown.ts";
import { onPhone } from "../../support/phone.ts";
import { tappablesIn } from "../../support/telegram/links.ts";
import { checkText } from "../../support/telegram/rules.ts";

const shown = (...lines: string[]) => onPhone(plainText(markdownBlocks(lines.join("\n"))));

test("headings, bold and code lose their marks, and paragraphs stay apart", () => {
  const blocks = markdownBlocks(
    "## Done\n\nI ran **all `npm` tests**, in __init__ too.\nNext?\n\n```sh\nls\n```\n\nBye",
  );
  expect(plainText(blocks)).toBe("Done\n\nI ran all npm tests, in __init__ too.\nNext?\n\nsh\nls\n\nBye");
  expect(blocks[2].spans).toEqual(["I ran ", bold("all "), code("npm"), bold(" tests"), ", in __init__ too."]);
});

test("a narrow table is a grid", () => {
  expect(shown("| Suite | Passed |", "|:--|--:|", "| `unit` | 412 |", "| browser | **9** |")).toEqual([
    "Suite    Passed",
    "───────  ──────",
    "unit     412",
    "browser  9",
  ]);
});

test("a wide table is a list of its rows", () => {
  const rows = ["| `src/cart.ts` | Rounds each line | low |", "| `src/tax.ts` | Reads rates a \\| b | high |"];
  expect(shown("| File | Change | Risk |", "|---|---|---|", ...rows)).toEqual([
    "• File: src/cart.ts",
    "   Change: Rounds each line",
    "   Risk: low",
    "",
    "• File: src/tax.ts",
    "   Change: Reads rates a | b",
    "   Risk: high",
  ]);
});

test("each level of a list has its own mark, and numbers stay as they were written", () => {
  const list = [
    "3. Store",
    "    * Redis",
    "        + keys",
    "    * SQLite",
    "7. Ship",
    "",
    "- [x] test",
    "",
    "- [ ] tag",
  ];
  expect(shown(...list, "", "> Mind this")).toEqual([
    ...["3. Store", "   ◦ Redis", "      ‣ keys", "   ◦ SQLite", "7. Ship", ""],
    ...["• [x] test", "• [ ] tag", "", "│ Mind this"],
  ]);
});

test("a link shows where it leads", () => {
  expect(shown('See [the docs](https://a.dev "Guide").')).toEqual(['See the docs (https://a.dev "Guide").']);
});

/** Each `W` becomes a word that stands nowhere else. */
const PIECES = [
  ...["W", " ", "\n", "\n\n", "  ", "\t", "# ", "> ", "- ", "1. ", "- [x] ", "---", "\n===\n", "|", "\\", "&W;"],
  ...["**", "*", "_", "~~", "`", "```", "**W**", "`W`", "\n```W W\nW\n```\n", "\n    W\n", "[", "]", "(", ")"],
  ...['[W](W "W")', "![W](W 'W')", "[W][W]", '\n\n[W]: W "W"\n', "\n\n[same]: W\n", "[same]", "[](W)", "[^W]: W"],
  ...["<!-- W -->", "<!--", '<a href="W">', "<details>", "<https://W.com>", "\n\n|W|W|\n|-|-|\n", "|W|W|W|\n"],
  ...["evil", ".", "com", "**evil**", "**.com**", "\\.", "/", "@", "https:", "//", "www.W.com", "W@W.com"],
];

test("whatever the Markdown, every word stays, Telegram takes it, and nothing is tappable", () => {
  const property = fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: "max" }), (pieces) => {
    const words = [];
    const source = `start ${pieces.join("")}`.replace(/W/g, () => words[words.push(`w${words.length}x`) - 1]);
    const { text, entities } = draw({ blocks: markdownBlocks(source) });
    checkText({ text, entities });
    expect(words.filter((word) => !text.includes(word))).toEqual([]);
    expect(tappablesIn({ text, entities })).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
});

test("a table that would outgrow its room is shown as written", () => {
  const table = `|${"heading ".repeat(5)}|b|\n|-|-|\n${"|1|2|\n".repeat(9)}|1|2|`;
  expect(plainText(agentText(table))).toContain("   b: 2");
  expect(plainText(agentText(table, 200))).toBe(table);
});

test.each([
  ["too deep", `${"> ".repeat(11_000)}word`],
  ["too long", "**a** b\n".repeat(50_000).trim()],
  ["vast once its headings repeat", `|${"h".repeat(5000)}|\n|-|\n${"|1|\n".repeat(2000)}|1|`],
])("a text that is %s is shown as written", (_, text) => {
  expect(plainText(agentText(text)) === text).toBe(true);
});
