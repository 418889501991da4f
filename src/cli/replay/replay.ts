import { type Config, PROFILES, type Profile } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { type Classifier, createClassifier } from "../../policy/classify.ts";
import { riskToGrant } from "../../policy/engine/concerns.ts";
import type { Facts } from "../../policy/facts/facts.ts";
import { findProject } from "../../policy/facts/project.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { type Decision, isOnlyUnsure, type Verdict } from "../../policy/verdict.ts";
import { GrantingOwner } from "./granting-owner.ts";
import { callsIn, type PastCommand } from "./history.ts";
import { PastWork } from "./past-work.ts";

const MAX_SUGGESTIONS = 10;
const PROGRESS_EVERY = 200;

export interface Replay {
  commands: number;
  /** Lines that are not JSON. */
  damagedLines: number;
  /** Why some commands could not be judged, such as a project's broken rules. */
  problems: string[];
  /** `left` counts what `whenUnsure` would have left to the agent's own permissions. */
  profiles: Record<Profile, Record<Decision | "left", number>>;
  /** How many would have run without a tap, had the owner taken the widest grant on each card. What is left gets a card. */
  withGrants: Record<Profile, number>;
  /** The profile that the suggestions are for. */
  profile: Profile;
  /** Each `allow` pattern with the asks that it alone would have saved. */
  suggestions: { pattern: string; saves: number }[];
}

export interface Progress {
  commands: number;
  filesDone: number;
}

/** What each profile, with the owner's lists, would have made of past commands. Nothing is run or written. */
export async function replay(
  files: string[],
  { home, config, onProgress }: { home: Home; config: Config; onProgress?: (progress: Progress) => void },
): Promise<Replay> {
  const none = () => ({ allow: 0, left: 0, ask: 0, deny: 0 });
  const profiles = { readonly: none(), standard: none(), relaxed: none() };
  const withGrants = { readonly: 0, standard: 0, relaxed: 0 };
  const owners = { readonly: new GrantingOwner(), standard: new GrantingOwner(), relaxed: new GrantingOwner() };
  const classifiers = new Map<string, { profile: Profile; classifier: Classifier }[]>();
  const [seen, problems, saved] = [new Set<string>(), new Set<string>(), new Map<string, number>()];
  let [commands, damagedLines] = [0, 0];
  /** That of the session whose call is at hand. */
  let work = new PastWork();
  const recall = (now: Facts) => work.recall(now);

  function classifiersFor(startDir: string) {
    try {
      const known =
        classifiers.get(startDir) ??
        PROFILES.map((profile) => ({
          profile,
          classifier: createClassifier({ home, config: { ...config, profile }, startDir, recall }),
        }));
      classifiers.set(startDir, known);
      return known;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.add(error.message);
      return [];
    }
  }

  /** False where the command could not be judged. */
  function count({ command, cwd, startDir, source }: PastCommand, session: string): boolean {
    const project = source ?? repositoryOf(findProject(startDir) ?? startDir).root;
    const verdicts = classifiersFor(startDir).map(({ profile, classifier }) => {
      const verdict = classifier.command(command, cwd);
      const isLeft = config.whenUnsure === "agent" && isOnlyUnsure(verdict);
      profiles[profile][isLeft ? "left" : verdict.decision]++;
      if (owners[profile].lets(verdict, { command, project, session })) withGrants[profile]++;
      const pattern = profile === config.profile ? patternThatSaves(verdict) : undefined;
      if (pattern) saved.set(pattern, (saved.get(pattern) ?? 0) + 1);
      return verdict;
    });
    if (verdicts[0]) work.noteCommand(verdicts[0]);
    return verdicts.length > 0;
  }

  for (const [filesDone, file] of files.entries()) {
    const works = new Map<string, PastWork>();
    for await (const past of callsIn(file)) {
      const session = (past && "command" in past && past.session) || file;
      work = works.get(session) ?? new PastWork();
      works.set(session, work);
      if (!past) damagedLines++;
      else if (!("command" in past)) work.noteFileCall(past);
      else if (!(past.id && seen.has(past.id)) && count(past, session)) {
        if (past.id) seen.add(past.id);
        if (++commands % PROGRESS_EVERY === 0) onProgress?.({ commands, filesDone });
      }
    }
  }

  const suggestions = [...saved]
    .map(([pattern, saves]) => ({ pattern, saves }))
    .filter(({ pattern, saves }) => saves > 1 && maskWithoutValues(pattern) === pattern)
    .sort((a, b) => b.saves - a.saves)
    .slice(0, MAX_SUGGESTIONS);
  return {
    commands,
    damagedLines,
    problems: [...problems],
    profiles,
    withGrants,
    profile: config.profile,
    suggestions,
  };
}

function patternThatSaves({ decision, findings }: Verdict): string | undefined {
  const patterns = new Set(
    findings.filter((finding) => finding.decision === "ask").map(({ grantable }) => grantable?.pattern),
  );
  const isRisky = findings.some((finding) => riskToGrant(finding) === "high");
  return decision === "ask" && !isRisky && patterns.size === 1 ? [...patterns][0] : undefined;
}
