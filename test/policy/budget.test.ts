import { expect, test, vi } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { judgeCommand } from "../../src/policy/engine/judge.ts";
import { judgeInTime } from "../../src/policy/facts/deadline.ts";
import { machineFacts } from "../../src/policy/facts/machine-facts.ts";
import { judgeFileTool } from "../../src/policy/paths/file-access.ts";
import { judge, judgeWithoutDeadline } from "./judge.ts";

const project = "/home/dev/project";
const policy = { ...defaultConfig(), allow: ["grep *"], allowInProject: [] };
const files = Array.from({ length: 5000 }, (_, n) => ({ name: `${n}.ts`, kind: "file" }));
const roots = Array.from({ length: 1000 }, (_, n) => `d${n}`);

/** A disk on which every folder is full. */
function crowdedDisk() {
  const disk = machineFacts({ gateHome: "/home/dev/.tapgate", userHome: "/home/dev", project });
  return { ...disk, list: vi.fn(() => files) };
}

test("a tree that is named many times is searched once", () => {
  const facts = crowdedDisk();
  expect(judgeCommand(`grep -r x ${". ".repeat(1000)}`, project, policy, facts).decision).toBe("allow");
  expect(facts.list).toHaveBeenCalledTimes(1);
});

test("a search of more files than the budget covers asks, and no pattern or grant lifts that", () => {
  const facts = crowdedDisk();
  const verdict = judgeCommand(`grep -r x ${roots.join(" ")}; frob`, project, policy, facts);
  expect(verdict).toMatchObject({ decision: "ask", reason: expect.stringContaining("more files than") });
  expect(verdict.findings.filter((finding) => finding.grantable || finding.coveredBy)).toEqual([]);
  expect(facts.list.mock.calls.length).toBeLessThan(100);
});

test("a block that follows such a search is still found", () => {
  expect(judgeCommand(`grep -r x ${roots.join(" ")}; sudo ls`, project, policy, crowdedDisk()).rule).toBe("privilege");
});

test("a file tool's globs have the same budget", () => {
  const access = { cwd: project, operation: "read", paths: roots.slice(0, 90).map((root) => `${root}/*.md`) };
  expect(judgeFileTool(access, crowdedDisk())[0]).toMatchObject({ decision: "ask", rule: "opaque" });
});

test("judging that never ends is stopped, with a block", () => {
  const spin = () => {
    for (;;);
  };
  expect(judgeInTime("ls", spin, 0)).toMatchObject({ decision: "deny", reason: expect.stringContaining("too long") });
  expect(judge("sudo ls").rule).toBe("privilege");
});

test.each(["$(", '"$(', "<(", "<<a ", "${a/"])("%j over and over, on which the parser is slow, is refused", (piece) => {
  expect(judge(`echo ${piece.repeat(45_000)}`)).toMatchObject({ decision: "deny", rule: "limit" });
});

const nest = (open: string, close: string, depth: number) => `${open.repeat(depth)}ls${close.repeat(depth)}`;

test.each([
  ["length", `echo ${"é".repeat(600_000)}`, /longer than 1 MB/],
  ["operators", "$(".repeat(500_000), /too many operators/],
  ["substitutions", nest("echo $(", ")", 1000), /nested/],
  ["subshells", nest("( ", " )", 100), /nested/],
  ["conditions", nest("if true; then ", "; fi", 20_000), /nested/],
  ["defaults", `echo ${nest("${a:-", "}", 5000)}`, /nested/],
  ["wrappers", nest("env ", "", 20_000), /nested|expands/],
  ["eval", nest("eval ", "", 10_000), /nested|expands/],
  ["commands", "a;".repeat(100_000), /too many parts/],
  ["braces", `echo ${"{a,b}".repeat(40)}`, /expands/],
])("too much %s is refused by counting", (_, command, reason) => {
  const refusal = { decision: "deny", rule: "limit", reason: expect.stringMatching(reason) };
  expect(judgeWithoutDeadline(command)).toMatchObject(refusal);
});

test("a long command below the limits is judged to its end", () => {
  expect(judgeWithoutDeadline(nest("echo $(", ")", 30)).decision).toBe("allow");
  expect(judgeWithoutDeadline(`cat <<'EOF'\n${"a\n".repeat(500_000)}EOF`).decision).toBe("allow");
  expect(judgeWithoutDeadline(`${"ls; ".repeat(20_000)}sudo ls`).rule).toBe("privilege");
});
