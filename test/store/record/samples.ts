import { newId } from "../../../src/base/ids.ts";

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

export const grant = (fields = {}) => ({
  id: newId(),
  pattern: "git push *",
  machine: "laptop",
  project: origin.project,
  risk: "medium",
  by: "owner",
  createdAt: 1,
  uses: 0,
  ...fields,
});

export const telegramCall = (fields = {}) => ({
  type: "telegram-call",
  method: "sendMessage",
  status: 200,
  durationMs: 80,
  ...fields,
});
