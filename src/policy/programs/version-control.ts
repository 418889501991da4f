import { changes, connects, destroys, type Program, program, pushes, runs } from "../engine/program.ts";
import { judgePushedKeys, judgeStagedKeys } from "../secrets/new-keys.ts";
import { bare, reads, works } from "./entry-kinds.ts";

/** Jujutsu, Mercurial and Subversion. */
export const versionControl = () => [
  program("jj", {
    ...jujutsu(),
    actsElsewhere: true,
    allows: [
      "jj st",
      "jj log -r 'trunk()..@' --no-graph",
      "jj --no-pager diff --git src",
      "jj op log -n 5",
      "jj diff -w --color-words",
      "jj show --no-patch",
      "jj log --count",
      "jj bookmark list -t",
    ],
    relaxes: ["jj describe -m Fix", "jj new", "jj git fetch"],
    asks: [
      "jj git push",
      "jj abandon",
      "jj restore a",
      "jj diff --tool x",
      "jj log --config ui.pager=x",
      "jj bookmark list -t --config=ui.pager=x",
      "jj op --config=ui.pager=x log",
      "jj file show .env",
      "jj file show 'root:.env'",
    ],
  }),
  program("hg chg", {
    ...mercurial(),
    actsElsewhere: true,
    allows: [
      "hg status -mard",
      "hg log -l 5 -G",
      "hg diff -r tip src",
      "hg bookmarks",
      "hg diff -w -U 5 --from 1 --to 2",
      "hg log -M -u ann",
      "hg blame -ul a.c",
      "hg id -b",
    ],
    relaxes: ["hg commit -m Fix"],
    asks: [
      "hg push",
      "hg revert --all",
      "hg log -r --config=alias.log=!id",
      "hg cat glob:.env",
      "hg branch a",
      "hg diff -b .env",
      "hg annotate -c .env",
      "hg bookmarks -i",
    ],
  }),
  program("svn", {
    helps: true,
    commands: {
      "status st info log diff di blame annotate list ls": showsPaths(
        "-q -v -u --quiet --verbose --summarize --xml",
        "-r -c -l --revision --change --limit",
      ),
      "commit ci": pushes("sends changes to the server"),
      revert: destroys("discards changes"),
      "update up checkout co": connects("merges the server's changes"),
    },
    allows: ["svn status -q", "svn log -l 3"],
    asks: ["svn commit -m a", "svn diff --diff-cmd x", "svn --diff-cmd=x diff", "svn ls svn+ssh://a.example/b"],
  }),
];

/** Each has a language for naming files, in which a secret's name could hide. */
function showsPaths(switches: string, values: string): Program {
  return { ...reads(switches, values), operands: "read", refuses: { operands: /[:|&~()"'*?[{]/ } };
}

function jujutsu(): Program {
  const everywhere = "--no-pager --quiet --ignore-working-copy";
  const switches = `${everywhere} -p -s -G -w -b --patch --no-patch --summary --stat --types --git --color-words --name-only --ignore-all-space --ignore-space-change --no-graph --reversed --count`;
  const values = "-r -n -f -t -T --revision --revisions --limit --from --to --template --context --color";
  const lists = reads(switches, values);
  const files = showsPaths(switches, values);
  const names = reads(
    `${everywhere} -a -t -c --all --all-remotes --tracked --conflicted`,
    "-r -T --revision --revisions --template --remote --sort --color",
  );
  const records = (does: string): Program => ({
    ...works(does, everywhere, "-m --message -r"),
    operands: "read",
    // jj takes in every file that is not ignored. git can tell which, where the two share a checkout.
    judge: (call) => judgeStagedKeys(call, [], "unignored"),
  });
  return {
    helps: true,
    strict: true,
    rating: "read",
    switches: everywhere,
    values: "--color",
    commands: {
      "status st log diff interdiff": files,
      "show evolog obslog root version": lists,
      file: { commands: { list: lists, "show annotate": { ...files, operands: "read-tree" } } },
      "bookmark b": {
        commands: { "list l": names, "create c": records("makes a bookmark"), "set move": changes("moves a bookmark") },
      },
      "op operation": {
        commands: { "log show diff": lists, "restore revert undo": destroys("rewinds the repository") },
      },
      "workspace tag": { commands: { "list root": names } },
      git: {
        commands: {
          remote: { commands: { list: bare() } },
          fetch: works("fetches from a remote", "--all-remotes", "--remote -b --branch"),
          push: {
            rating: pushes(),
            judge(call) {
              judgeStagedKeys(call, [], "unignored");
              judgePushedKeys(call, { refs: [], extra: "unknown" });
            },
          },
        },
      },
      new: records("starts a change"),
      "describe desc commit ci": records("records a change's message"),
      "squash split rebase edit absorb undo": changes("rewrites or switches changes"),
      "abandon restore": destroys("discards changes"),
    },
  };
}

function mercurial(): Program {
  // Mercurial finds these flags even where another flag's value should be.
  const unless = { "--config --config-file --debugger --cwd -R --repository": runs("can run another program") };
  // The same letter takes a value in one command and none in the next.
  const shows = (switches: string, values: string): Program => ({ ...showsPaths(`-v -q ${switches}`, values), unless });
  return {
    helps: true,
    strict: true,
    commands: {
      "status st": shows("-m -a -r -d -u -i -c -A -n -C --modified --added --removed --unknown", "--rev --change"),
      "log history parents tip": shows(
        "-p -g -G -f -M --stat --git --patch --graph --follow --no-merges",
        "-r -l -k -b -u -d --rev --limit --keyword --branch --user --date",
      ),
      diff: shows("-p -g -w -b --stat --git", "-r -c -U --rev --change --from --to --unified"),
      "annotate blame": shows("-u -d -n -c -l -f -w -b --follow", "-r --rev"),
      "files manifest heads": shows("-c -t", "-r --rev"),
      cat: { ...shows("", "-r --rev"), operands: "read-tree" },
      "id identify": bare("-q -v -i -n -b -t -B"),
      "summary sum branch branches bookmarks tags root version": bare("-q -v"),
      "commit ci": { ...works("records changes", "", "-m --message"), unless },
      add: {
        ...works("tracks files"),
        operands: "read-tree",
        unless,
        // Given none, it tracks every file that is not ignored.
        judge: (call, { operands }) => operands.length === 0 && call.touch({ value: "." }, "read-tree"),
      },
      push: pushes(),
      "revert strip purge rollback": destroys("discards changes"),
      "pull update up merge": {
        rating: changes("changes the checkout"),
        unless: { "-C --clean --abort": destroys("discards changes") },
      },
    },
  };
}
