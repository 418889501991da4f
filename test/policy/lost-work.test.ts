import { expect, test } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { OUTSIDE_A_SESSION } from "../../src/policy/facts/facts.ts";
import { repository } from "../support/repository.ts";

const NO_OWNERS_WORK = { ...OUTSIDE_A_SESSION, ownersAmong: () => [] };

function project() {
  return repository({
    committed: {
      ".gitignore": "*.log\n*.db\nout\n",
      "clean.ts": "1",
      "edited.ts": "1",
      "src/a.ts": "1",
      "docs/a.md": "1",
    },
    files: {
      "edited.ts": "2",
      "notes.md": "hours",
      "empty.md": "",
      "dev.db": "rows",
      "run.log": "old",
      "out/a.js": "built",
      app: "\x7fELF",
      "src/new.ts": "1",
      "copy/src/new.ts": "2",
      "copy/docs/a.md": "2",
      "copy/a.md": "3",
    },
  });
}

function rulesOf(repo: { cwd: string; userHome: string }, commands: string[], work = OUTSIDE_A_SESSION) {
  const { cwd, userHome } = repo;
  const config = { ...defaultConfig(), profile: "relaxed" as const };
  const home = locateHome(`${userHome}/.tapgate`);
  const classifier = createClassifier({ home, config, startDir: cwd, userHome, work });
  const verdicts = commands.map((command) => [command, classifier.command(command, cwd)] as const);
  return Object.fromEntries(
    verdicts.map(([command, { decision, rule }]) => [command, decision === "allow" ? decision : rule]),
  );
}

function expectAll(expected: string, commands: string[], work = OUTSIDE_A_SESSION, repo = project()) {
  expect(rulesOf(repo, commands, work)).toEqual(Object.fromEntries(commands.map((each) => [each, expected])));
}

const REPLACING = [
  "> notes.md",
  "echo a >| edited.ts",
  "ls &> dev.db",
  "cd src && cat > new.ts <<'EOF'\na\nEOF",
  "ls | tee notes.md",
  "cp clean.ts notes.md",
  "cp copy/src/*.ts src",
  "cp -r copy/src .",
  "cp -r copy/src/ src",
  "cp -t src copy/src/new.ts",
  "mv copy/src/new.ts src/",
  "mv -nf clean.ts notes.md",
  "mv notes.md a.md && echo > a.md",
  "mv notes.md old.log",
  'for f in *.ts; do echo > "$f"; done',
  "sort clean.ts -o notes.md",
  "uniq clean.ts notes.md",
  "python -m json.tool a.json notes.md",
  "sed -i d notes.md",
  "curl -o notes.md localhost",
  "git diff --output=notes.md",
  "gcc a.c -o notes.md",
  "go test -coverprofile=notes.md",
  "pytest --cov-report=xml:notes.md",
  "python scripts/gen.py --out notes.md",
  "git show HEAD:edited.ts > edited.ts",
  "git cat-file -p HEAD:edited.ts | tee edited.ts",
  "bash -c 'ls > notes.md'",
];

test("replacing an older file that git cannot give back asks", () => {
  expectAll("loses-work", REPLACING);
});

test("a file that the session made is the agent's to replace", () => {
  expectAll("allow", REPLACING, NO_OWNERS_WORK);
});

test("some losses ask however new the file is", () => {
  const commands = [
    "sort clean.ts > clean.ts",
    "sort < notes.md > ./notes.md",
    "cat notes.md | grep a | sort > notes.md",
    "jq . /tmp/a.json | tee /tmp/a.json",
    "{ echo a; cat notes.md; } > notes.md",
    "timeout 5 sed s/a/b/ notes.md > notes.md",
    'for f in *.md; do sort "$f" > "$f"; done',
    "iconv -t utf8 notes.md -o notes.md",
    "uniq notes.md notes.md",
    "find src -name '*.ts' -exec mv {} all.ts \\;",
    "for f in notes.md dev.db; do mv $f kept; done",
    "mv copy/a.md copy/docs/a.md src/",
    "mv notes.md /tmp/old.md",
    "mv -t /var/tmp src docs",
    'mv src "$(mktemp -d)"',
    "find . -name '*.md' -exec mv {} /tmp/ \\;",
  ];
  expectAll("loses-work", commands, NO_OWNERS_WORK);
});

