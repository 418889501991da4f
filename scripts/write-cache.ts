// dist/hook/write-cache.cjs. Runs the hook beside it on typical calls, in a scratch home, to write its code cache.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const command = `cd src && git status --short; git diff --stat; find . -name "*.ts" | sort | wc -l; sed -n 1,9p a.ts; grep -rn "to do" . 2>/dev/null | head -5; ls -la *.ts; cat a.ts; npm test 2>&1 | tail -n 3; echo "$(pwd)"`;

const scratch = mkdtempSync(join(tmpdir(), "tapgate-warm-"));
try {
  const [home, project] = [join(scratch, "home"), join(scratch, "project")];
  for (const folder of [home, join(project, "src"), join(project, ".git")]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(home, "config.json"), '{ "profile": "standard", "allow": ["npm test *"], "deny": ["c d *"] }');
  writeFileSync(join(project, "package.json"), '{ "scripts": { "test": "vitest run" } }');
  const hook = join(__dirname, "..", "hook.cjs");
  // Each run adds to the cache of the one before.
  for (const [tool_name, tool_input] of Object.entries({ Read: { file_path: "src/a.ts" }, Bash: { command } })) {
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "warm",
      cwd: project,
      tool_name,
      tool_input,
    });
    execFileSync(process.execPath, [hook, "--save-cache", "--home", home], {
      input,
      env: { API_URL: "https://example.com" },
    });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
