import { type Config, defaultConfig, loadConfig } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import { readProjectRules } from "../base/config/project-rules.ts";
import { attempt, problemOf } from "../base/errors.ts";
import type { MachineReport } from "../wire/courier/orders.ts";
import type { Channels } from "./approvals/channels.ts";
import { textView } from "./view/blocks.ts";
import { proseLine } from "./view/wording.ts";

/** A broken config or plugin blocks every command without asking, so the owner is told: once, and again when it is mended. */
export class ConfigWatch {
  /** The latest that loaded, or the defaults. */
  config: Config = defaultConfig();
  /** False while `config` is not what the owner wrote. */
  isLoaded = false;
  /** What is wrong, by the place where commands are blocked. */
  readonly #problems = new Map<string, string>();
  /** Why each machine's plugins did not start, the last time that a hook tried them. */
  readonly pluginFaults = new Map<string, string | undefined>();

  constructor(
    private readonly home: Home,
    private readonly channels: Channels,
  ) {
    this.#load();
  }

  /** Reads this machine's config again, and the rules of the projects in which agents work. */
  check(projects: string[]): void {
    this.#load();
    for (const project of new Set([...projects, ...this.#brokenProjects()])) {
      const problem = problemOf(() => readProjectRules(project));
      this.#set(`in ${project}`, problem);
    }
  }

  takeReport(machine: string, { configFault, hasPlugins }: MachineReport): void {
    this.#set(`on ${machine}`, hasPlugins ? this.pluginFaults.get(machine) : configFault);
  }

  #set(place: string, problem: string | undefined): void {
    const wasBroken = this.#problems.has(place);
    if (problem === undefined) this.#problems.delete(place);
    else this.#problems.set(place, `Every shell command ${place} is blocked. ${problem}`);
    if (wasBroken === this.#problems.has(place)) return;
    const mended = `✅ The config is mended. Commands ${place} are judged as usual again.`;
    const text = wasBroken ? mended : `⚠️ ${this.#problems.get(place)}`;
    void this.channels.notify({ ...textView(proseLine(text, 1000)), silent: wasBroken });
  }

  problems(): string[] {
    return [...this.#problems.values()];
  }

  #brokenProjects(): string[] {
    return [...this.#problems.keys()].flatMap((place) => /^in (.*)/s.exec(place)?.[1] ?? []);
  }

  #load(): void {
    const config = attempt(() => loadConfig(this.home));
    this.config = config ?? this.config;
    this.isLoaded = config !== undefined;
  }
}
