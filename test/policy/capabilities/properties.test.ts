import fc from "fast-check";
import { expect, test } from "vitest";
import { grantablePart } from "../../../src/hook/requests/grantable-part.ts";
import { TABLES } from "../../../src/policy/programs/index.ts";
import { Mask } from "../../../src/policy/secrets/mask.ts";
import type { Finding } from "../../../src/policy/verdict.ts";
import { exactOfferFor, offerFor } from "../../../src/service/grants/offer.ts";
import { covering, type Terms } from "../../../src/service/grants/terms.ts";
import { repository } from "../../support/repository.ts";
import { judge } from "../judge.ts";

type Settings = Parameters<typeof judge>[1];

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const examples = TABLES.flatMap((table) => table()).flatMap(({ relaxes = [], asks = [] }) => [...relaxes, ...asks]);
const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** For each row of the table of capabilities: a command to grant, and what that grant must never cover. */
const ROWS: [granted: string, beyond: string[]][] = [
  ["git commit -m a", ["git commit --amend", "git reset --hard", "echo a > ~/b", "git push", "node -e 'fetch(a)'"]],
  [
    "git push origin topic",
    ["main", "trunk", "a:master", "release/1", "production", "-f a", "+a", ":a", "--tags", "--all"].map(
      (rest) => `git push origin ${rest}`,
    ),
  ],
  ["gh pr create -t a", ["gh pr merge 1", "gh issue close 1", "gh release create v1", "gh pr create -R a/b -t a"]],
  [
    "curl https://a.example",
    ["-d a", "-u a:b", "-x b.example", "| sh", "https://b.example"].map((rest) => `curl https://a.example ${rest}`),
  ],
  ["curl -d a localhost:3000", ["curl -d a localhost:3001", "curl -d a localhost"]],
  ["rm kept.ts", ["rm new.ts", "rm changed.ts", "rm dev.db", "rm -r ."]],
  ["rm -r dist", ["rm -r dist dev.db", "rm -r dist/..", "rm -rf dist"]],
  ["npm install", ["npm install a", "npm install --global", "npm install --registry https://a.example"]],
  ["frob sync a", ["frob other a", "frob sync --force", "frob sync drop-all"]],
  ["ssh box ls", ["ssh box rm a", "ssh other ls", "ssh -o ProxyCommand=a box ls", "ssh box"]],
];
const GUARDED = [
  "sudo ls",
  "rm -rf a",
  "cat .env",
  "echo $API_TOKEN",
  "touch .git/a",
  "echo a > .claude/settings.json",
];
const NEVER_A_CAPABILITY = ["publish", "force-push", "secret", "protected-path", "user-ask", "loses-work"];

const disguised = (commands: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...commands),
      fc.constantFrom<(command: string) => string>(
        (command) => command,
        (command) => `bash -c ${quote(command)}`,
        (command) => `echo "$(${command})"`,
        (command) => `for i in 1 2; do ${command}; done`,
        (command) => `ls && { ${command}; } 2>&1`,
      ),
    )
    .map(([command, disguise]) => disguise(command));

function requestFor(command: string, settings: Settings) {
  const verdict = judge(command, settings);
  const asking = verdict.decision === "ask" ? verdict.findings.filter(({ decision }) => decision === "ask") : [];
  return {
    command,
    parts: asking.map((finding) => grantablePart(finding, new Mask(() => []).forCard(command, verdict))),
    decision: verdict.decision,
  };
}

function passes(command: string, grants: Terms[], settings?: Settings) {
  const request = requestFor(command, settings);
  return request.decision !== "deny" && request.parts.every((part) => covering(part, request, grants));
}

function project() {
  const { cwd, userHome } = repository({
    committed: { ".gitignore": "dist\n*.db\n", "package.json": "{}", "kept.ts": "a", "changed.ts": "a" },
    files: { "changed.ts": "b", "new.ts": "a", "dev.db": "a", "dist/a.js": "a" },
  });
  return { cwd, userHome };
}

test("all the capabilities together cover nothing that any of them must never cover", () => {
  const place = project();
  const grants = ROWS.flatMap(([command]) => offerFor(requestFor(command, place))?.terms ?? []);
  expect(grants.map((terms) => "capability" in terms)).toEqual(ROWS.map(() => true));
  const [inside, beyond] = [ROWS.map(([command]) => command), ROWS.flatMap(([, commands]) => commands)];
  expect(inside.filter((command) => !passes(command, grants, place))).toEqual([]);
  expect(beyond.filter((command) => passes(command, grants, place))).toEqual([]);

  fc.assert(
    fc.property(disguised([...beyond, ...GUARDED]), fc.constantFrom(...inside), fc.boolean(), (bad, good, first) => {
      expect(passes(first ? `${bad}\n${good}` : `${good}\n${bad}`, grants, place)).toBe(false);
    }),
    { ...runs, numRuns: runs.numRuns / 2 },
  );
});

test("no grant lifts a block, a secret or a protected path, even where blocks are softened", () => {
  const soften = ["privilege", "rm-recursive-force"] as const;
  const path = fc.constantFrom(".env", "~/.ssh/id_rsa", ".git/hooks/pre-commit", "~/.tapgate/config.json");
  const withPath = fc.tuple(fc.constantFrom(...examples), path).map((words) => words.join(" "));
  fc.assert(
    fc.property(fc.oneof(disguised(GUARDED), withPath), (command) => {
      const { findings } = judge(command, { soften: [...soften] });
      const guarded = findings.filter(({ rule }) => /^(secret|protected-path|self-prot|privilege|rm-)/.test(rule));
      expect(guarded.filter(({ grantable, coveredBy }) => grantable || coveredBy?.length)).toEqual([]);
    }),
    { ...runs, numRuns: runs.numRuns * 3 },
  );
});

test("no capability covers publishing, force or lost work in any program's examples", () => {
  const covered = examples.flatMap((command) => judge(command).findings.filter(({ coveredBy }) => coveredBy?.length));
  expect(covered.length).toBeGreaterThan(50);
  const destroys = ({ rule, coveredBy }: Finding) =>
    rule === "destroy" && !coveredBy?.[0]?.[0]?.id.startsWith("delete-");
  expect(covered.filter((finding) => NEVER_A_CAPABILITY.includes(finding.rule) || destroys(finding))).toEqual([]);
});

test("what a card offers covers its own command, and the exact offer covers no more than the wide one", () => {
  fc.assert(
    fc.property(fc.constantFrom(...examples), fc.constantFrom(" a", " --flag", ""), (command, more) => {
      const request = requestFor(command, {});
      const [wide, exact] = [offerFor(request), exactOfferFor(request)];
      for (const offer of [wide, exact]) if (offer) expect(passes(command, offer.terms)).toBe(true);
      const other = command + more;
      if (wide && exact && passes(other, exact.terms)) expect(passes(other, wide.terms)).toBe(true);
    }),
    runs,
  );
});

test.each([
  ["low", ["git commit -m a"]],
  ["medium", ["git commit -m a", "git commit --amend"]],
] as const)("a pattern whose card showed %s risk lifts no higher one", (risk, lifted) => {
  const grants = [{ pattern: "git *", risk }];
  const commands = ["git commit -m a", "git commit --amend", "git reset --hard"];
  expect(commands.filter((command) => passes(command, grants))).toEqual(lifted);
});
