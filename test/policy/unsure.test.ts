import { expect, onTestFinished, test, vi } from "vitest";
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

test.each([
  ...[
    "frob chmod -R 777 /",
    "frob -n 1 reboot",
    "frob pkill node",
    "frob sops a.yaml",
    "frob tapgate auto",
    "frob cp a /etc/hosts",
  ],
  ...["frob /usr/bin/curl a.example", "frob 'git checkout .'", "frob --cmd='ls; reboot'", "frob 'echo x > ~/.bashrc'"],
  ...["frob <<< 'cat ~/.ssh/id_rsa'", "echo 'crontab -r' | frob", "printf 'DROP TABLE %s' a | frob"],
])("%s hands a known hazard to what may be a wrapper", (command) => expect(isOnlyUnknown(command)).toBe(false));

test.each(["frob test src", "frob find 'two words'", `frob --data '{"a": 1}'`, `frob -m "it's done"`, "frob ls -l"])(
  "%s hands on nothing of the kind",
  (command) => expect(isOnlyUnknown(command)).toBe(true),
);

test.each(["npm pub", "npm isntall a", "cargo owner --add a"])("%s is no unknown program", (command) =>
  expect(isOnlyUnknown(command)).toBe(false),
);

test("the owner's rules hold for a command that is handed on", () => {
  for (const command of ["frob twiddle a", "frob 'ls; twiddle a'"]) {
    expect(isOnlyUnknown(command), command).toBe(true);
    for (const list of ["ask", "deny"]) expect(isOnlyUnknown(command, { [list]: ["twiddle *"] }), command).toBe(false);
  }
});

test("a command that the owner's rule asks about has another fault", () => {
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

test("outside the sandbox git asks where it would run the repository's hooks", () => {
  const { git, write, cwd } = repository({ committed: { ".husky/pre-commit": "npm test" } });
  const config = { ...defaultConfig(), profile: "relaxed" as const };
  const classifier = createClassifier({ home: locateHome("/home/dev/.tapgate"), config, startDir: cwd });
  const ruleOf = (command: string) => classifier.command(command, cwd, true).rule;
  expect(ruleOf("git commit -m a")).toBe("project-work");
  git("config", "core.hooksPath", ".husky");
  expect(ruleOf("git commit -m a")).toBe("leaves-sandbox");
  expect(ruleOf("git status")).toBe("read-only");
  git("config", "--unset", "core.hooksPath");
  write({ ".git/hooks/post-merge": "npm ci" });
  expect(ruleOf("timeout 9 git merge topic")).toBe("leaves-sandbox");
});

test("relaxed lets pip install only into a virtual environment, though a grant covers either", () => {
  const { git, write, ...place } = repository({ committed: { "requirements.txt": "flask", ".gitignore": ".venv" } });
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  vi.stubEnv("VIRTUAL_ENV", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const verdictOn = (pip: string) => judge(`${pip} install -r requirements.txt`, { ...place, profile: "relaxed" });
  for (const pip of [".venv/bin/pip", ".venv/bin/python -m pip", "source .venv/bin/activate && pip", "uv pip"])
    expect(verdictOn(pip).decision, pip).toBe("allow");
  for (const pip of ["pip", "pip3", "python3 -m pip"]) {
    const granted = { decision: "ask", coveredBy: [[{ id: "install-committed" }]] };
    expect(verdictOn(pip).findings, pip).toMatchObject([granted]);
  }
  vi.stubEnv("VIRTUAL_ENV", `${place.cwd}/.venv`);
  expect(verdictOn("pip").decision).toBe("allow");
});

test("relaxed installs the dependencies as committed, and no others", () => {
  const { git, write, ...place } = repository({ committed: { "package.json": "{}", "package-lock.json": "{}" } });
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  const verdictOn = (command: string, settings = {}) => judge(command, { ...place, profile: "relaxed", ...settings });
  expect(verdictOn("npm ci")).toMatchObject({ decision: "allow", rule: "install-committed" });
  expect(verdictOn("npm install && npm test").decision).toBe("allow");
  for (const command of ["npm install left-pad", "echo {} > package.json && npm ci", "npm ci && git push"])
    expect(verdictOn(command).decision, command).toBe("ask");
  for (const command of ["while :; do npm ci; echo {} > package.json; done", "npm ci & cp a package-lock.json"])
    expect(verdictOn(command).decision, command).toBe("ask");
  for (const settings of [{ profile: "standard" }, { ask: ["npm ci"] }])
    expect(verdictOn("npm ci", settings).decision).toBe("ask");
  write({ "package.json": '{"dependencies":{"a":"1"}}' });
  expect(verdictOn("npm install").decision).toBe("ask");
});
