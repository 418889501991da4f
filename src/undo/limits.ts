import { codeOf, messageOf, UserError } from "../base/errors.ts";

const MB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 25 * MB,
  checkpointBytes: 200 * MB,
  checkpointMs: 2000,
  totalBytes: 1024 * MB,
  keptMs: 7 * 24 * 3600_000,
};

export type Limits = typeof LIMITS;

/** An undo holds up no agent, so it may take its time. */
export const UNHURRIED: Limits = { ...LIMITS, checkpointMs: 600_000 };

export interface Problem {
  why: "too-large" | "disk-full" | "git-failed" | "out-of-time" | "unreadable";
  /** A sentence for the owner. It is neither masked nor escaped. */
  detail: string;
}

/** Ends a checkpoint early. */
export class NotSaved extends UserError {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export function outOfTime(): NotSaved {
  return new NotSaved({ why: "out-of-time", detail: "Saving it takes too long." });
}

export function problemFrom(error: unknown): Problem {
  if (error instanceof NotSaved) return error.problem;
  if (/^(ENOSPC|EDQUOT)$/.test(codeOf(error) ?? "")) return { why: "disk-full", detail: "The disk is full." };
  return { why: "unreadable", detail: messageOf(error) };
}

/** Runs the saving that an undo begins with. */
export function beforeUndoing<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UserError(`Nothing was undone. ${problemFrom(error).detail}`);
  }
}
