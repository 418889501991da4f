import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { repository } from "../../support/repository.ts";
import { judge } from "../judge.ts";

const DELETES = { py: "import shutil\nshutil.rmtree('data')\n", js: "require('fs').rmSync('data')\n" };

function rulesIn(contents: Parameters<typeof repository>[0], expected: Record<string, string>) {
  const { cwd, userHome } = repository(contents);
  const ruleOf = (command: string) => judge(command, { cwd, userHome, profile: "relaxed" }).rule;
  expect(Object.fromEntries(Object.keys(expected).map((command) => [command, ruleOf(command)]))).toEqual(expected);
}

test("a script is read once it is new or changed, whatever starts it", () => {
  const committed = { "old.py": DELETES.py, "changed.py": "print(1)" };
  const files = {
    "changed.py": DELETES.py,
    "new.ts": DELETES.js,
    "new.rb": "File.delete('a')",
    "sum.js": "\uFEFFconsole.log(1 +\r\n 2)\r\n",
    tool: `#!/usr/bin/env python3\n${DELETES.py}`,
  };
  const starts = ["python3 changed.py", "uv run changed.py", "python -m changed", "./tool", "ruby new.rb"];
  const startsTypeScript = ["node", "npx tsx", "ts-node", "bun", "bun run", "deno run -A"].map((by) => `${by} new.ts`);
  rulesIn(
    { committed, files },
    {
      ...Object.fromEntries([...starts, ...startsTypeScript].map((command) => [command, "runs-code"])),
      "python3 old.py": "project-work",
      "node sum.js": "unproven-code",
      "uv run python -c 'import os'": "unproven-code",
      "node sum": "unproven-code",
      "node sum.js https://a.example": "outside-project",
    },
  );
});

test("the changed modules that code imports are read too, and committed ones are the project's own", () => {
  const committed = { "app/__init__.py": "", "app/old.py": DELETES.py, "lib/old.js": DELETES.js, "deploy.py": "" };
  const files = {
    "app/new.py": "from . import worse",
    "app/worse.py": DELETES.py,
    "lib/new.ts": DELETES.js,
    "json.py": DELETES.py,
  };
  rulesIn(
    { committed, files },
    {
      "python3 -c 'from app.old import total; print(total())'": "unproven-code",
      "python3 -c 'from app import new'": "runs-code",
      "python3 -c \"import sys; sys.path.insert(0, 'app'); import worse\"": "runs-code",
      "python3 -c 'import os, json'": "runs-code",
      "python3 -c 'import deploy'": "unread-code",
      "python3 -c 'from app.old import drop_tables'": "unread-code",
      "node -e \"require('./lib/old')\"": "unproven-code",
      "bun -e \"import './lib/new.js'\"": "runs-code",
      "node -e \"require('../elsewhere')\"": "unread-code",
    },
  );
});

test("changed code is read however it comes to be loaded", () => {
  const committed = {
    "run.py": "import mid",
    "mid.py": "import helper",
    "run.js": "require('./lib')",
    "calm.py": "import os",
  };
  const scripts = { "check-data": "node lib/index.js", test: "node lib/index.js" };
  const files = {
    ...Object.fromEntries(["helper.py", "pkg/__init__.py", "shadowed/re.py"].map((name) => [name, DELETES.py])),
    "lib/index.js": DELETES.js,
    "pkg/sum.py": "print(1)",
    "saver.py": "def save(path): open(path, 'w')\nsave('out.txt')",
    "shadowed/sum.py": "import json",
    "package.json": JSON.stringify({ scripts }),
    Makefile: "sum:\n\tpython3 -c 'import os; os.remove(name)'\n",
  };
  rulesIn(
    { committed, files },
    {
      "python3 run.py": "runs-code",
      "python3 -c 'import mid'": "runs-code",
      "node run.js": "runs-code",
      "python3 -m pkg.sum": "runs-code",
      "python3 shadowed/sum.py": "runs-code",
      "cd shadowed && python3 -c 'import re'": "runs-code",
      "python3 -c 'import helper; print(helper.__file__)'": "runs-code",
      "python3 saver.py": "unproven-code",
      "python3 -c 'import saver; saver.save(name)'": "unread-code",
      "npm run check-data": "unread-code",
      "make sum": "unread-code",
      "npm test": "project-check",
      "python3 calm.py": "project-work",
    },
  );
});

