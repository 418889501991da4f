import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";

test("worktrees share grants, rules and trust, which another repository at the same path does not inherit", async () => {
  const { box, telegram, ask, run } = await gate();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], { env: box.env });
  const [main, worktree] = ["shop", "shop-topic"].map((name) => join(box.userHome, name));
  const start = () => {
    git("init", "--quiet", main);
    git("-C", main, "commit", "--quiet", "--allow-empty", "--message=Start");
    box.write(join(main, ".tapgate.json"), { allow: ["frob *"], deny: ["ls *"] });
  };
  const decisions = async (cwd) => {
    const input = ["ls", "frob", "gizmo"].map((command) => JSON.stringify({ command, cwd })).join("\n");
    return (await box.cli(["check", "--json"], { input })).stdout.match(/(?<="decision":")\w+/g);
  };
  start();
  git("-C", main, "worktree", "add", "--quiet", worktree);
  await box.cli(["trust", main]);
  await box.cli(["rules", "allow", "gizmo *", "--project", worktree]);
  expect(await decisions(worktree)).toEqual(["deny", "allow", "allow"]);

  await telegram.tap((await ask("docker compose up -d", { cwd: worktree })).card, "Always");
  git("-C", main, "worktree", "remove", worktree);
  expect((await run("docker compose up -d", { cwd: main }).answer).decision).toBe("allow");

  renameSync(main, `${main}-old`);
  start();
  expect(await decisions(main)).toEqual(["deny", "ask", "ask"]);
  expect((await ask("docker compose up -d", { cwd: main })).card.text).toContain("shop");
  expect((await box.cli(["rules", "allow", "other", "--project", main])).stderr).toMatch(/another repository/);
});
