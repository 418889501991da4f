import type { Effect } from "../effects.ts";
import type { Decision, Finding, Judgement, Risk } from "../verdict.ts";

/**
 * What an `allow` pattern or a grant has to name to lift an ask:
 * the invocation, the package script that it stands in, or nothing because nothing lifts it.
 */
type LiftedBy = "invocation" | "script" | "nothing";

function ask(risk: Risk, liftedBy: LiftedBy = "invocation") {
  return { decision: "ask" as Decision, risk, liftedBy, guarded: risk === "high" };
}
/** It may do anything, or cost work. So grants and scripts treat it as high risk, though its card is not red. */
const guarded = (liftedBy?: LiftedBy) => ({ ...ask("medium", liftedBy), guarded: true });
const block = { ...ask("high", "nothing"), decision: "deny" as Decision };

export const RULES = {
  // The profile decides these.
  "project-check": ask("low"),
  "project-work": ask("low"),
  "unproven-code": ask("low"),
  undoable: ask("low"),
  "own-process": ask("low"),
  "install-committed": ask("medium"),

  "unknown-program": ask("medium"),
  "unknown-option": ask("medium"),
  "unread-code": guarded(),
  "outside-project": ask("medium"),
  "private-file": ask("medium"),
  "changes-state": ask("medium"),
  migrate: ask("medium"),
  install: ask("medium"),
  network: ask("medium"),
  push: ask("medium"),
  delete: ask("medium"),
  // Over ssh or in a container. The first is what `readonly` would approve here.
  "remote-read": ask("medium"),
  "remote-command": ask("medium"),

  destroy: ask("high"),
  "force-push": ask("high"),
  publish: ask("high"),
  "send-data": ask("high"),
  "write-outside": ask("high"),
  "runs-code": guarded(),
  "loses-work": guarded(),

  "unknown-word": ask("medium", "script"),
  environment: ask("medium", "script"),
  opaque: guarded("script"),
  "unread-script": ask("medium", "script"),

  secret: ask("high", "nothing"),
  "protected-path": ask("high", "nothing"),
  "blocked-in-script": ask("high", "nothing"),
  "leaves-sandbox": ask("medium", "nothing"),
  "user-ask": ask("medium", "nothing"),

  "user-deny": block,
  limit: block,
  "rm-recursive-force": block,
  "rm-root": block,
  privilege: block,
  power: block,
  "device-write": block,
  "self-protection": block,
};

export type RuleId = keyof typeof RULES;

/** A reason not to approve something unasked, before the profile and the user's patterns have had their say. */
export interface Concern {
  rule: RuleId;
  reason: string;
  /** For a block: what the agent may do instead, where the rule's usual advice does not fit. */
  instead?: string;
  /** The reason for another machine, where this one's folders mean nothing. */
  fromAfar?: string;
  /** It does harm on another machine or in a container. */
  harmsElsewhere?: boolean;
  /** The flag through which the program runs other code. */
  runsThrough?: string;
  /** Where it differs from its rule's. */
  risk?: Risk;
  /** It is about a file that is written on the way, and so makes a poor headline. */
  incidental?: boolean;
}

const GRAVE: RuleId[] = ["destroy", "loses-work", "force-push", "push", "publish", "write-outside"];

/** No wildcard lifts it: a pattern has to spell it out. For a push, that holds only of a protected branch. */
export function isGrave({ rule, harmsElsewhere = false, runsThrough }: Concern): boolean {
  return harmsElsewhere || runsThrough !== undefined || GRAVE.includes(rule);
}

const DECISIONS: Decision[] = ["allow", "ask", "deny"];
const RISKS: Risk[] = ["low", "medium", "high"];

/** What a command does on the way to its main effect, as a log file is to a server and staging to a commit. */
const ON_THE_WAY: Effect["kind"][] = ["overwrite", "edit", "stage", "download"];

type Ranked = Judgement & Partial<Pick<Finding, "text" | "effects">>;

function severity({ decision, risk, rule, text, effects = [] }: Ranked): number {
  const entry = RULES[rule as RuleId];
  const isOnTheWay =
    decision === "ask" && rule === "project-work" && text && effects.every(({ kind }) => ON_THE_WAY.includes(kind));
  // Between equals, the one that says more wins: a check over a read, a known danger over code that cannot be read.
  const isVague = rule === "read-only" || rule === "opaque" || rule.startsWith("unknown-") || isOnTheWay;
  // The gate goes by the rule of unproven code, so other work must not hide it.
  const isDecisive = entry?.decision === "deny" || rule === "unproven-code";
  const ranks = [RISKS.indexOf(risk), entry?.guarded, isDecisive, !isVague, rule !== "read-only"];
  return ranks.reduce<number>((sum, rank) => sum * 3 + Number(rank ?? 0), DECISIONS.indexOf(decision));
}

/** What a grant has to have been given for. */
export function riskToGrant({ risk, guarded }: Pick<Finding, "risk" | "guarded">): Risk {
  return guarded ? "high" : risk;
}

/** For sorting the strictest to the front. */
export const bySeverity = (a: Ranked, b: Ranked) => severity(b) - severity(a);

/** The first of the strictest. */
export function strictest<One extends Judgement>(first: One, others: One[]): One {
  return others.reduce((worst, other) => (severity(other) > severity(worst) ? other : worst), first);
}

/** The least profile that approves something: `readonly`, `standard` or `relaxed`. */
export type Level = "read" | "check" | "work";

/** Something that no profile approves. `does` completes a sentence that starts with the program and flag. */
export interface Hazard {
  rule: RuleId;
  does: string;
}

export type Rating = Level | Hazard;
