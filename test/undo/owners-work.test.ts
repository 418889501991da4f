// What `relaxed` approves once checkpoints tell the session's work from the owner's. The commands are only judged.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { listed } from "../../src/undo/checkpoints.ts";
import { LIMITS, UNHURRIED } from "../../src/undo/limits.ts";
import { sessionWork } from "../../src/undo/owners-work.ts";
import { dropCheckpoint, noteTurnEnd, saveSessionStart, saveTurnStart } from "../../src/undo/save.ts";
import { COMMITTED, project } from "./project.ts";

// A busy machine must not run a checkpoint out of time.
LIMITS.checkpointMs = UNHURRIED.checkpointMs;

/** A project as the owner left it, and then as the session changed it. */
async function session(owners: string, sessions: string) {
  const box = project(`${COMMITTED}; ${owners}`);
  saveSessionStart(box.home, box.origin);
  // A file's time can lag a little behind the clock.
  await sleep(20);
  box.sh(sessions);
  function judge(command: string, config = {}, id = "s") {
    const place = { home: box.home, userHome: box.userHome, startDir: box.project, work: sessionWork(box.home, id) };
    const rules = { ...defaultConfig(), profile: "relaxed" as const, ...config };
    return createClassifier({ ...place, config: rules }).command(command, box.project);
  }
  /** Each list has commands with `;;` or a line break between. */
  function expectVerdicts(approved: string, asked: string) {
    const [runs, asks] = [approved, asked].map((list) => list.split(/\s*(?:;;|\n)\s*/).filter(Boolean));
    const verdicts = [...runs, ...asks].map((command) => `${judge(command).decision} ${command}`);
    expect(verdicts).toEqual([...runs.map((each) => `allow ${each}`), ...asks.map((each) => `ask ${each}`)]);
  }
  return { ...box, judge, expectVerdicts };
}

test("the session's files, committed files and build output may go, and the owner's ask", async () => {
  const box = await session(
    `echo data/ >> .gitignore; echo {} > .tapgate.json; git add .; git commit -qm two; mkdir -p data dist lib/dist ../../old
     echo mine | tee src/a notes moving data/old data/edited dist/x lib/dist/app.db`,
    "mkdir made ../../new; echo x | tee src/b made/x.tmp data/new ../../new/x ../../old/x; mv moving moved; truncate -s 26M huge",
  );
  box.call("sed -i s/mine/x/ data/edited", { writes: [box.at("data/edited")] });
  box.expectVerdicts(
    `rm src/b ;; rm -r made dist ;; rm data/new .gitignore ;; echo > src/b ;; git restore src/b ;; git clean -fd made
     find . -name '*.tmp' -delete ;; rm -r ../../new ;; echo 1 > t.txt && cat t.txt && rm t.txt ;; git rm src/b`,
    `rm -r src ;; rm notes ;; rm moved ;; rm data/edited ;; rm -r data ;; rm -r lib ;; echo > notes ;; rm huge
     git checkout -- . ;; git reset --hard ;; git clean -fd ;; git clean -fdX ;; rm -r ../../old ;; rm ~/x ;; rm "./$X"
     mv notes x && rm x ;; git stash && git stash drop ;; find . -name '*.json' -delete ;; find . -name HEAD -delete
     find . -type f -delete ;; ./rm src/b ;; shred src/b`,
  );
  expect(box.judge("rm -rf made").decision).toBe("deny");
  expect(box.judge("rm src/b", {}, "a session with no checkpoint").decision).toBe("ask");
});

test("the session's unpushed commits may be rewritten, and no others", async () => {
  const box = await session(
    "git branch theirs; git commit -qm two --allow-empty; echo x > src/a; git stash -q",
    "git switch -qc topic; echo x > src/b; git commit -qam three; git branch scratch; echo y > src/b; git stash -q",
  );
  box.expectVerdicts(
    `git commit --amend -m x ;; git add -A && git commit --amend --no-edit ;; git rebase main ;; git reset --hard HEAD~
     git reset --soft main ;; git branch -D scratch ;; git stash drop`,
    `git rebase theirs ;; git reset --hard HEAD~2 ;; git branch -D theirs ;; git stash drop 1 ;; git stash clear
     git commit --amend --no-verify ;; git switch main && git commit --amend ;; git rebase main topic ;; git tag -d v1`,
  );
  box.sh("git update-ref refs/remotes/origin/topic HEAD");
  box.expectVerdicts("", "git commit --amend -m x ;; git reset --hard HEAD~ ;; git rebase main");
});