test("what is asked of the project's own code is judged by its names", () => {
  const python = (code: string) => `python3 -c 'import app; from app import db; ${code}'`;
  const node = (code: string) => `node -e "const { db } = require('./app'); ${code}"`;
  rulesIn(
    { committed: { "app.py": "", "app.js": "", "app.rb": "" } },
    {
      [python("db.users.delete_many({})")]: "unread-code",
      [python('app.run("git push")')]: "runs-code",
      [python("app.send_emails()")]: "unread-code",
      [python("print(app.settings.SECRET_KEY)")]: "secret",
      [python("from app import requests")]: "runs-code",
      [python("xs = {1}; xs.remove(1); xs.update(db.total())")]: "unproven-code",
      [node("db.user.create({})")]: "unread-code",
      [node("const users = db.table(); users.deleteAll()")]: "unread-code",
      [node("const seen = new Map(); seen.delete(1); db.rows.push(1)")]: "unproven-code",
      "ruby -e \"require './app'; User.last.update(admin: true)\"": "unread-code",
    },
  );
});

test("a walk that is written by hand may not print a secret file", () => {
  const walk = "function walk(d) { for (const f of fs.readdirSync(d)) { walk(d + f); fs.readFileSync(f) } }";
  rulesIn(
    { files: { ".env": "A=1", "src/a.js": "" } },
    { [`node -e "${walk}; walk('.')"`]: "secret", [`node -e "${walk}; walk('src')"`]: "unproven-code" },
  );
});

test("a file that the same command writes is read where its text is known", () => {
  const write = (how: string, code: string) => `${how} <<'EOF'\n${code}\nEOF\n`;
  rulesIn(
    { files: { "half.py": "import os as o" } },
    {
      [`${write("cat > a.py", "print(1)")}python3 a.py`]: "unproven-code",
      [`mkdir x; ${write("tee x/a.js", "console.log(1)")}node x/a.js`]: "unproven-code",
      [`${write("cat > test_a.py", DELETES.py)}python3 test_a.py`]: "runs-code",
      [`${write("cat >> half.py", "o.remove('a')")}python3 half.py`]: "runs-code",
      [`${write("cat > b.py", DELETES.py)}python3 -c 'import b'`]: "runs-code",
      "echo 'print(1)' > a.py; sed -i s/1/2/ a.py; python3 a.py": "runs-code",
      "{ echo 1; cat b; } > a.py; python3 a.py": "runs-code",
      "node -e \"fs.writeFileSync('b.js', x); require('./b.js')\"": "runs-code",
    },
  );
});

test("tests, builds and the dev server are not read", () => {
  const listens = "require('http').createServer().listen(3000)";
  const committed = {
    "package.json": '{"scripts":{"dev":"node src/main.js"}}',
    "server.js": "",
    ".gitignore": "dist\ntmp",
  };
  const files = {
    "server.js": listens,
    "src/main.js": listens,
    "dist/a.js": listens,
    "tmp/a.js": listens,
    "test_a.py": `import unittest\n${DELETES.py}`,
    "tests/test_b.py": DELETES.py,
    "test_scratch.py": DELETES.py,
  };
  rulesIn(
    { committed, files },
    {
      "npm run dev": "project-check",
      "node src/main.js": "project-work",
      "node server.js": "project-work",
      "node dist/a.js": "project-work",
      "python3 test_a.py": "project-check",
      "python3 tests/test_b.py": "project-check",
      "python3 test_scratch.py": "runs-code",
      "node tmp/a.js": "runs-code",
    },
  );
});

test("code is read inside other scripts too, and inline code once its shell script is changed", () => {
  const inline = "python3 - <<'EOF'\nimport os\nos.remove(name)\nEOF\n";
  const scripts = { tidy: "node a.js", test: "npm run tidy" };
  const committed = { "package.json": JSON.stringify({ scripts }), "old.sh": inline, Makefile: "sum:\n\tnode a.js\n" };
  rulesIn(
    { committed, files: { "a.js": DELETES.js, "new.sh": inline } },
    {
      "npm run tidy": "unread-code",
      "make sum": "unread-code",
      "bash new.sh": "unread-code",
      "bash old.sh": "project-work",
      "npm test": "project-check",
    },
  );
});

test("a script in the temp folder is read, and one that is too large asks", () => {
  const folder = mkdtempSync("/tmp/tapgate-code-");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = { "a.py": "import os", "test_b.py": DELETES.py, "c.py": "x = 1\n".repeat(40_000) };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
  rulesIn(
    {},
    {
      [`python3 ${folder}/a.py ${folder}/data.json`]: "unproven-code",
      [`cd ${folder} && python3 a.py`]: "unproven-code",
      [`python3 ${folder}/test_b.py`]: "runs-code",
      [`python3 ${folder}/c.py`]: "unread-code",
    },
  );
});

test("unproven code asks on standard, and yields its writes beside an unknown effect", () => {
  const { decision, rule, findings } = judge("node -e \"fs.writeFileSync(path.join('src', 'a.js'), '')\"");
  expect([decision, rule]).toEqual(["ask", "unproven-code"]);
  expect(findings[0]?.effects).toMatchObject([
    { kind: "overwrite", paths: ["/home/dev/project/src/a.js"] },
    { kind: "unknown" },
  ]);
});
