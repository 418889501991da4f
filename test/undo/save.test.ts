import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listed } from "../../src/undo/checkpoints.ts";
import { copiesFolder, tallyFile } from "../../src/undo/copies.ts";
import { LIMITS, UNHURRIED } from "../../src/undo/limits.ts";
import { prune } from "../../src/undo/prune.ts";
import { undo } from "../../src/undo/restore.ts";
import { noteTurnEnd, saveTurnStart } from "../../src/undo/save.ts";
import { filesIn } from "./model/project.ts";
import { COMMITTED, project } from "./project.ts";

const copies = ({ home }) =>
  readdirSync(copiesFolder(home)).map((id) => readFileSync(join(copiesFolder(home), id), "utf8"));

test("saving writes nothing to the project, and runs none of its hooks, filters or monitor", () => {
  const box =
    project(`${COMMITTED}; echo '* filter=mark' > .gitattributes; echo x > src/a; touch src/b; mkdir .git/hooks
    printf '#!/bin/sh\\ntouch ran\\n' > .git/hooks/post-index-change; chmod +x .git/hooks/*
    for key in filter.mark.clean filter.mark.process core.fsmonitor; do git config $key 'touch ran; cat'; done
    git config filter.mark.required true`);
  const before = filesIn(box.project);
  expect(box.save({ removes: [box.at("src")], discards: [{ path: box.project, staged: true }] }).saved).toBe(true);
  expect(filesIn(box.project)).toEqual(before);
});

test("a content is copied once and privately, and neither what git has nor build output is", () => {
  const box = project(`${COMMITTED}; echo out >> .gitignore; mkdir src/node_modules src/out
    echo dependency > src/node_modules/x; echo built > src/out/x.js; echo mine | tee src/one src/two.env`);
  box.save({ removes: [box.at("src")] });
  expect(copies(box).filter((text) => !text.startsWith("{"))).toEqual(["mine\n"]);
  const modes = Object.values(filesIn(box.home.dir)).map((entry) => entry.split(" ")[0]);
  expect(new Set(modes)).toEqual(new Set(["40700", "100600"]));
});

test("a file that a filter changes comes back with its own bytes", () => {
  const box = project(`git init -q; git config filter.up.clean 'tr a-z A-Z'; echo 'f filter=up' > .gitattributes
    echo lower > f; touch -t 202001010000 f; git add .; git commit -qm one`);
  undo(box.home, box.call("rm f", { checkouts: [box.project] }));
  expect(box.read("f")).toBe("lower\n");
});

test("a large file fails only a call that would destroy it, and not where git has it", () => {
  const box = project(
    `${COMMITTED}; seq 999 > kept; git add kept; git commit -qm two; seq 999 > lying; seq 999 > src/a`,
  );
  const limits = { fileBytes: 1000 };
  const discarding = (path) => box.save({ discards: [{ path: box.at(path), staged: true }] }, limits);
  expect(box.save({ checkouts: [box.project] }, limits).saved).toBe(true);
  expect(discarding("kept").saved).toBe(true);
  expect(discarding("src")).toMatchObject({ saved: false, why: "too-large" });
  expect(box.save({ removes: [box.at("lying")] }, limits)).toMatchObject({ saved: false, why: "too-large" });
  expect(box.save({ removes: [box.at("src")] }, { checkpointBytes: 1000 })).toMatchObject({ why: "too-large" });
});

test("a failing git, a lack of time and a name that is no text are each told apart", () => {
  const box = project(`${COMMITTED}; mkdir odd; echo x > odd/$'\\xff'`);
  expect(box.save({ removes: [box.at("odd")] })).toMatchObject({ saved: false, why: "unreadable" });
  expect(box.save({ removes: [box.at("src")] }, { checkpointMs: -1 })).toMatchObject({ why: "out-of-time" });
  box.sh("echo damaged > .git/index");
  expect(box.save({ checkouts: [box.project] })).toMatchObject({ saved: false, why: "git-failed" });
});

test.skipIf(!existsSync("/dev/full"))("a full disk is named", () => {
  const box = project("echo mine > f");
  mkdirSync(box.home.undo, { recursive: true });
  symlinkSync("/dev/full", tallyFile(box.home));
  expect(box.save({ writes: [box.at("f")] })).toMatchObject({ saved: false, why: "disk-full" });
});

test("turns that change nothing add no copy", () => {
  const box = project(`${COMMITTED}; echo mine > notes; touch -t 202001010000 notes`);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  const turn = () => saveTurnStart(box.home, box.origin, UNHURRIED).saved && noteTurnEnd(box.home, "s", UNHURRIED);
  turn();
  const first = copies(box);
  expect(turn()).toBeTruthy();
  expect(copies(box)).toEqual(first);
});

test("the oldest go first, by size and by age, and a copy stays while a later checkpoint needs it", () => {
  const box = project("seq 30000 > old; seq 2 30000 > shared");
  const start = Date.now();
  box.call("rm old; touch shared", { removes: [box.at("old"), box.at("shared")] });
  vi.setSystemTime(start + 60_000);
  onTestFinished(() => vi.useRealTimers());
  const later = box.call("rm shared", { removes: [box.at("shared")] });
  // The new copies bear the real clock's time.
  box.sh(`find ../.tapgate/undo/copies -size -100 -exec touch -d @${Math.ceil(start / 1000) + 61} {} +`);

  prune(box.home, { ...LIMITS, totalBytes: 250_000 }, start + 120_000);
  expect(listed(box.home).map(({ id }) => id)).toEqual([later]);
  expect(copies(box).filter((text) => text.length > 100_000)).toHaveLength(1);
  undo(box.home, later);
  expect(statSync(box.at("shared")).size).toBeGreaterThan(100_000);

  prune(box.home, LIMITS, start + LIMITS.keptMs + 120_000);
  expect([listed(box.home), copies(box)]).toEqual([[], []]);
});
