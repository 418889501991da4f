import { basename } from "node:path";
import { fixedWordsOf, matchesWhole } from "../../policy/engine/patterns.ts";
import { isListed } from "../../policy/wording.ts";

/** Given nothing but flags, these take their code from the words that follow, or from their input. */
const INTERPRETERS = [
  "sh bash zsh dash ksh ash fish csh tcsh nu pwsh powershell cmd wsl osascript eval exec source .",
  "python py pypy ipython node nodejs bun deno tsx ts-node ruby irb perl php lua Rscript julia elixir iex awk gawk",
  "R expect",
].join(" ");

/** These run whichever program follows them. The longer of two that start alike comes first. */
const LAUNCHERS = [
  "uv tool run, uv run, uvx, poetry run, pipenv run, pdm run, hatch run, conda run, pipx run, bundle exec",
  "npm exec, npx, pnpm exec, pnpm dlx, pnpx, yarn exec, yarn dlx, bun x, bunx, deno run, deno eval",
  "pixi run, rye run, mamba run, micromamba run, devbox run, doppler run, infisical run, nix shell",
  "asdf exec, nvm exec, fnm exec, volta run, pyenv exec, rbenv exec, rails runner, rails r, php artisan tinker",
  "mise exec, mise x, direnv exec, nix run, nix develop, nix-shell, xcrun",
  "env, xargs, sudo, time, timeout, nice, nohup, command, watch, stdbuf, caffeinate, cross-env, dotenv",
].flatMap((line) => line.split(", ").map((launcher) => launcher.split(" ")));

const RUNS_NO_CODE = "--version -V --help --check --test";
/** Flags of interpreters and launchers whose value is no code. */
const TAKE_A_VALUE =
  "-W -X -I -o -O -r --require --import --loader --env-file --with --extra --group --package --project --directory --python --name";

/** True for an `allow` pattern that leaves open which program or code runs, and so allows anything at all. */
export function allowsAnything(pattern: string): boolean {
  const words = fixedWordsOf(pattern);
  if (words.some((word) => isListed(word, RUNS_NO_CODE)) && words.length > 1) return false;
  // `uv *` holds `uv run *`.
  const holdsLauncher = LAUNCHERS.some((launcher) => matchesWhole(pattern, [...launcher, "any", "program"]));
  return holdsLauncher || leavesCodeOpen(words);
}

function leavesCodeOpen(words: string[]): boolean {
  const isModifier = (word: string) => /^(-|\/[ck]$|\w+=|\d+[smh]?$|\*?$)/.test(word);
  // `-n` names an environment in `conda run -n ml`, but `bash -n a.sh` only checks a script.
  const isValue = (at: number) =>
    isListed(words[at - 1] ?? "", TAKE_A_VALUE) || (words[at - 1] === "-n" && words.includes("run"));
  const [program, ...args] = words.filter((word, at) => !isModifier(word) && !isValue(at));
  if (program === undefined) return true;
  // `scripts/*` stands for a project's own programs, `bin/*` for an installation's, and `/tmp/*` for the agent's.
  if (program.endsWith("/*")) return /(^|bin|\/tmp)\/\*$/.test(program);

  const plain = [basename(program, ".exe").replace(/(?<=[a-z])[\d.]+(?=\*?$)/, ""), ...args];
  const couldBe = (name: string, word = "") =>
    word.endsWith("*") ? name.startsWith(word.slice(0, -1)) : name === word;
  const launcher = LAUNCHERS.find((each) => each.every((name, at) => couldBe(name, plain[at])));
  if (launcher) return leavesCodeOpen(plain.slice(launcher.length));
  const namesNoCode = args.length === 0 || args[0]?.endsWith("/tmp/*") === true;
  return namesNoCode && INTERPRETERS.split(" ").some((name) => couldBe(name, plain[0]));
}
