import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import {
  changes,
  connects,
  destroys,
  type Program,
  program,
  publishes,
  reveals,
  runs,
  sends,
} from "../engine/program.ts";
import type { GrantLimits } from "../engine/traits.ts";
import { isLiteral, isUnknown } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { bare, reads } from "./entry-kinds.ts";
import { FIELDS, reviewPost } from "./github-reviews.ts";
import { judgeFilter } from "./text-languages.ts";

const FORGE_GRANTS: GrantLimits = {
  // The rest can merge, set a release going or change the account, or has a capability of its own.
  only: /^((pr|mr|issue) (edit|update|note|ready|reopen|checkout)|run (cancel|download)|label (create|edit))$/,
  // These name another repository.
  refuses: /^(-\w*R|--repo|https?:|[\w.-]+\/[\w.-]+#)/,
};

const PROSE = "-t --title -b --body";
const DETAILS = "-B --base -H --head -l --label -a --assignee -r --reviewer -m --milestone";
const PLAIN_POST_FLAGS = `${PROSE} ${DETAILS} -R --repo -F --body-file -d --draft -f --fill --fill-first --fill-verbose`;

export function github() {
  const views: Program = { judge: judgeView };
  const posts: Program = {
    rating: changes("posts to GitHub"),
    values: PROSE,
    reads: "-F --body-file",
  };
  return [
    program("gh", {
      helps: true,
      values: "-R --repo -q --jq --json -L --limit --search --template",
      unless: { "--web": changes("opens a browser"), "--hostname": connects() },
      judge: judgeView,
      commands: {
        "pr issue": {
          judge: judgeView,
          commands: {
            "view list ls status diff checks": views,
            "create comment": { ...posts, values: `${PROSE} ${DETAILS}`, judge: judgePost },
            review: posts,
            "edit ready close reopen": { ...posts, rating: changes("changes it on GitHub") },
            checkout: changes("switches branches"),
            merge: publishes("merges into a shared branch"),
            delete: destroys("deletes it from GitHub for good"),
          },
        },
        "run workflow": {
          judge: judgeView,
          commands: {
            "view list ls watch": views,
            "rerun cancel": changes("restarts or stops a run on GitHub"),
            download: changes("saves a run's artifacts here"),
            run: publishes("starts a workflow"),
          },
        },
        "repo release label cache ruleset project": {
          judge: judgeView,
          commands: {
            "view list ls item-list field-list check": views,
            "create upload edit": publishes(),
            delete: destroys("deletes it from GitHub for good"),
            "clone download": connects("downloads files from GitHub"),
          },
        },
        search: { judge: judgeView, commands: { "repos issues prs code commits": views } },
        "status version": views,
        help: reads(),
        auth: {
          commands: {
            status: { strict: true, switches: "-a --active", unless: { "-t --show-token": reveals() } },
            token: reveals(),
          },
        },
        gist: {
          judge: judgeView,
          commands: { "view list ls": views, "create new edit": sends("posts files to GitHub") },
        },
        "extension ext alias codespace org": { commands: { "list ls": views, "*": runs("can run other code") } },
        api: {
          strict: true,
          values: `-X --method -H --header -q --jq -t --template --cache --input ${FIELDS}`,
          switches: "--paginate --slurp -i --include --silent",
          unless: { "--input": sends() },
          judge: judgeApi,
        },
      },
      actsElsewhere: true,
      oftenWrapped: true,
      grants: { ...FORGE_GRANTS, messages: "-m --message --title --body" },
      allows: [
        "gh pr view 12 --json title -q .title",
        "gh run list -L 5",
        "gh api repos/a/b/pulls --paginate",
        "gh api -X GET search/issues -f q=a",
        "gh api graphql -f query='{ viewer { login } }'",
        "gh auth status",
        "gh gist view abc123",
      ],
      asks: [
        "gh pr merge 1",
        "gh pr view 1 -q env",
        "gh pr -R evil.example/a/b list",
        "gh pr view https://evil.example/a/b/pull/1",
        "gh api repos/a/b/issues -f title=a",
        "gh api -X GET a -F b=@.env",
        "gh api https://evil.example",
        "gh api graphql -f query='mutation { a }'",
        "gh auth status -t",
        "gh secret list",
      ],
    }),
    program("glab", {
      helps: true,
      commands: {
        "mr issue ci pipeline release repo label": {
          commands: {
            "view list ls diff status get trace": {
              ...reads(
                "-A -c --all --comments --closed --merged",
                "-F -P -p --output --per-page --assignee --author --label --search --branch",
              ),
              judge: (call, { operands }) => operands.map((word) => /[:/]/.test(word.value) && call.unclear(word)),
            },
            "create note update close reopen": changes("posts to GitLab"),
            merge: publishes("merges into a shared branch"),
          },
        },
        auth: { commands: { status: bare() } },
      },
      actsElsewhere: true,
      grants: FORGE_GRANTS,
      allows: ["glab mr list --assignee=@me", "glab ci trace 12"],
      asks: ["glab mr merge 1", "glab auth status -t", "glab mr view https://a.example/b"],
    }),
    program("bd", {
      helps: true,
      switches: "--json",
      unless: { "--db": changes("uses another database") },
      commands: {
        "show list ready blocked search stats status count info where prime version": {
          rating: "read",
          operands: "text",
        },
        "create update close reopen dep label comment comments": {
          rating: "work",
          does: "changes the project's issues",
          operands: "text",
          reads: "-f --file --body-file",
        },
        sync: publishes("commits and pushes the issue database"),
        delete: destroys("deletes issues for good"),
      },
      allows: ["bd show app-12"],
      relaxes: ["bd update app-12 --status done"],
      asks: ["bd sync"],
    }),
  ];
}

function judgeView(call: Call, options: Options): void {
  for (const filter of options.valuesOf("-q --jq")) judgeFilter(call, filter);
  for (const word of options.operands) if (isUnknown(word)) call.unclear(word);
  const elsewhere =
    options.valuesOf("-R --repo").some(({ value }) => !/^[\w.-]+\/[\w.-]+$/.test(value)) ||
    options.operands.some(({ value }) =>
      /^(\w+:\/\/|\w+@)(?!(api\.)?github\.com[/:])|^(?!github\.com\/)[\w-]+\.[\w.-]+\/[^/]+\/[^/]+$/.test(value),
    );
  if (elsewhere) call.has(connects("reaches a host other than GitHub"));
}

function judgePost(call: Call, options: Options): void {
  for (const word of options.valuesOf(DETAILS)) call.touch(word, "mention");
  const flags = [...call.outerFlags, ...options.flags];
  const repositories = flags.flatMap(({ name, value }) => (isListed(name, "-R --repo") && value) || []);
  const addresses = options.operands.filter(({ value }) => /[:#]/.test(value));
  const prose = options.sureValuesOf(PROSE);
  const isKnown = [...repositories, ...call.args].every((word) => isLiteral(word) || prose.includes(word));
  call.yields({
    kind: "github-post",
    repositories: [
      ...repositories.map(({ value }) => withHost(value)),
      ...addresses.map(({ value }) => value.replace(/\/(pull|issues)\/\d+$/, "")),
    ],
    plain: isKnown && options.unclear.length === 0 && flags.every(({ name }) => isListed(name, PLAIN_POST_FLAGS)),
  });
}

export function withHost(repository: string): string {
  return /^[^/:]+\/[^/]+$/.test(repository) ? `github.com/${repository}` : repository;
}

function judgeApi(call: Call, options: Options): void {
  judgeView(call, options);
  const methods = options.valuesOf("-X --method").map(({ value }) => value.toUpperCase());
  const fields = options.valuesOf(FIELDS);
  for (const field of fields) if (field.value.includes("=@")) call.touch(field, "mention");
  const isQuery = options.operands[0]?.value === "graphql" && fields.every(({ value }) => !/mutation|\0/.test(value));
  const onlyGets = methods.length > 0 ? methods.every((method) => method === "GET") : fields.length === 0 || isQuery;
  const overrides = options
    .valuesOf("-H --header")
    .some(({ value }) => !/^(accept|x-github-api-version):/i.test(value));
  const post = !overrides && methods.every((method) => method === "POST") && reviewPost(options);
  if (post) {
    call.has(changes("replies on GitHub, or resolves a review thread"));
    call.yields({ kind: "github-post", ...post, plain: true });
  } else if (methods.includes("DELETE")) call.has(destroys("deletes something on GitHub"));
  else if (!onlyGets || overrides || fields.some(({ value }) => /=@|\0/.test(value)))
    call.has(sends("sends data to GitHub"));
}
