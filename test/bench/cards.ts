// npm run bench -- cards [CORPUS.jsonl [COUNT]]: the height of the cards for what `standard` asks. COUNT prints so many.

import { readFileSync } from "node:fs";
import { defaultConfig } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { grantablePart } from "../../src/hook/requests/grantable-part.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { bySeverity } from "../../src/policy/engine/concerns.ts";
import { Mask } from "../../src/policy/secrets/mask.ts";
import { presentRequest } from "../../src/service/approvals/card.ts";
import { plainText } from "../../src/service/view/blocks.ts";
import { onPhone } from "../support/phone.ts";

const [corpus = "test/fixtures/verdicts.jsonl", printed = "0"] = process.argv.slice(2);
const session = { home: locateHome("/home/dev/.tapgate"), config: defaultConfig(), userHome: "/home/dev" };
const origin = { agent: "claude", machine: "laptop", task: "Fix the cart", description: "What the agent says" };

const cards = readFileSync(corpus, "utf8")
  .trim()
  .split("\n")
  .flatMap((line) => {
    const sample = JSON.parse(line);
    const [command, cwd] = [sample.command, sample.cwd ?? "/home/dev/project"];
    const verdict = createClassifier({ ...session, startDir: cwd }).command(command, cwd);
    if (verdict.decision !== "ask") return [];
    const parts = verdict.findings
      .filter(({ decision }) => decision === "ask")
      .map((each) => ({ ...each, ...grantablePart(each, new Mask(() => []).forCard(command, verdict)) }))
      .sort(bySeverity);
    const request = { ...origin, kind: "command", command, cwd, project: cwd, parts, previews: [], expiresAt: 0 };
    const { subject, context } = presentRequest(request);
    // A fold counts as its first row.
    const folded = context.map((block) => (block.type === "fold" ? { ...block, lines: [["▾ …"]] } : block));
    return { risk: verdict.risk, command: onPhone(plainText(subject)), context: onPhone(plainText(folded)) };
  });

for (const { command, context } of cards.filter((_, at) => at % Math.ceil(cards.length / Number(printed)) === 1)) {
  if (Number(printed) > 0) console.log([...command, ...context, "-".repeat(40)].join("\n"));
}

function report(what: string, heights: number[]) {
  const at = (share: number) => heights.sort((a, b) => a - b)[Math.floor((heights.length - 1) * share)];
  console.log(`${what}: ${heights.length} cards, median ${at(0.5)} rows, p90 ${at(0.9)}, worst ${at(1)}`);
}
console.log(`red: ${cards.filter(({ risk }) => risk === "high").length} of ${cards.length} cards`);
const heightOf = ({ command, context }) => command.length + context.length;
report("all", cards.map(heightOf));
report("commands of one or two rows", cards.filter(({ command }) => command.length <= 2).map(heightOf));
report(
  "without the command itself",
  cards.map(({ context }) => context.length),
);
