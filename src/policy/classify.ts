import { homedir } from "node:os";
import { resolve } from "node:path";
import { type Config, defaultConfig, type RuleLists } from "../base/config/config.ts";
import { type Home, locateHome } from "../base/config/home.ts";
import { isAbout, isTrusted, readProjectRules } from "../base/config/project-rules.ts";
import { judgeCommand } from "./engine/judge.ts";
import type { Policy } from "./engine/weigh.ts";
import { judgeInTime } from "./facts/deadline.ts";
import type { Facts, SessionWork } from "./facts/facts.ts";
import { machineFacts } from "./facts/machine-facts.ts";
import { processFacts, type RunningSession } from "./facts/process-facts.ts";
import { findProject, realFolder } from "./facts/project.ts";
import { repositoryOf } from "./facts/repository.ts";
import { type Verdict, withoutEffects } from "./verdict.ts";

export interface Classifier {
  /** `unsandboxed`: it asks to run outside the agent's sandbox. */
  command(text: string, cwd: string, unsandboxed?: boolean): Verdict;
}

type Rules = Pick<Config, "profile" | "allow" | "ask" | "deny" | "soften" | "projects">;

/** For a session that started in `startDir`. Throws a UserError where that project's `.tapgate.json` is broken. */
export function createClassifier(session: {
  home: Home;
  config: Rules;
  startDir: string;
  /** Without it, all uncommitted work is the owner's. */
  work?: SessionWork;
  /** Milliseconds until the hook must answer. Judging that would take longer blocks the command. */
  timeLeft?: () => number;
  userHome?: string;
  running?: RunningSession;
  /** For a past session: the facts as they were then. */
  recall?: (now: Facts) => Facts;
}): Classifier {
  const { home, config, startDir, work, timeLeft, userHome = homedir() } = session;
  const project = findProject(startDir, userHome);
  const lists = project === undefined ? [] : rulesFor(project, home, config, userHome);
  const policy: Policy = {
    ...config,
    allowInProject: lists.flatMap(({ allow = [] }) => allow),
    ask: [config, ...lists].flatMap(({ ask = [] }) => ask),
    deny: [config, ...lists].flatMap(({ deny = [] }) => deny),
  };
  return {
    command(text, cwd, unsandboxed) {
      const now = machineFacts({ gateHome: home.dir, userHome, project, work });
      const facts = session.recall?.(now) ?? now;
      facts.processes = session.running && processFacts(session.running, home.dir);
      return judgeInTime(text, () => judgeCommand(text, resolve(cwd), { ...policy, unsandboxed }, facts), timeLeft?.());
    },
  };
}

/** The `.tapgate.json` of this checkout and of the main one, then config.json's entries for any checkout. */
function rulesFor(project: string, home: Home, { projects = {} }: Rules, userHome: string): RuleLists[] {
  const repository = repositoryOf(project);
  const files = [...new Set([project, repository.root])].flatMap((dir) => readProjectRules(dir) ?? []);
  const written = files.map((file) =>
    file.allow.length === 0 || isTrusted(home, repository, file) ? file : { ...file, allow: [] },
  );
  const owners = Object.entries(projects).flatMap(([dir, lists]) => {
    const folder = realFolder(dir, userHome);
    if (!isAbout(repository, folder)) return [];
    return isAbout(repository, folder, lists.repository) ? lists : { ...lists, allow: [] };
  });
  return [...written, ...owners];
}

export interface ClassifyOptions extends Partial<Omit<Rules, "projects">> {
  /** Where the command runs, and where its session is taken to have started. The current folder by default. */
  cwd?: string;
}

/** Judges a shell command without running it. The project's `.tapgate.json` counts; the owner's `config.json` does not. */
export function classify(command: string, options: ClassifyOptions = {}): Verdict {
  const {
    cwd = process.cwd(),
    profile = defaultConfig().profile,
    allow = [],
    ask = [],
    deny = [],
    soften = [],
  } = options;
  const config = { profile, allow, ask, deny, soften };
  return withoutEffects(createClassifier({ home: locateHome(), config, startDir: cwd }).command(command, cwd));
}
