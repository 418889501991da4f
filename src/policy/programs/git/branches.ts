import { changes, deletes, destroys, type Program } from "../../engine/program.ts";
import { ANYTHING } from "../../shell/value.ts";
import { yieldRemoval } from "../transfer.ts";
import { refsNamed, yieldRefChange } from "./effects.ts";

const LIST_FILTERS = "--contains --no-contains --merged --no-merged --points-at";

/** The subcommands that keep branches, tags and worktrees. */
export const gitBranches = (): Program["commands"] => ({
  branch: listsOrCreates({
    switches: `-a -r -v -l -i -q -t --all --remotes --verbose --list --show-current --no-color --no-column --track --no-track ${LIST_FILTERS}`,
    unless: {
      "-d --delete": deletes("deletes a merged branch"),
      "-D -M -C -f --force": destroys("can discard a branch's commits"),
      "-m -c --move --copy": "work",
      "-u --set-upstream-to --unset-upstream": changes("changes a branch"),
    },
  }),
  tag: listsOrCreates({
    switches: `-l -a --list ${LIST_FILTERS}`,
    values: "-m --message",
    optional: "-n",
    unless: { "-d --delete -f --force": deletes("deletes or moves a tag") },
  }),
  worktree: {
    commands: {
      list: "read",
      add: {
        rating: "work",
        strict: true,
        values: "-b",
        switches: "-d --detach -q --track --no-track",
        operands: ["write", "text"],
      },
      "remove prune": {
        rating: deletes("removes a worktree"),
        unless: { "-f --force": destroys("discards its changes") },
        judge(call, options) {
          // A worktree also goes by the last part of its path.
          const named = options.operands.map((word) => (call.facts.exists(call.pathOf(word)) ? word : ANYTHING));
          if (named.length > 0) yieldRemoval(call, options, named, true);
        },
      },
    },
  },
});

/** `git branch` and `git tag` list without a name or with a filter, and otherwise create that name. */
function listsOrCreates(entry: Program): Program {
  return {
    ...entry,
    strict: true,
    values: `--sort --format ${entry.values ?? ""}`,
    optional: `--color --column --abbrev ${entry.optional ?? ""}`,
    judge(call, options) {
      const [name] = options.operands;
      const lists = !name || options.has(`-l --list ${LIST_FILTERS}`);
      const [kind, folder] = call.name === "git tag" ? (["tag", "tags"] as const) : (["branch", "heads"] as const);
      // A rename or copy replaces only the last name, and `-f` only the first.
      const replaced = options.has("-M -C -m -c --move --copy")
        ? options.operands.slice(-1)
        : options.operands.slice(0, 1);
      const losing = options.mayHave("-d -D --delete") ? options.operands : replaced;
      if (options.mayHave("-d -D -M -C -f --delete --force"))
        yieldRefChange(call, kind, refsNamed(`refs/${options.has("-r --remotes") ? "remotes" : folder}/`, losing));
      else if (!lists) yieldRefChange(call, kind, []);
      if (lists) return;
      call.has(call.name === "git tag" ? changes("makes a tag, which can start a release") : "work");
      if (call.name === "git branch") call.note("branch", name);
    },
  };
}
