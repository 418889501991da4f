import { expect, test } from "vitest";
import { whyDead } from "../../../src/cli/rules/dead-rules.ts";
import { allowsAnything } from "../../../src/policy/engine/wide-rules.ts";
import { judge } from "../../policy/judge.ts";

test.each([
  "Bash",
  "Bash(*)",
  "Bash(:*)",
  "Bash(* --version)",
  "Bash(bash:*)",
  "Bash(/bin/zsh -c *)",
  "Bash(bash *.sh)",
  "Bash(python3)",
  "Bash(python3.12:*)",
  "Bash(py*)",
  'Bash(python3 -c ":*)',
  "Bash(.venv/bin/python -m:*)",
  "Bash(/usr/bin/*)",
  "Bash(PYTHONPATH=src python:*)",
  "Bash(CI=1:*)",
  "Bash(node -e:*)",
  "Bash(npx -y:*)",
  "Bash(uv run python:*)",
  "Bash(timeout 30:*)",
  "Bash(uv:*)",
  "Bash(npm *)",
  "Bash(python -W ignore:*)",
  "Bash(bash -o pipefail -c:*)",
  "Bash(uv run --with requests python:*)",
  "Bash(uv run --extra dev python:*)",
  "Bash(conda run -n ml python:*)",
  "Bash(pixi run:*)",
  "Bash(node --loader ts-node/esm:*)",
  "Bash(bundle exec rails runner:*)",
  "Bash(powershell.exe:*)",
  "Bash(cmd.exe /c:*)",
  "Bash(/tmp/*)",
  "Bash(bash /tmp/*)",
])("%s allows anything at all", (pattern) => {
  expect(allowsAnything(pattern)).toBe(true);
});

test.each([
  "Bash(git:*)",
  "Bash(ls*)",
  "Bash(./scripts/*)",
  "Bash(bash scripts/*)",
  "Bash(python -m pytest:*)",
  "Bash(python3 --version)",
  "Bash(npx prisma generate:*)",
  "Bash(uv run alembic *)",
  "Bash(bun test:*)",
  "Bash(uv sync:*)",
  "Bash(conda run -n ml pytest:*)",
  "Bash(rails routes:*)",
  "Bash(bash -n build.sh)",
  "Bash(python -W ignore -m pytest:*)",
])("%s does not", (pattern) => {
  expect(allowsAnything(pattern)).toBe(false);
});

test.each([
  ["deny", "Read(./.env)", /agent's tools/],
  ["ask", "mcp__github__create_issue", /agent's tools/],
  ["deny", "--force", /starts with a flag/],
  ["deny", "curl * | sh", /without operators/],
  ["ask", "cd api && make deploy", /without operators/],
  ["deny", "echo * > /etc/hosts", /without operators/],
  ["deny", "cat $HOME/notes", /variables/],
  ["allow", "timeout 60 frob *", /wrappers/],
  ["allow", "Bash(for f in:*)", /one program/],
  ["allow", "sudo apt *", /no pattern lifts/],
  ["allow", "cat .env", /no pattern lifts.*secrets/],
  ["allow", "Bash(*)", /switch the gate off/],
])("the %s rule %j can never match", (list, pattern, why) => {
  expect(whyDead({ list, pattern }, [])).toMatch(why);
});

test.each([
  ["deny", "Bash(git log:*)"],
  ["deny", "Bash"],
  ["deny", "git\u00A0log *"],
  ["deny", "* --force"],
  ["deny", "git push --force*"],
  ["deny", "sudo *"],
  ["deny", "rm -rf *"],
  ["deny", "cat ~/.ssh/*"],
  ["deny", "timeout *"],
  ["ask", "npm run deploy:*"],
  ["allow", "ls"],
  ["allow", "*"],
  ["allow", "docker compose up *"],
  ["allow", "python -c *"],
  ["allow", "git commit -m 'a b'"],
  ["allow", "LDFLAGS=-s cargo check"],
  ["allow", "Bash(./scripts/:*)"],
  ["allow", "Bash(rm out/*)"],
  ["allow", "rm *.log"],
  ["allow", "~/bin/frob *"],
])("the %s rule %j can", (list, pattern) => {
  expect(whyDead({ list, pattern }, [])).toBeUndefined();
});

test.each(["tapgate profile", "tapgate profile relaxed", "tapgate rules allow '*'", "npx tapgate import --yes"])(
  "an agent cannot run %j",
  (command) => {
    expect(judge(command, { allow: ["*"] })).toMatchObject({ decision: "deny", rule: "self-protection" });
  },
);

test.each([
  ["Bash(*DROP TABLE*)", 'docker exec db psql -c "select 1; DROP TABLE a"', 'docker exec db psql -c "select 1"'],
  ["Bash(*production*)", "frob sync --env=production", "frob sync --env=test"],
  ["Bash(*--force*)", "git push --force-with-lease", "git push"],
  ["Bash(psql * DELETE FROM *)", "psql -c 'DELETE FROM a'", "frob 'DELETE FROM a'"],
])("Claude Code's rule %s matches text, as it does there", (pattern, caught, other) => {
  expect(judge(caught, { allow: ["*"], deny: [pattern] }).rule).toBe("user-deny");
  expect(judge(caught, { allow: ["*"], ask: [pattern] }).decision).toBe("ask");
  expect(judge(other, { allow: ["*"], deny: [pattern] }).decision).toBe("allow");
});
