import type { Effect } from "./effects.ts";

export type Decision = "allow" | "ask" | "deny";
export type Risk = "low" | "medium" | "high";

export interface Judgement {
  decision: Decision;
  /** A stable id, such as `rm-recursive-force`. */
  rule: string;
  risk: Risk;
  /** One plain sentence that names the offending part. A block also says what the agent may do instead. */
  reason: string;
}

/** The strictest of several judgements. Its reason has a sentence for each hazard. */
export interface Summary extends Judgement {
  /** Present where there is more than one, worst first. */
  hazards?: Judgement[];
}

/** The judgement of one invocation, redirect or unreadable construct. */
export interface Finding extends Summary {
  /** The source text that was judged. */
  text: string;
  /** The program and its arguments, without wrappers, where every one of them is known. */
  words?: string[];
  /** The folder it runs in, where known. */
  cwd?: string;
  /** What it does, with all that the tools and scripts that it runs do. Unmasked, and no part of any output. */
  effects?: Effect[];
  /** The shell would run text that the analysis cannot read, as in `$CMD` or `… | sh`. */
  opaque?: boolean;
  /** Grants treat it as high risk, though it is local or merely unread. */
  guarded?: boolean;
  /** Present only on an ask that a grant may lift: `words` is what a grant must match, `pattern` the one to offer. */
  grantable?: {
    words: string[];
    pattern: string;
    /** It does harm that no wider pattern lifts. */
    grave?: boolean;
  };
  /** On an ask: each set of capabilities that would cover it now. The first is the one to offer. */
  coveredBy?: Capability[][];
  /** On an ask: its only fault is a program that tapgate does not know. No part of any output. */
  unsure?: boolean;
}

/** What a grant is judged against. `coveredBy` is absent only where the hook knows no capabilities. */
export type GrantablePart = Pick<Finding, "rule" | "risk" | "guarded" | "grantable" | "coveredBy">;

/** An effect and its scope, which the owner can grant for a project. */
export interface Capability {
  /** Grants are compared by it. */
  id: string;
  /** Completes "This allows…", such as "pushing to origin, except main". */
  label: string;
  /** It is one command already, so it cannot be narrowed. */
  exact?: boolean;
}

export interface Subject {
  kind: "host" | "package" | "remote" | "branch";
  value: string;
}

/** The strictest finding, and all that led to it. */
export interface Verdict extends Judgement {
  findings: Finding[];
  subjects: Subject[];
}

/** It asks, and only because of a program that tapgate does not know. */
export function isOnlyUnsure({ decision, findings }: Verdict): boolean {
  return decision === "ask" && findings.every((finding) => finding.decision === "allow" || finding.unsure);
}

/** A verdict with only its documented fields. */
export function withoutEffects(verdict: Verdict): Verdict {
  return { ...verdict, findings: verdict.findings.map(({ effects: _, unsure: _unsure, ...finding }) => finding) };
}
