import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UNHURRIED } from "../../src/undo/limits.ts";
import { planUndo } from "../../src/undo/plan.ts";
import { noteCallEnd, saveCall } from "../../src/undo/save.ts";
import { summarize } from "../../src/undo/summary.ts";
import type { Targets } from "../../src/undo/targets.ts";
import { sandbox } from "../support/fixtures.ts";
import { sh } from "./model/project.ts";

export const COMMITTED =
  "git init -qb main; mkdir src; seq 3 > src/a; seq 5 > src/b; echo '*.env' > .gitignore; git add .; git commit -qm one";

/** A throwaway project that `script` builds, and a session in it. */
export function project(script = COMMITTED) {
  const box = sandbox();
  const origin = { session: "s", project: box.project };
  const at = (name: string) => join(box.project, name);
  let calls = 0;
  sh(box, script);
  const save = (targets: Targets, limits = {}, more = {}) =>
    saveCall(box.home, { ...origin, call: `c${++calls}`, ...more }, targets, { ...UNHURRIED, ...limits });
  return {
    ...box,
    origin,
    at,
    save,
    sh: (command: string) => sh(box, command),
    read: (name: string) => readFileSync(at(name), "utf8"),
    shown: (id: string) => summarize(planUndo(box.home, id)),
    /** Saves, runs and notes one call, and gives its checkpoint's id. */
    call(command: string, targets: Targets, more = {}) {
      save(targets, {}, { label: command, ...more });
      sh(box, command);
      return noteCallEnd(box.home, "s", `c${calls}`, UNHURRIED);
    },
  };
}
