import { Options } from "../engine/options.ts";
import { isLiteral } from "../shell/value.ts";
import { type Matcher, valuesOf } from "./capability.ts";
import { repositoryAt } from "./git-command.ts";

const PROSE = "-t --title -b --body";
const VALUES = `${PROSE} -R --repo -F --body-file -B --base -H --head -l --label -a --assignee -r --reviewer -m --milestone`;
const SWITCHES = "-d --draft -f --fill --fill-first --fill-verbose";

export const postingToGitHub: Matcher = ({ program, args, cwd }, { facts }) => {
  if (program !== "gh") return undefined;
  const options = new Options(args, { values: VALUES, switches: SWITCHES });
  const [noun, verb, ...targets] = valuesOf(options.operands);
  if (!/^(pr|issue) (create|comment)$/.test(`${noun} ${verb}`)) return undefined;
  const prose = options.sureValuesOf(PROSE);
  const isUnderstood = options.unclear.length === 0 && options.flags.every(({ listed }) => listed);
  if (!isUnderstood || !args.every((word) => isLiteral(word) || prose.includes(word))) return undefined;

  const settings = facts.git.settings(cwd);
  if (!settings) return undefined;
  const own = repositoryAt(settings.get("remote.origin.url") ?? "").toLowerCase();
  const usual = repositoryAt(defaultRepository(settings)).toLowerCase();
  const named = [
    ...valuesOf(options.valuesOf("-R --repo")).map(withHost),
    ...targets.filter((target) => /[:#]/.test(target)).map((url) => url.replace(/\/(pull|issues)\/\d+$/, "")),
  ].map((address) => repositoryAt(address).toLowerCase());
  const [reached = usual] = named;
  if (![own, usual].includes(reached) || named.some((each) => each === "" || each !== reached)) return undefined;
  const label = `opening and commenting on ${reached === own ? "this repository" : reached}'s PRs and issues`;
  return { capabilities: [{ id: `github ${reached}`, label }], lifts: ["changes-state", "unknown-word"] };
};

/** Where gh posts unless told: what `gh repo set-default` chose, or else a fork's upstream before its origin. */
function defaultRepository(settings: Map<string, string>): string {
  const urlOf = (remote: string) => settings.get(`remote.${remote}.url`);
  const all = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remotes = ["upstream", "github", "origin", ...all].filter(urlOf);
  for (const remote of remotes) {
    const chosen = settings.get(`remote.${remote}.gh-resolved`);
    if (chosen) return chosen === "base" ? (urlOf(remote) ?? "") : withHost(chosen);
  }
  return urlOf(remotes[0] ?? "origin") ?? "";
}

function withHost(repository: string): string {
  return /^[^/:]+\/[^/]+$/.test(repository) ? `github.com/${repository}` : repository;
}
