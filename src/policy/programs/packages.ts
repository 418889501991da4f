import { apply } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import { changes, connects, installs, type Program, program } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { briefList, isListed } from "../wording.ts";
import { noteHost } from "./network.ts";

/** A subcommand that installs or removes the packages in its operands. */
export function installer(values = ""): Program {
  return {
    values,
    operands: "mention",
    judge(call, { operands }) {
      const named = briefList(operands) || "the project's dependencies";
      call.has(installs(`${/ (un\w+|remove|rm|purge)$/.test(call.name) ? "removes" : "installs or updates"} ${named}`));
      for (const word of operands) notePackage(call, word);
      if (operands.some(({ value }) => /^tapgate(@|$)/.test(value)))
        call.raise("self-protection", "replaces or removes tapgate");
    },
  };
}

/** A subcommand that looks a package up in the registry that the owner set up. */
export function registryQuery(switches = ""): Program {
  return {
    strict: true,
    switches: `--json ${switches}`,
    judge(call, { operands }) {
      // npm takes an address or `user/repo` for a package, and fetches it.
      for (const word of operands)
        if (!/^(@[\w.-]+\/)?\w[\w.-]*(@[\w.^~*<>=-]+)?$/.test(word.value)) call.has(connects(), word.value);
    },
  };
}

/** `express@5`, `requests>=2` and `@scope/name` give their names; a URL gives its host. */
export function notePackage(call: Call, word: Word): void {
  const name = /^@?\w[\w./-]*/.exec(word.value)?.[0];
  if (/:\/\/|^git@/.test(word.value)) noteHost(call, word);
  else if (name) call.note("package", { ...word, glob: false, value: name });
}

export function versionManager(): Program {
  return {
    strict: true,
    commands: {
      "ls list current which where version versions show": { strict: true },
      "toolchain target component plugin": {
        commands: { list: { strict: true, switches: "--installed" }, "*": installer() },
      },
      "install uninstall update add": installer(),
      "exec x": {
        inert: true,
        judge(call) {
          call.has(installs("may install a toolchain"));
          call.run(call.args.slice(call.args.findIndex(({ value }) => value === "--") + 1), "runner");
        },
      },
    },
  };
}

export const systemPackages = () => [
  program("brew", {
    inert: true,
    judge(call) {
      // These two are subcommands, though spelled as flags.
      const [first, ...rest] = call.args;
      if (first && isListed(first.value, "--prefix --cellar")) apply(registryQuery(), call.with({ args: rest }));
      else apply(systemManager(), call);
    },
    actsElsewhere: true,
    installsOutside: true,
    allows: ["brew list --versions", "brew --prefix openssl@3", "brew services list"],
    asks: ["brew install jq", "brew info ./a.rb"],
  }),
  program("apt apt-get apt-cache dnf yum apk zypper snap port", {
    ...systemManager(),
    installsOutside: true,
    allows: ["apt list --installed"],
    asks: ["apt -o a=b list"],
  }),
  program("dpkg", {
    strict: true,
    switches: "-l -L -s -S",
    judge: (call, { flags }) => flags.length > 0 || call.has(installs()),
    installsOutside: true,
    allows: ["dpkg -l"],
    asks: ["dpkg -i a.deb"],
  }),
  program("nvm fnm pyenv rbenv asdf rustup volta corepack", {
    ...versionManager(),
    launches: ["exec", "run"],
    only: { "asdf rustup volta": { grants: "exact" } },
    allows: ["pyenv versions"],
    asks: ["nvm install 22"],
    denies: ["fnm exec -- rm -rf a"],
  }),
];

function systemManager(): Program {
  return {
    strict: true,
    switches: "-y -q",
    commands: {
      "list ls info show search policy outdated deps leaves uses desc config doctor madison depends": registryQuery(
        "-1 --installed --versions --formula --cask --tree --upgradable",
      ),
      services: { commands: { "list info": registryQuery(), "*": changes("starts or stops a service") } },
      "install reinstall add upgrade update remove uninstall purge tap": installer(),
    },
  };
}
