import { type Facts, OUTSIDE_A_SESSION } from "../facts/facts.ts";
import { traitsOf } from "../programs/index.ts";
import { brief, isListed } from "../wording.ts";
import { type Concern, RULES, type RuleId } from "./concerns.ts";
import { type Examined, type RemoteCommand, withInnerParts } from "./examined.ts";

/** What these mean is the same anywhere. */
const KEPT = "destroy delete publish push force-push send-data install";
/** With these and the blocks, a command does more there than ordinary work. */
const HARMS = "destroy delete force-push write-outside loses-work changes-state protected-path opaque";

/** Nothing is known of another machine, so paths there count by their spelling, from a home folder like ours. */
export function remoteFacts({ userHome }: Facts): Facts {
  return {
    userHome,
    gateHomes: [`${userHome}/.tapgate`],
    tempFolders: ["/tmp"],
    projectOf: () => undefined,
    checkoutOf: () => undefined,
    realPath: (path) => path,
    exists: () => false,
    kindOf: () => undefined,
    readText: () => undefined,
    isEmpty: () => false,
    isCompiled: () => false,
    work: OUTSIDE_A_SESSION,
    git: {
      canRestore: () => false,
      mergeBase: () => undefined,
      ignores: () => false,
      tracked: () => undefined,
      untracked: () => undefined,
      branch: () => undefined,
      pushRemote: () => undefined,
      settings: () => undefined,
      mayHaveHooks: () => true,
      refs: () => undefined,
      findSettings: () => [],
      changes: () => [],
    },
    list: () => [],
    packageAt: () => undefined,
    isExported: () => false,
  };
}

/** What a remote command does, as concerns of the invocation that starts it. No profile approves any of them. */
export function remoteConcerns({ where, script }: RemoteCommand, parts: Examined[]): Concern[] {
  const all = parts.flatMap(withInnerParts);
  const concerns = all.flatMap((part) => part.concerns);
  const inCode = new Set(
    all.filter(isGivenCode).flatMap((part) => part.concerns.filter(({ rule }) => RULES[rule].guarded)),
  );
  if (concerns.length === 0) return [{ rule: "remote-read", reason: `${where}: ${brief(script)} only reads.` }];

  const hazards = concerns.filter(({ rule }) => !rule.includes("project"));
  if (hazards.length === 0) return [{ rule: "remote-command", reason: `${where}: it runs ${brief(script)}.` }];
  return hazards.map((hazard) => {
    const { rule, reason, fromAfar = reason } = hazard;
    return {
      rule: ruleFromAfar(rule),
      harmsElsewhere: RULES[rule].decision === "deny" || isListed(rule, HARMS) || inCode.has(hazard),
      reason: `${where}: ${fromAfar.replace(/^It /, "it ")}`,
    };
  });
}

/** The code stands in the command, and is no program that the owner put on that machine. */
function isGivenCode({ call }: Examined): boolean {
  if (!call || !traitsOf(call.spellings[0][0] ?? "").interprets) return false;
  return (
    call.input !== undefined || call.args.some(({ value }) => /^(-[a-z]*[cepr]|--eval|--print|eval)$/i.test(value))
  );
}

/** The built-in blocks guard this machine. Elsewhere they ask, and a pattern that spells them out lifts them. */
function ruleFromAfar(rule: RuleId): RuleId {
  if (isListed(rule, KEPT)) return rule;
  if (rule.startsWith("rm-") || rule === "device-write") return "destroy";
  return RULES[rule].guarded ? "runs-code" : "remote-command";
}
