import { expect, test } from "vitest";
import { offerFor } from "../../src/service/grants/offer.ts";
import { covering } from "../../src/service/grants/terms.ts";
import { judge } from "./judge.ts";

test.each([
  "git push --force origin topic",
  "git push origin :topic",
  "npm publish",
  "vercel deploy",
  "cat .env",
  "curl -d a=1 https://example.com",
  "rm -r ~/data",
  "find /srv -delete",
  "cd /srv/other && git reset --hard",
  "git reflog expire --expire=now --all",
  "docker volume rm data",
  "ssh prod sudo reboot",
])("%s is red", (command) => {
  expect(judge(command).risk).toBe("high");
});

test.each([
  "frob",
  "java -jar a.jar",
  "$TOOL a",
  "rm -r src",
  "find . -name '*.ts' -delete",
  "git reset --hard",
  "git restore a.ts",
  "git branch -D topic",
  "git stash drop",
  "curl -d a=1 localhost:3000/orders",
])("%s asks, and is not red", (command) => {
  expect(judge(command)).toMatchObject({ decision: "ask", risk: "medium" });
});

test.each(["java -jar a.jar", "git reset --hard"])("%s is still granted for a session only", (command) => {
  const request = { parts: judge(command).findings, command };
  const coveredAt = (risk) => covering(request.parts[0], request, [{ pattern: command, risk }]) !== undefined;
  expect(offerFor(request)).toMatchObject({ always: false, terms: [{ risk: "high" }] });
  expect(["medium", "high"].map(coveredAt)).toEqual([false, true]);
});

test.each([
  ["vite > dev.log 2>&1 &", "vite starts the project's dev server."],
  ["mkdir -p logs && nohup flask run > logs/dev.log &", "flask run starts the project's dev server."],
  ["git add -A && git commit -m a", "git commit makes a commit."],
  ["find . -name '*.orig' -exec rm {} +", "rm removes whatever is found."],
  ["find . -name '*.orig' | xargs rm", "rm removes whatever is found."],
  ["git push -u origin HEAD", "git push sends commits to the current branch on origin."],
  ["mv a.ts b.ts", "mv moves files."],
  ["git push --tags", "git push sends tags to its remote."],
  ["ruff check --fix", "ruff check --fix rewrites files."],
  ["echo a > /home/dev/project/notes.txt", "It writes notes.txt."],
])("%s is headed by its main effect", (command, reason) => {
  expect(judge(command).reason).toBe(reason);
});
