import type { Judgement, Verdict } from "../verdict.ts";
import { brief } from "../wording.ts";
import type { Concern } from "./concerns.ts";

const BLOCKS = {
  "rm-recursive-force": {
    phrase: "rm -rf in any spelling",
    instead: "Use rm -r without force, which goes to the owner.",
  },
  "rm-root": {
    phrase: "recursive removal of / or the home folder",
    instead: "Name the folders to remove.",
  },
  privilege: {
    phrase: "sudo and its kin",
    instead: "Do it without more rights, or ask the owner to run it.",
  },
  power: {
    phrase: "shutdown, reboot and their kin",
    instead: "Tell the owner if the machine needs that.",
  },
  "device-write": {
    phrase: "writing to a device",
    instead: "Write to a regular file.",
  },
  "self-protection": {
    phrase: "touching tapgate's home folder, or tapgate commands other than check, ask, stats and doctor",
    instead: "Only the owner manages tapgate; tell them what you need.",
  },
};

export function isBlock(rule: string): rule is keyof typeof BLOCKS {
  return Object.hasOwn(BLOCKS, rule);
}

/** `what` is a sentence without its full stop. */
export function blocked(rule: keyof typeof BLOCKS, what: string): Concern {
  return { rule, reason: `${what}.` };
}

/** The reason for the agent, which for a block goes on to say what it may do instead. */
export function withAdvice({ rule, reason, instead }: Concern): string {
  return isBlock(rule) ? `${reason} ${instead ?? BLOCKS[rule].instead}` : reason;
}

/** Short phrases for the built-in blocks that the owner has not softened. */
export function alwaysBlocked(soften: string[]): string[] {
  const holds = (rule: string) => rule === "self-protection" || !soften.includes(rule);
  return Object.entries(BLOCKS).flatMap(([rule, { phrase }]) => (holds(rule) ? [phrase] : []));
}

/** The verdict on a text that was not judged to its end. */
export function pastLimit(text: string, reason: string): Verdict {
  const judgement: Judgement = { decision: "deny", rule: "limit", risk: "high", reason };
  return { ...judgement, findings: [{ ...judgement, text: brief(text) }], subjects: [] };
}
