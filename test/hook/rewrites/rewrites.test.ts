import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { confirmRm } from "../../../src/hook/rewrites/confirm-rm.ts";
import { modifyBash } from "../../../src/hook/rewrites/modify-bash.ts";
import { modifyFile } from "../../../src/hook/rewrites/modify-file.ts";
import { modifyGitCommit } from "../../../src/hook/rewrites/modify-git-commit.ts";

const files = ["/app/old.ts", "/app/test-kept.txt", "/app/src/taken.ts"];
const usual = {
  cwd: "/app",
  project: "/app",
  tempFolder: "/tmp",
  branch: () => "main",
  exists: (path) => files.includes(path),
};

/** A row is a text and its new form, or a text that must stay as it is. */
function table(rewrite, rows, extra = {}) {
  const surroundings = { ...usual, ...extra };
  test.each(rows.map((row) => (Array.isArray(row) ? row : [row, row])))("%j gives %j, once and for all", (from, to) => {
    const { text, notes } = rewrite(from, surroundings);
    expect(text).toBe(to);
    expect(notes.length > 0).toBe(from !== to);
    expect(rewrite(to, surroundings)).toEqual({ text: to, notes: [] });
  });
}

describe("modify-bash", () => {
  table(modifyBash, [
    ["ll", "ls -lah"],
    ["echo 😀 && la src | head; x=$(ll)", "echo 😀 && ls -la src | head; x=$(ls -lah)"],
    ["npm test > test-output.txt 2>&1", "npm test > /tmp/test-output.txt 2>&1"],
    ["npm test &> ./test.log; tail -5 test.log", "npm test &> /tmp/test.log; tail -5 /tmp/test.log"],
    "echo ll 'll' \"; la > test.txt\" # ll",
    "cat <<EOF\nll\nEOF",
    "bash -c 'll'",
    "ll() { ls; }; ll",
    "ll 'unclosed",
    "llama; constructor",
    "npm test > test.log; python report.py test.log",
    "cd sub && npm test > test.log",
    "npm test > logs/test.log",
    "npm test >> test-kept.txt",
    "echo x > testimonials.txt > test.js",
  ]);
  table(modifyBash, ["make > test.log"], { cwd: "/app/sub" });
  table(modifyBash, [["make > test.log", "make > '/my tmp/test.log'"]], { tempFolder: "/my tmp" });

  test("warns of a secret without repeating it", () => {
    const { text, notes } = modifyBash("PASSWORD=hunter2 deploy", usual);
    expect(text).toBe("PASSWORD=hunter2 deploy");
    expect(notes).toEqual([expect.stringMatching(/^(?!.*hunter2).*secret/)]);
  });
});

describe("confirm-rm", () => {
  table(confirmRm, [
    ["rm a.txt && /bin/rm -r b", "rm -i a.txt && /bin/rm -i -r b"],
    ["rm -f a", "rm -f -i a"],
    ["rm -if a", "rm -if -i a"],
    ["rm -- -i", "rm -i -- -i"],
    "rm -ri a",
    "git rm a; echo 'rm a'; docker rm a",
  ]);
});

describe("modify-file", () => {
  table(modifyFile, [
    ["/app/auth.test.ts", "/app/tests/auth.test.ts"],
    ["test_auth.py", "tests/test_auth.py"],
    ["contest.ts", "src/contest.ts"],
    ["template.py", "src/template.py"],
    ["/app/notes.md", "/app/docs/working/notes.md"],
    ["/app/scratch.js", "/tmp/scratch.js"],
    ["debug.log", "/tmp/debug.log"],
    ...[
      "old.ts",
      "taken.ts",
      "lib/new.ts",
      "/elsewhere/new.ts",
      "README.md",
      "CLAUDE.md",
      "CHANGELOG.md",
      "package.json",
    ],
    ...["vite.config.ts", ".eslintrc.js", "setup.py", "Makefile", "requirements.txt", "main.go", "gulpfile.js"],
    ["profile.ts", "src/profile.ts"],
    ["history.ts", "src/history.ts"],
  ]);
  table(modifyFile, [["a.ts", "lib/a.ts"], "a.md"], { folders: { source: "lib", docs: "." } });

  test("names a formatter", () => {
    expect(modifyFile("a.py", usual).notes.join()).toContain("ruff format");
  });
});

describe("modify-git-commit", () => {
  table(modifyGitCommit, [
    ['git commit -m "fix auth bug"', 'git commit -m "[fix] fix auth bug"'],
    ["git add . && git commit -am 'Add login' && git log", "git add . && git commit -am '[feat] Add login' && git log"],
    ["git -c a=b commit --message=bump", "git -c a=b commit --message='[chore] bump'"],
    ['git commit -m"update README" -m "fix it"', 'git commit -m"[docs] update README" -m "fix it"'],
    ["git commit -F - <<EOF\nadd tests\nEOF", "git commit -F - <<EOF\n[test] add tests\nEOF"],
    'git commit -m "feat(api)!: drop v1"',
    'git commit -m "$MESSAGE"',
    'git commit -m "fixup! add login"',
    'git commit --squash HEAD -m "more"',
    "git commit -Cmain -- -m x",
    "git stash -m commit; echo 'git commit -m fix'",
  ]);

  const dressed = {
    branch: () => "feature/PROJ-123-login",
    commit: { style: "colon", coAuthor: "Bot <bot@example.com>" },
  };
  const trailer = "Co-Authored-By: Bot <bot@example.com>";
  const heredoc = (text) => `git commit -m "$(cat <<'EOF'\n${text}\nEOF\n)" && git status`;
  table(
    modifyGitCommit,
    [
      ['git commit -m "fix auth"', `git commit -m "fix: fix auth (PROJ-123)\n\n${trailer}"`],
      ['git commit -m "fix PROJ-123" -m "Why."', `git commit -m "fix: fix PROJ-123" -m "Why.\n\n${trailer}"`],
      ['git -C ../other commit -m "fix it"', `git -C ../other commit -m "fix: fix it\n\n${trailer}"`],
      [heredoc("Add `x`\n\nIt's $5."), heredoc(`feat: Add \`x\` (PROJ-123)\n\nIt's $5.\n\n${trailer}`)],
      [heredoc("Add x\n\nRefs: 1"), heredoc(`feat: Add x (PROJ-123)\n\nRefs: 1\n${trailer}`)],
    ],
    dressed,
  );

  test.each([`"fix \\"it\\" for \\$5"`, `'fix $(echo no) \`echo no\`'`, `"fix it's done!"`, "$'fix a\\\\b'"])(
    "bash passes on the message %s with only the additions",
    (word) => {
      const received = (command) => execFileSync("bash", ["-c", `git() { printf %s "$3"; }; ${command}`]).toString();
      const command = `git commit -m ${word}`;
      const { text } = modifyGitCommit(command, { ...usual, commit: { coAuthor: "O'Bot $(echo no)" } });
      expect(received(text)).toBe(`[fix] ${received(command)}\n\nCo-Authored-By: O'Bot $(echo no)`);
    },
  );
});
