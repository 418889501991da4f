import { expect, test } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { repository } from "../support/repository.ts";
import { judge } from "./judge.ts";

function isOnlyUnknown(command: string, settings = {}) {
  const { decision, findings } = judge(command, settings);
  return decision === "ask" && findings.every((finding) => finding.decision === "allow" || finding.unsure);
}

test.each(["frob", "frob build --fast src", "npm test && frob | tail -3", "timeout 9 frob", "cat a.txt | frob"])(
  "the only fault of %s is an unknown program",
  (command) => expect(isOnlyUnknown(command)).toBe(true),
);

test.each([
  ...["frob $X", "frob $(date)", "$X build", "frob .env", "frob deploy", "frob --force", "frob secret list"],
  ...["frob && git push", "frob | sh", "frob > ~/a", "frob > a.txt", "for a in b $X; do frob $a; done"],
  ...["frob <<< 'drop table a'", "frob curl a.example", "gh variable list", "sops a.yaml", "julia -e 1", "/tmp/frob"],
])("%s has another", (command) => expect(isOnlyUnknown(command)).toBe(false));

test("so has a command that the owner's rule asks about", () => {
  expect(isOnlyUnknown("frob", { ask: ["frob"] })).toBe(false);
});

test("outside the agent's sandbox the project's code asks, whatever allows it inside", () => {
  const [userHome, cwd] = ["/home/dev", "/home/dev/project"];
  const config = { ...defaultConfig(), profile: "relaxed" as const, allow: ["make *"] };
  const classifier = createClassifier({ home: locateHome(`${userHome}/.tapgate`), config, startDir: cwd, userHome });
  for (const command of ["npm test", "ls && timeout 9 pytest", "./serve.sh", "make all"]) {
    expect(classifier.command(command, cwd).decision, command).toBe("allow");
    const { decision, findings } = classifier.command(command, cwd, true);
    expect(decision, command).toBe("ask");
    expect(findings.filter(({ grantable, coveredBy }) => grantable || coveredBy?.length)).toEqual([]);
  }
  for (const command of ["ls", "git status", "mkdir a", "git switch -c a"])
    expect(classifier.command(command, cwd, true).decision, command).toBe("allow");
});

test("relaxed installs the dependencies as committed, and no others", () => {
  const { git, write, ...place } = repository({ committed: { "package.json": "{}", "package-lock.json": "{}" } });
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  const verdictOn = (command: string, settings = {}) => judge(command, { ...place, profile: "relaxed", ...settings });
  expect(verdictOn("npm ci")).toMatchObject({ decision: "allow", rule: "install-committed" });
  expect(verdictOn("npm install && npm test").decision).toBe("allow");
  for (const command of ["npm install left-pad", "echo {} > package.json && npm ci", "npm ci && git push"])
    expect(verdictOn(command).decision, command).toBe("ask");
  for (const settings of [{ profile: "standard" }, { ask: ["npm ci"] }])
    expect(verdictOn("npm ci", settings).decision).toBe("ask");
  write({ "package.json": '{"dependencies":{"a":"1"}}' });
  expect(verdictOn("npm install").decision).toBe("ask");
});
