import type { Push } from "../../effects.ts";
import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { connects, type Program, pushes, runs } from "../../engine/program.ts";
import { judgeShownRemotes } from "../../secrets/git-output.ts";
import { judgePushedKeys } from "../../secrets/new-keys.ts";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import { brief } from "../../wording.ts";
import { noteHost } from "../network.ts";
import { gitDir, isPlainGit, yieldRefChange, yieldRewrite, yieldStep } from "./effects.ts";

const PLAIN_PUSH_FLAGS = "-u -q -v -n --set-upstream --quiet --verbose --dry-run --porcelain --progress --atomic";
/** They do more than a plain push, but to no other branch. */
const FURTHER_PUSH_FLAGS =
  "-f -d -o --force --force-with-lease --force-if-includes --delete --no-verify --tags --follow-tags --push-option";
const TRANSPORT = { "--upload-pack --receive-pack --exec": runs() };

/** The subcommands of git that talk to another repository. */
export const gitRemotes = (): Program["commands"] => ({
  fetch: {
    rating: "work",
    does: "downloads a remote's commits",
    operands: "text",
    strict: true,
    switches: "--all -p --prune -t --tags --no-tags -q --quiet -v --verbose --unshallow --dry-run",
    values: "--depth --deepen",
    unless: TRANSPORT,
    judge: judgeFetch,
  },
  pull: {
    rating: "work",
    does: "brings in a remote's commits",
    operands: "text",
    strict: true,
    switches:
      "--ff-only --ff --no-ff -r --rebase --no-rebase --no-edit --autostash --tags --no-tags -v -p --prune -q --quiet",
    unless: TRANSPORT,
    judge: judgeFetch,
  },
  "ls-remote": {
    strict: true,
    switches: "-h --heads --branches -t --tags --refs --symref --exit-code -q",
    unless: TRANSPORT,
    // Given no remote, it prints the address of the one that it picks.
    judge: (call, { operands: [remote] }) => (remote ? reach(call, remote) : judgeShownRemotes(call)),
  },
  push: { operands: "text", values: "-o --push-option --repo", unless: TRANSPORT, judge: judgePush },
  clone: {
    rating: connects("downloads a repository"),
    values: "-b --branch --depth -o --origin",
    unless: { ...TRANSPORT, "-u -c --config --template": runs() },
    judge(call, { operands: [source, ...rest] }) {
      if (source) noteHost(call, source);
      for (const folder of rest.slice(-1)) if (!folder.value.includes(":")) call.judgePath(folder, "write");
    },
  },
  remote: {
    rating: "read",
    switches: "-v --verbose",
    judge: (call, options) => options.mayHave("-v --verbose") && judgeShownRemotes(call),
    commands: {
      "get-url show": {
        judge(call, { operands }) {
          for (const remote of operands) reach(call, remote);
          judgeShownRemotes(call);
        },
      },
      "add set-url rename remove rm set-head prune update": {
        rating: { rule: "protected-path", does: "changes where git fetches from and pushes to" },
        judge(call, { operands: [name, url] }) {
          call.note("remote", name);
          if (url) noteHost(call, url);
        },
      },
    },
  },
});

/** A remote that the owner set up has a plain name. Anything else is an address of the agent's choosing. */
function reach(call: Call, remote: Word | undefined): void {
  if (!remote) return;
  if (/^\w[\w-]*$/.test(remote.value)) call.note("remote", remote);
  else {
    call.has(remote.value.includes("::") ? runs() : connects(`reaches ${brief(remote)}`));
    noteHost(call, remote);
  }
}

function judgeFetch(call: Call, options: Options): void {
  const [remote, ...refs] = options.operands;
  reach(call, remote);
  yieldStep(call, "download");
  if (call.name === "git pull") yieldStep(call, "merge");
  if (options.mayHave("-r --rebase")) yieldRewrite(call, undefined);
  if (refs.some(({ value }) => value.includes(":"))) yieldRefChange(call, "rewrite");
  for (const ref of refs) {
    // Pruning deletes each local branch under the wildcard that the remote lacks.
    const loses = ref.value.startsWith("+") || (ref.value.includes("*") && options.mayHave("-p --prune"));
    if (ref.value.includes(":"))
      call.raise(loses ? "destroy" : "changes-state", `moves a local branch (${brief(ref)})`);
    else call.note("branch", ref);
  }
}

/** How agents often spell `HEAD` in a push. */
function printsCurrentBranch({ text, value, standIn }: Word): boolean {
  // Any other value shows that something else stands in for git.
  const isPredicted = standIn === true || value === "";
  return isPredicted && /^("?)\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD)\)\1$/.test(text);
}

function withHeadSpelledOut(word: Word): Word {
  return printsCurrentBranch(word) ? { text: word.text, value: "HEAD" } : word;
}

function readPush(call: Call, options: Options): Push {
  const [remote, ...refspecs] = options.operands.map(withHeadSpelledOut);
  const deletes = options.mayHave("-d --delete");
  const isKnown =
    isPlainGit(call) &&
    call.args.map(withHeadSpelledOut).every(isLiteral) &&
    options.hasOnly(`${PLAIN_PUSH_FLAGS} ${FURTHER_PUSH_FLAGS}`);
  const tags = options.has("--tags --follow-tags") ? "tags" : undefined;
  return {
    kind: "push",
    dir: gitDir(call),
    remote: remote?.value,
    refs: refspecs.map(({ value }) => {
      const [source = "", destination] = value.replace(/^\+/, "").split(":");
      const forced = value.startsWith("+");
      return deletes ? { source: "", destination: destination ?? source, forced } : { source, destination, forced };
    }),
    extra: isKnown ? tags : "unknown",
    forced: options.mayHave("-f --force --force-with-lease --mirror"),
    dryRun: isKnown && options.has("-n --dry-run"),
    plain: isKnown && options.hasOnly(PLAIN_PUSH_FLAGS),
    printsBranch: options.operands.some(printsCurrentBranch),
  };
}

function judgePush(call: Call, options: Options): void {
  const [remote, ...given] = options.operands;
  const refs = given.map(withHeadSpelledOut);
  const push = readPush(call, options);
  call.yields(push);
  const branches = refs.map((ref) => ({ ...ref, value: ref.value.replace(/^\+?([^:]*:)?(refs\/heads\/)?/, "") }));
  const place = remote ? brief(remote) : "its remote";
  const current = `${push.extra ? "a" : "the current"} branch on ${place}`;
  const named = branches.map(({ value }) => (value === "HEAD" ? current : `${place}/${value}`));
  const target = named.length > 0 ? brief(named.join(", ")) : current;
  if (push.forced || push.refs.some(({ forced }) => forced)) {
    call.add({ rule: "force-push", reason: `A force-push overwrites ${target}.` });
  } else if (options.mayHave("-d --delete --prune") || refs.some(({ value }) => value.startsWith(":"))) {
    call.raise("destroy", `deletes ${target}`);
  } else
    call.has(
      pushes(push.extra === "tags" && refs.length === 0 ? `sends tags to ${place}` : `sends commits to ${target}`),
    );

  if (remote && /[:/]/.test(remote.value)) call.raise("send-data", `sends the repository to ${place}`);
  judgePushedKeys(call, push);
  reach(call, remote);
  for (const branch of branches) if (branch.value !== "HEAD") call.note("branch", branch);
}
