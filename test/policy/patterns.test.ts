import { expect, test } from "vitest";
import { judge } from "./judge.ts";

test.each([
  ["Bash(git log:*)", "git log"],
  ["git log:*", "git -C api log --oneline"],
  ["Bash(git log *)", "git log -3"],
  ["Bash(git log)", "git log"],
  ["Bash(git l*)", "git log -3"],
  ["Bash(npm run deploy:*)", "npm run deploy:staging"],
  ["Bash(./scripts/:*)", "./scripts/a.sh"],
  ["Bash", "ls"],
  ["cat cafe\u0301", "cat caf\u00E9"],
  ["cat ~/notes/*", "cat $HOME/notes/a"],
  ["NODE_ENV=production *", "NODE_ENV=production ls"],
])("the deny rule %j blocks %j", (rule, command) => {
  expect(judge(command, { deny: [rule] }).rule).toBe("user-deny");
});

test.each([
  ["Bash(frob up:*)", "frob up -d", "allow"],
  ["frob up:*", "frob up:all", "allow"],
  ["frob up:*", "frob upgrade", "ask"],
  ["Bash(frob up)", "frob up -d", "ask"],
  ["Bash(frob --at=*)", "frob --at=noon -v", "allow"],
  ["Bash(frob * main)", "frob a b main", "allow"],
  ["Bash(frob 'a\\(1\\)')", "frob 'a(1)'", "allow"],
  ["Bash(rm out/*)", "rm out/a", "allow"],
  ["Bash(rm out/*)", "rm out/../src/a", "ask"],
  ["rm out/*", "rm out/a", "ask"],
  ["Bash(*)", "frob", "ask"],
  ["Bash", "frob", "ask"],
  ["~/bin/frob *", "~/bin/frob a", "allow"],

  ["LDFLAGS=-s cargo check", "LDFLAGS=-s cargo check", "allow"],
  ["A='b c' B=1 frob *", 'A="b c" B=1 /usr/bin/frob x', "allow"],
  ["Bash(LDFLAGS=-s frob:*)", "bash -c 'LDFLAGS=-s frob x'", "allow"],
  ["LDFLAGS=-s cargo check", "LDFLAGS=-r cargo check", "ask"],
  ["LDFLAGS=-s cargo check", "LDFLAGS=-s cargo test", "ask"],
  ["LDFLAGS=-s cargo check", "export LDFLAGS=-s; cargo check", "ask"],
  ["LDFLAGS=-s *", "LDFLAGS=-s LD_PRELOAD=x cargo check", "ask"],
  ["* cargo check", "LDFLAGS=-s cargo check", "ask"],
  ["LDFLAGS=-s frob *", "LDFLAGS=-s frob .env", "ask"],
])("with the allow rule %j, %j is %s", (rule, command, decision) => {
  expect(judge(command, { allow: [rule] }).decision).toBe(decision);
});

test("the owner's rules for a project count only there", () => {
  const projects = { "~/project": { allow: ["frob *"], deny: ["ls *"] } };
  const decisions = (cwd: string) =>
    ["frob", "cd /opt && frob", "ls"].map((each) => judge(each, { projects, cwd }).decision);
  expect(decisions("/home/dev/project")).toEqual(["allow", "ask", "deny"]);
  expect(decisions("/home/dev/other")).toEqual(["ask", "ask", "allow"]);
});
