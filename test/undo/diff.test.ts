import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { diffPage } from "../../src/service/view/diff-page.ts";
import { overviewOf } from "../../src/undo/diff-text.ts";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { noteTurnEnd, saveTurnStart } from "../../src/undo/save.ts";
import { diffOf } from "../../src/wire/courier/work.ts";
import { COMMITTED, project } from "./project.ts";

/** The files of a turn that runs `script`, with any `calls` before it. */
function turn(before: string, script: string, calls = (_box) => {}) {
  const box = project(`${COMMITTED}; ${before}`);
  saveTurnStart(box.home, box.origin, UNHURRIED);
  calls(box);
  box.sh(script);
  noteTurnEnd(box.home, "s", UNHURRIED);
  return { box, files: diffOf(box.home, { project: box.project }).files };
}

test("a turn's diff has its new files, also once committed, and none of the owner's earlier work", () => {
  const { files } = turn(
    "echo mine >> src/a; echo draft > draft",
    "echo 6 >> src/a; echo hi > new; rm src/b; git add new; git commit -qm two",
  );
  expect(files).toMatchObject([
    { path: "new", state: "new", added: 1, diff: "@@ -1,0 +1,1 @@\n+hi" },
    { path: "src/a", state: "changed", added: 1, removed: 0, diff: "@@ -2,3 +2,4 @@\n 2\n 3\n mine\n+6" },
    { path: "src/b", state: "deleted", removed: 5 },
  ]);
});

test("what has no lines to show is named, with the reason", () => {
  const script = "printf 'a\\0b' > pic; yes | head -c 2000000 > log.txt; mv src/b src/c; chmod 755 src/a";
  const { files } = turn("chmod 644 src/a", script);
  expect(overviewOf(files)).toEqual([
    "4 files",
    "log.txt (new, too large to show)",
    "pic (new, binary)",
    "src/a (mode 644 → 755)",
    "src/c (moved from src/b)",
  ]);
});

test("a file that would make the diff too long is counted, and the others are still shown", () => {
  const { files } = turn("true", "seq 100000 > numbers; echo 4 >> src/a");
  expect(files).toMatchObject([
    { added: 100_000, note: "left out of so long a diff" },
    { diff: expect.stringContaining("+4") },
  ]);
});

test("secret files are named and left out, also as copies, and their values are masked elsewhere", () => {
  const value = ["plum", "Tart", "7193x"].join("");
  const { files } = turn(
    `echo DB_PASSWORD=${value} > .env`,
    `echo 'connect("${value}")' > db.js; cp .env copy.txt`,
    (box) => box.call("echo REGION=north >> .env", { writes: [box.at(".env")] }),
  );
  expect(files).toMatchObject([
    { path: ".env", note: "secret, left out" },
    { path: "copy.txt", note: "secret, left out" },
    { path: "db.js", diff: expect.stringContaining('+connect("[masked]")') },
  ]);
  expect(JSON.stringify(files)).not.toMatch(new RegExp(`${value}|north`));
});

test("the values of a secret file stay masked once it is moved and edited", () => {
  const [value, key] = [["plum", "Tart", "7193x"].join(""), ["9f3a7c1e", "5b2d8046", "c7e19a3f"].join("")];
  const { files } = turn(
    `mkdir config; echo DB_PASSWORD=${value} > config/.env.local; echo ${key} > config/master.key`,
    `echo 'connect("${value}")' > db.js; rm config/.env.local; mv config/master.key notes; echo more >> notes`,
  );
  expect(files.map(({ diff }) => diff).join()).toMatch(/connect\("\[masked\]"\).*\+\[masked\]\n\+more/s);
});

test("a key is masked where the hunk shows neither its start nor its end", () => {
  const marker = (word) => `-----${word} ${["PRIVATE", "KEY"].join(" ")}-----`;
  const body = "for n in $(seq 10 30); do echo MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c$n; done";
  const { files } = turn(
    `{ echo '${marker("BEGIN")}'; ${body}; echo '${marker("END")}'; } > notes.md`,
    "sed -i.bak s/c20/d20/ notes.md; rm notes.md.bak",
  );
  expect(files[0].diff).toContain("-[masked]\n+[masked]");
  expect(files[0].diff).not.toContain("MIIE");
});

test("tapgate diff prints the latest turn, with control characters spelled out and no program of the repository run", async () => {
  const traps = `for key in diff.external diff.x.textconv diff.x.command filter.x.clean filter.x.smudge; do git config $key 'touch ran; cat'; done
    echo '* diff=x filter=x' > .git/info/attributes`;
  const { box } = turn(`mkdir -p .git/info; ${traps}`, "printf '\\033[2J\\n' >> src/a");
  expect((await box.cli(["diff"])).stdout).toBe("1 file, +1\n\nsrc/a +1\n@@ -1,3 +1,4 @@\n 1\n 2\n 3\n+\\u{001B}[2J\n");
  expect(existsSync(box.at("ran"))).toBe(false);
});

test("the page holds an agent's text only as text", () => {
  const markup = '"><script>alert(1)</script><img src=//x>';
  const file = { path: markup, state: "new", added: 1, removed: 0, note: markup, diff: `@@ -1,0 +1,1 @@\n+${markup}` };
  const page = diffPage(markup, markup, [file, file]);
  expect(page).not.toMatch(/<script|<img/);
  expect(page).toContain("<i>1 +</i>&quot;&gt;&lt;script&gt;");
});
