import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Home } from "../base/config/home.ts";
import { strictest } from "./engine/concerns.ts";
import { judgeInTime, MAX_TIME_MS } from "./facts/deadline.ts";
import { machineFacts } from "./facts/machine-facts.ts";
import { findProject } from "./facts/project.ts";
import { type FileAccess, judgeFileTool } from "./paths/file-access.ts";
import { locate } from "./paths/places.ts";
import { isSecret } from "./secrets/secret-paths.ts";
import type { Verdict } from "./verdict.ts";

/** For an agent's own file tools. Undefined means no opinion. It reads no config, so a broken one cannot stop it. */
export function judgeFileAccess({
  home,
  startDir,
  ...access
}: FileAccess & { home: Home; startDir: string }): Verdict | undefined {
  const facts = machineFacts({ gateHome: home.dir, userHome: homedir(), project: findProject(startDir) });
  const judge = (): Verdict | undefined => {
    const findings = judgeFileTool({ ...access, cwd: resolve(access.cwd) }, facts);
    if (!findings[0]) return undefined;
    const { decision, rule, risk, reason } = strictest(findings[0], findings);
    return { decision, rule, risk, reason, findings, subjects: [] };
  };
  return judgeInTime(access.paths.join(" "), judge, MAX_TIME_MS);
}

/** By its own name or that of what it links to. A path that cannot be followed counts as one. */
export function isSecretFile(home: Home, path: string, cwd: string): boolean {
  const facts = machineFacts({ gateHome: home.dir, userHome: homedir() });
  return locate({ value: path }, resolve(cwd), facts)?.some((place) => isSecret(place, facts)) ?? true;
}