test("a rebase of the session's commits may go on after a conflict", async () => {
  const box = await session(
    "git switch -qc other; echo x > src/a; git commit -qam other; git switch -q main",
    "echo y > src/a; git commit -qam mine; git rebase other || true",
  );
  box.expectVerdicts("git add src/a && git rebase --continue ;; git rebase --abort", "git rebase --skip");
});

test("the owner's changes stay theirs in the session's commit or stash", async () => {
  const box = await session("echo mine | tee src/a src/b", "git commit -qm two src/a; git stash -q");
  box.expectVerdicts("git commit --amend -m x ;; git reset HEAD~", "git reset --hard HEAD~ ;; git stash drop");
});

test("what changes between two turns is the owner's", async () => {
  const box = await session("true", "true");
  saveTurnStart(box.home, box.origin);
  await sleep(20);
  box.call("echo x | tee made src/a", { checkouts: [box.project] });
  noteTurnEnd(box.home, "s");
  await sleep(20);
  box.sh("echo mine | tee notes src/b");
  saveTurnStart(box.home, box.origin);
  box.expectVerdicts("rm made ;; git restore src/a", "rm notes ;; echo > notes ;; git restore src/b");
});

test("what changes within a turn, but during no call, is the owner's", async () => {
  const box = await session("true", "true");
  saveTurnStart(box.home, box.origin);
  await sleep(20);
  box.sh("echo mine | tee notes src/b app.db");
  await sleep(40);
  box.call("echo x | tee made src/a server.out", { checkouts: [box.project] });
  box.sh("touch -t 209901010000 server.out");
  box.expectVerdicts(
    "rm made ;; git restore src/a ;; rm app.db ;; rm server.out",
    "rm notes ;; echo > notes ;; git restore src/b ;; git reset --hard",
  );
  box.sh("GIT_COMMITTER_DATE=2099-01-01T00:00:00 git commit -qm theirs --allow-empty");
  box.expectVerdicts("", "git commit --amend -m x");
});

test("a session whose first checkpoint was pruned goes by its earliest turn", async () => {
  const box = await session("true", "echo x > earlier");
  dropCheckpoint(box.home, "s", listed(box.home)[0].id);
  saveTurnStart(box.home, box.origin);
  await sleep(20);
  box.call("echo x > made", { checkouts: [box.project] });
  box.expectVerdicts("rm made", "rm earlier");
});

test("an earlier part of a command counts only where it can put the owner's work in the way", async () => {
  const box = await session("mkdir data; echo mine | tee data/x notes", "echo x | tee made src/b");
  box.expectVerdicts(
    `rm made && git checkout -- src/b ;; sed -i s/1/2/ src/a; cat src/a; git restore src/a
     mkdir w && echo x > w/a && mv w/a w/b && rm -r w ;; git checkout -- . && git clean -fd made`,
    "mv data d && echo x > d/x ;; mv notes a && mv a b && echo x > b ;; mv notes a && mv a b && rm b",
  );
  box.sh("echo notes >> .gitignore");
  box.expectVerdicts("", "git checkout -- . && git clean -fd");
});

test("results in a folder that is named like output are the owner's", async () => {
  const box = await session(
    `printf 'out\\noutput\\nbuild\\nlib\\n' >> .gitignore; mkdir out output build lib
     echo x | tee out/a.js out/logo.png output/plot.png build/a.o build/thesis.docx lib/own.py`,
    "true",
  );
  box.expectVerdicts("rm -r out ;; rm build/a.o", "rm -r output ;; rm output/plot.png ;; rm -r build ;; rm -r lib");
});

test("a stored grant keeps what it promised, and a pattern what it spells out", async () => {
  const box = await session("mkdir dist mine; echo x | tee dist/x mine/x", "echo x | tee made src/b");
  const grants = (command) =>
    box
      .judge(command, { profile: "standard" })
      .findings.flatMap(({ coveredBy = [] }) => coveredBy.map(([{ id }]) => id));
  expect(grants("mkdir a")).toEqual(["undoable-work", "ordinary-work"]);
  expect([...grants("rm made"), ...grants("echo > src/b")]).toEqual(["undoable-work", "undoable-work"]);
  expect(grants("rm -r dist")).toEqual(["undoable-work", "delete-build-output"]);
  expect(grants("rm src/a")).toEqual(["undoable-work", "delete-restorable"]);
  expect(box.judge("rm -r mine", { allow: ["rm -r *"] }).decision).toBe("allow");
});
