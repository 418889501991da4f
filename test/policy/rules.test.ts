import { describe, expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { alwaysBlocked } from "../../src/policy/engine/built-in-blocks.ts";
import { judge } from "./judge.ts";

describe("the owner's lists", () => {
  const lists = {
    allow: [
      "docker compose up *",
      "frob *",
      "git push *",
      "rm *",
      "cat *",
      "terraform *",
      "python -c *",
      "npm run build *",
    ],
    ask: ["npm run build *", "git push main"],
    deny: [{ pattern: "terraform destroy *", reason: "Use the pipeline." }, "git push --force"],
  };
  test.each([
    ["docker compose up", "allow user-allow"],
    ["timeout 9 docker compose up -d web", "allow user-allow"],
    ["python -c 'import os; os.remove(\"a\")'", "allow user-allow"],
    ["git push origin topic", "allow user-allow"],
    ["docker compose down", "ask changes-state"],
    ["/tmp/frob a", "ask runs-code"],
    ["frob a > ~/out", "ask write-outside"],
    ["frob a; gizmo", "ask unknown-program"],
    ["frob $(gizmo)", "ask unknown-program"],
    ["frob --key=.env", "ask secret"],
    ["cat .env", "ask secret"],
    ["rm .git/index", "ask protected-path"],
    ["mv /tmp/cc-socks/1.sock /tmp/cc-socks/2.sock", "ask protected-path"],
    ["mv /tmp/cc-socks-501 /tmp/other", "ask protected-path"],
    ["PATH=. frob", "ask environment"],
    ["npm run build", "ask user-ask"],
    ["git push -u origin main", "ask user-ask"],
    ["terraform -chdir=a destroy", "deny user-deny"],
    ["sh -c 'env /opt/bin/terraform destroy'", "deny user-deny"],
    ["git -C a push origin --force", "deny user-deny"],
    ["rm -rf a", "deny rm-recursive-force"],
    ["frob ~/.tapgate/config.json", "deny self-protection"],
  ])("%s: %s", (command, expected) => {
    const { decision, rule } = judge(command, lists);
    expect(`${decision} ${rule}`).toBe(expected);
  });

  test("a deny rule's reason reaches the agent", () => {
    expect(judge("terraform destroy", lists).reason).toContain("Use the pipeline.");
  });
});

describe("built-in blocks", () => {
  test.each([
    ["rm -rf a", "rm-recursive-force"],
    ["rm -r --interactive=never a", "rm-recursive-force"],
    ["rm -r ~", "rm-root"],
    ["sudo ls", "privilege"],
    ["reboot", "power"],
    ["echo b > /proc/sysrq-trigger", "power"],
    ["echo a > /dev/sda", "device-write"],
  ] as const)("%s is %s, which softens to an ask that nothing lifts", (command, rule) => {
    expect(judge(command, { allow: ["*"] })).toMatchObject({ decision: "deny", rule });
    const softened = judge(command, { allow: ["*"], soften: [rule] });
    expect(softened).toMatchObject({ decision: "ask", rule, risk: "high" });
    expect(softened.findings.filter(({ grantable }) => grantable)).toEqual([]);
  });

  test("softening one leaves the others", () => {
    expect(judge("rm -rf /", { soften: ["rm-recursive-force"] }).rule).toBe("rm-root");
    expect(judge("sudo -u a A=1 rm -rf b", { soften: ["privilege"] }).rule).toBe("rm-recursive-force");
    expect(alwaysBlocked(["privilege", "self-protection"]).join()).toMatch(/^(?!.*sudo).*tapgate/);
  });

  test("a block says what to do instead", () => {
    expect(judge("rm -rf a").reason).toContain("rm -r without force");
  });

  test.each([
    "cd ~/.tapgate",
    "cat ~/.tapg*/.env",
    "cat ~/project/../.TAPGATE/.env",
    "d=.tapgate; cd; ls $d",
    'cat "$TAPGATE_HOME/.env"',
    "cat $X/.tapgate/.env",
    "sqlite3 ~/.tapgate/tapgate.db",
    "cp a --target-directory=/home/dev/.tapgate",
    "echo serve | xargs tapgate",
    "tapgate --home --home serve",
    "bunx tapgate restore a.tgz",
    "python3 <<EOF\nimport os; os.remove('/home/dev/.tapgate/config.json')\nEOF",
  ])("%s touches the gate", (command) => {
    expect(judge(command, { allow: ["*"] })).toMatchObject({ decision: "deny", rule: "self-protection" });
  });
});

describe("grants", () => {
  const offerFor = (command: string) => {
    const { findings, risk } = judge(command, { ask: ["gizmo *"] });
    return [findings.find(({ decision }) => decision === "ask")?.grantable?.pattern, risk];
  };
  test.each([
    ["docker compose up -d", "docker compose up *", "medium"],
    ["npm run storybook", "npm run storybook", "medium"],
    ["git commit -m 'A b'", "git commit *", "low"],
    ["npm install express", "npm install express", "medium"],
    ["git push origin topic", "git push origin topic", "medium"],
    ["frob 'a b' '*'", "frob 'a b' '*'", "medium"],
    ["bash -c 'timeout 5 frob a'", "frob a", "medium"],
    ["uv run ruff format", "uv run ruff format", "low"],
    ["python scripts/a.py", "python scripts/a.py", "low"],
    ["cargo run", "cargo run", "low"],
    ["node -e eval", "node -e eval", "medium"],
    ["git push -f", "git push -f", "high"],
  ])("%s is offered as %s", (command, pattern, risk) => {
    expect(offerFor(command)).toEqual([pattern, risk]);
  });

  test.each([
    "echo a > b",
    "cat .env",
    "frob $X",
    "touch .git/a",
    "gizmo",
    "cat a | sh",
    "A=1 ls",
    "cd ~ && frob",
    "psql <<< 'drop table a'",
  ])("%s is not offered", (command) => expect(offerFor(command)[0]).toBeUndefined());
});

test.each([
  ["git push --force origin main", ["remote origin", "branch main"]],
  ["git push up +a:refs/heads/b", ["remote up", "branch b"]],
  ["git clone git@Example.com:a/b.git", ["host example.com"]],
  ["git switch -c fix/a && git fetch origin", ["branch fix/a", "remote origin"]],
  ["curl -H 'A: b' https://user:pw@a.example:8443/x?y=@z", ["host a.example"]],
  ["ssh -p 22 dev@b.example ls", ["host b.example"]],
  ["npm i -D express@5 @scope/a@^1", ["package express", "package @scope/a"]],
  ["pip install -r req.txt 'requests[socks]>=2'", ["package requests"]],
  ["echo https://a.example", []],
])("the subjects of %s", (command, subjects) => {
  expect(judge(command).subjects.map(({ kind, value }) => `${kind} ${value}`)).toEqual(subjects);
});

test("a verdict names the offending part, and keeps a finding for each", () => {
  const verdict = classify("git status && git push --force origin main", { cwd: "/nonexistent/project" });
  expect(verdict).toMatchObject({ rule: "force-push", risk: "high", reason: "A force-push overwrites origin/main." });
  expect(verdict.findings.map(({ decision, text }) => [decision, text])).toEqual([
    ["allow", "git status"],
    ["ask", "git push --force origin main"],
  ]);
});
