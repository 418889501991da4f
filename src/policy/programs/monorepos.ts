import { changes, installs, program, publishes } from "../engine/program.ts";
import { isListed } from "../wording.ts";
import { bare, checks, reads } from "./entry-kinds.ts";
import { runTask } from "./task-names.ts";

const PANTS_CHECKS = "test lint check list";

/** Monorepo tools whose tasks tapgate judges by name. Those that run package scripts are in script-runners.ts. */
export const monorepos = () => [
  program("rush", {
    helps: true,
    commands: {
      "list check": checks("-v -p --json --version --path --full-path", "-t -o --to --only"),
      "install update add": installs(),
      publish: publishes(),
    },
    allows: ["rush list --json"],
    asks: ["rush update"],
  }),
  program("moon", {
    helps: true,
    commands: {
      "run r": {
        ...checks("--affected"),
        operands: "text",
        judge: (call, { operands }) =>
          operands.map((target) => runTask(call, target, changes("is a task that tapgate does not know"))),
      },
      query: { commands: { "projects tasks": reads("--affected") } },
    },
    allows: ["moon run :test web:lint"],
    asks: ["moon run web:deploy"],
  }),
  program("pants", {
    optional: "--changed-since --changed-dependents",
    commands: { [PANTS_CHECKS]: checks(), version: bare() },
    // It runs every goal that it is given.
    judge: (call, { operands }) =>
      operands
        .slice(1)
        .map((word) => !/[:/]/.test(word.value) && !isListed(word.value, PANTS_CHECKS) && call.unclear(word)),
    allows: ["pants test src::", "pants --changed-since=origin/main lint check"],
    asks: ["pants test publish ::", "pants --plugins=a test ::"],
  }),
];
