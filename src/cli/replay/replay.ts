import { type Config, PROFILES, type Profile } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { type Classifier, createClassifier } from "../../policy/classify.ts";
import { riskToGrant } from "../../policy/engine/concerns.ts";
import { findProject } from "../../policy/facts/project.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import type { Decision, Verdict } from "../../policy/verdict.ts";
import { GrantingOwner } from "./granting-owner.ts";
import { commandsIn } from "./history.ts";

const MAX_SUGGESTIONS = 10;
const PROGRESS_EVERY = 200;

export interface Replay {
  commands: number;
  /** Lines that are not JSON. */
  damagedLines: number;
  /** Why some commands could not be judged, such as a project's broken rules. */
  problems: string[];
  profiles: Record<Profile, Record<Decision, number>>;
  /** How many would have run without a tap, had the owner taken the widest grant on each card. */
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
  const none = () => ({ allow: 0, ask: 0, deny: 0 });
  const profiles = { readonly: none(), standard: none(), relaxed: none() };
  const withGrants = { readonly: 0, standard: 0, relaxed: 0 };
  const owners = { readonly: new GrantingOwner(), standard: new GrantingOwner(), relaxed: new GrantingOwner() };
  const sessions = new Map<string, { profile: Profile; classifier: Classifier }[]>();
  const [seen, problems, saved] = [new Set<string>(), new Set<string>(), new Map<string, number>()];
  let [commands, damagedLines] = [0, 0];

  function classifiersFor(startDir: string) {
    try {
      const known =
        sessions.get(startDir) ??
        PROFILES.map((profile) => ({
          profile,
          classifier: createClassifier({ home, config: { ...config, profile }, startDir }),
        }));
      sessions.set(startDir, known);
      return known;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.add(error.message);
      return undefined;
    }
  }

  for (const [filesDone, file] of files.entries()) {
    for await (const past of commandsIn(file)) {
      if (!past) damagedLines++;
      const classifiers = past && !(past.id && seen.has(past.id)) && classifiersFor(past.startDir);
      if (!classifiers) continue;
      if (past.id) seen.add(past.id);
      const session = past.session ?? { id: file, startDir: past.startDir };
      const project = past.source ?? repositoryOf(findProject(session.startDir) ?? session.startDir).root;
      const scope = { command: past.command, project, session: session.id };
      for (const [at, { profile, classifier }] of classifiers.entries()) {
        const verdict = classifier.command(past.command, past.cwd);
        profiles[profile][verdict.decision]++;
        // Grants hold in the project where the session started, which a line of a list may have left.
        const { classifier: inSession = classifier } = classifiersFor(session.startDir)?.[at] ?? {};
        const asGranted = inSession === classifier ? verdict : inSession.command(past.command, past.cwd);
        if (owners[profile].lets(asGranted, scope)) withGrants[profile]++;
        const pattern = profile === config.profile ? patternThatSaves(verdict) : undefined;
        if (pattern) saved.set(pattern, (saved.get(pattern) ?? 0) + 1);
      }
      if (++commands % PROGRESS_EVERY === 0) onProgress?.({ commands, filesDone });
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
