import { newId } from "../../src/wire/ids.ts";

export const origin = { agent: "claude", session: "s1", project: "/srv/shop" };

export const step = (fields = {}) => ({
  at: Date.now(),
  kind: "decision",
  name: "classify",
  durationMs: 2,
  ok: true,
  ...fields,
});

export const decision = (fields = {}) => ({
  id: newId(),
  at: Date.now(),
  type: "decision",
  ...origin,
  tool: "Bash",
  command: "ls",
  cwd: origin.project,
  outcome: "allowed",
  rule: "read-only",
  risk: "low",
  reason: "It only reads.",
  subjects: [],
  steps: [],
  ...fields,
});

export const result = (fields = {}) => ({
  id: newId(),
  at: Date.now(),
  type: "result",
  ...origin,
  ok: true,
  ...fields,
});

export const daysAgo = (days) => Date.now() - days * 24 * 3600 * 1000;
