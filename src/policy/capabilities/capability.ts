import { type Effect, type EffectOf, effectsOfKind } from "../effects.ts";
import type { RuleId } from "../engine/concerns.ts";
import type { Examined } from "../engine/examined.ts";
import type { Facts } from "../facts/facts.ts";
import type { Word } from "../shell/steps.ts";
import type { Capability } from "../verdict.ts";

/** All that `relaxed` approves. */
export const UNDOABLE_WORK: Capability = { id: "undoable-work", label: "all that can be undone (relaxed profile)" };
/** It is no longer offered. A stored one covers what `relaxed` approved when it was given. */
export const ORDINARY_WORK: Capability = { id: "ordinary-work", label: "ordinary work" };

export interface ExaminedCall {
  /** The program's plain name. */
  program: string;
  args: Word[];
  cwd: string;
  part: Examined;
}

/** What lies around an invocation. Facts are read before the command runs, so its neighbours can outdate them. */
export interface Context {
  facts: Facts;
  /** The parts of the command that come before it, with all that they start. */
  before: Examined[];
  /** Those, and the parts that come after it. */
  neighbours: Examined[];
}

/** The invocation falls inside these capabilities together. They answer for its asks under `lifts`, and no others. */
export interface Match {
  capabilities: Capability[];
  lifts: RuleId[];
  /** `relaxed` approves it too, and so does the grant that stands for that profile. */
  undoable?: boolean;
}

/** One row of the table of capabilities. Undefined for whatever it cannot prove to be inside. */
export type Matcher = (invocation: ExaminedCall, context: Context) => Match | undefined;

export function invocationOf(part: Examined): ExaminedCall | undefined {
  const { call, cwd } = part;
  return call && cwd ? { program: call.spellings[0][0] ?? "", args: call.args, cwd, part } : undefined;
}

/** The tool that a runner such as `uv run` starts, or else the invocation itself. */
export function throughRunners(invocation: ExaminedCall): ExaminedCall {
  const [only, other] = invocation.part.call?.inner ?? [];
  const tool = only?.via === "runner" && !other && only.parts[0] && invocationOf(only.parts[0]);
  const addsNothing = invocation.part.concerns.every(({ rule }) => rule.startsWith("project-"));
  return tool && addsNothing ? throughRunners(tool) : invocation;
}

export function valuesOf(words: Word[]): string[] {
  return words.map(({ value }) => value);
}

/** A program that is started by a path is only named like the one whose entry was used, so no grant rests on its effects. */
export function effectOf<Kind extends Effect["kind"]>(
  { program, part }: ExaminedCall,
  kind: Kind,
): EffectOf<Kind> | undefined {
  return program.includes("/") ? undefined : effectsOfKind(part, kind)[0];
}