test("ordinary writing stays unasked", () => {
  expectAll("allow", [
    "ls > new.txt",
    "ls > clean.ts",
    "ls > empty.md",
    "ls > run.log",
    "ls >> notes.md",
    "ls | tee -a notes.md",
    "ls > /tmp/list.txt",
    "git diff > diff",
    "echo .gitignore > .gitignore",
    'echo "$(sort clean.ts)" > clean.ts',
    "sort clean.ts > a.txt; cat a.txt > clean.ts",
    "sort -o notes.md notes.md",
    "sed -i s/a/b/ notes.md",
    "sed -i /a/d notes.md",
    "prettier --write edited.ts",
    "touch notes.md",
    "cp notes.md notes.bak",
    "cp -n clean.ts notes.md",
    "cp clean.ts out/a.js",
    "cp copy/docs/*.md .",
    "cp -r copy/docs .",
    "cp -r src /tmp/copy",
    "go build -o app .",
    "git show HEAD~1:clean.ts > clean.ts",
    "git show HEAD:edited.ts > /tmp/old.ts",
    "mv notes.md docs/",
    "mv out run.log /tmp/",
    "mv /tmp/a.txt a.txt",
    'mkdir old && for f in *.md; do mv "$f" old; done',
    'for f in *.md; do mv "$f" "$f.bak"; done',
  ]);
});

test("a secret is staged only with the owner's yes", () => {
  const files = { ".env": "A=1", ".env.example": "A=", "api/config/master.key": "1", "src/a.ts": "1" };
  const repo = repository({ committed: { ".gitignore": "/.env\n" }, files });
  expectAll(
    "secret",
    ["git add .", "git add -A", "git stage api", "cd src && git add :/", "git add '*'", "hg add"],
    NO_OWNERS_WORK,
    repo,
  );
  const harmless = ["git add src", "git add -u", "git add . ':!api/config/master.key'", "cd src && git add ."];
  expectAll("allow", harmless, NO_OWNERS_WORK, repo);
});

test("checking out a name that is no file loses nothing", () => {
  const repo = project();
  expectAll("allow", ["git checkout topic", "git checkout v1.2", "git pull --rebase"], NO_OWNERS_WORK, repo);
  expectAll(
    "destroy",
    ["git checkout edited.ts", "git checkout src", "git checkout '*.ts'", "git checkout :/"],
    NO_OWNERS_WORK,
    repo,
  );
});

test("what a command builds in the temp folder, it may run", () => {
  expectAll("allow", [
    "gcc a.c -o /tmp/tapgate-a && /tmp/tapgate-a",
    "rustc a.rs -o /tmp/tapgate-a && /tmp/tapgate-a --help",
    "tsc --outDir /tmp/tapgate-a && node /tmp/tapgate-a/a.js",
    "cargo build --target-dir /tmp/tapgate-a && /tmp/tapgate-a/debug/shop",
    "cmake -B /tmp/tapgate-a && cmake --build /tmp/tapgate-a",
    "pytest --cov-report=xml:/tmp/c.xml",
    "go tool cover -html=/tmp/c.out -o /tmp/c.html",
    "mkdir -p bin && go build -o bin/a && bin/a",
  ]);
  const strangers = ["/tmp/tapgate-a", "go build -o /tmp/tapgate-a; cp b /tmp/tapgate-a; /tmp/tapgate-a"];
  expectAll("runs-code", [...strangers, "curl -o /tmp/tapgate-a localhost && sh /tmp/tapgate-a"]);
});

test("hundreds of files can be moved within the work that a verdict has", () => {
  const files = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`lib/f${at}.ts`, "1"]));
  expectAll("allow", ["mkdir old && mv lib/*.ts old/"], undefined, repository({ files }));
});
