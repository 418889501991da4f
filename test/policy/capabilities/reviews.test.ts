import { expect, test } from "vitest";
import { repository } from "../../support/repository.ts";
import { judge } from "../judge.ts";

const threadIn = (repo: number) =>
  `PRRT_${Buffer.from([0x93, 0, 0xce, 0, 1, 0, repo, 0xce, 9, 9, 9, 9]).toString("base64url")}`;
const [OURS, THEIRS] = [threadIn(1), threadIn(2)];
const graphql = (query: string, more = "") => `gh api graphql -f query='${query}' ${more}`;
const resolve = (id = OURS) => `resolveReviewThread(input: {threadId: "${id}"}) { thread { id isResolved } }`;

function coverage() {
  const { git, cwd, userHome } = repository();
  git("remote", "add", "origin", "git@github.com:acme/shop.git");
  return (command: string) => {
    const asks = judge(command, { cwd, userHome }).findings.filter(({ decision }) => decision === "ask");
    return asks.map(({ coveredBy }) => coveredBy?.[0]?.map(({ id }) => id).join(" + ") ?? "nothing").join();
  };
}

test("the grant for pull requests covers replies in this repository, and no other call", () => {
  const coveredBy = coverage();
  const REPLIES = "repos/acme/shop/pulls/7/comments/12/replies";
  for (const command of [
    `gh api ${REPLIES} -f body='Done, see @ann'`,
    "gh api -X POST '/repos/{owner}/{repo}/pulls/7/comments' -f body=Done -F in_reply_to=12 --jq .id",
    "gh api repos/{owner}/{repo}/issues/7/comments -f body=Done",
  ])
    expect(coveredBy(command), command).toBe(coveredBy("gh pr comment 7 --body Done"));
  for (const command of [
    "gh api repos/other/shop/pulls/7/comments/12/replies -f body=a",
    "gh api repos/acme/shop/pulls/7/comments/../merge -f body=a",
    "gh api repos/acme/shop/pulls/7/reviews -f body=a -f event=APPROVE",
    "gh api repos/acme/shop/pulls/7/comments -f body=a -f path=b",
    ...["-F body=@notes.txt", "--input a.json", "-f body=a -X PATCH", "-f body=a --hostname a.example"].map(
      (flags) => `gh api ${REPLIES} ${flags}`,
    ),
    `gh api ${REPLIES} -f body=a -H 'X-HTTP-Method-Override: DELETE'`,
    `gh api ${REPLIES} -f body=$WORDS`,
  ])
    expect(coveredBy(command), command).toBe("nothing");
});

test("a grant for review threads holds for one repository, and for nothing that a query could add", () => {
  const coveredBy = coverage();
  const reply = "addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body}) {comment{url}}";
  for (const command of [
    graphql(`mutation { ${resolve()} }`),
    graphql(`mutation Both {\n a: ${resolve()}\n b: un${resolve()} }`),
    graphql(`mutation($id: ID!, $body: String!) { ${reply} }`, `-F id=${OURS} -f body='} deleteRef {'`),
  ])
    expect(coveredBy(command), command).toBe("github-threads 65537");
  expect(coveredBy(graphql(`mutation { a: ${resolve()} b: ${resolve(THEIRS)} }`))).toBe(
    "github-threads 65537 + github-threads 65538",
  );
  const merge = 'mergePullRequest(input: {pullRequestId: "a"}) { clientMutationId }';
  for (const command of [
    graphql(`mutation { ${resolve()} ${merge} }`),
    graphql(`mutation { ${resolve()} } mutation B { ${merge} }`, "-f operationName=B"),
    graphql(`mutation { resolveReviewThread: deleteRef(input: {threadId: "${OURS}"}) { a } }`),
    graphql(`mutation { ${resolve()} ...More } fragment More on Mutation { ${merge} }`),
    graphql(`mutation { ${resolve()} # "\n ${merge} # "\n }`),
    graphql(`mutation { ${resolve("PRRT_other")} }`),
    graphql(`mutation { ${resolve()} }`, `-f query='mutation { ${merge} }'`),
    graphql(`mutation($id: ID!, $body: String!) { ${reply} }`, `-f id=${OURS} -F body=@notes.txt`),
    graphql(`mutation($id: ID!, $body: String!) { ${reply} }`, '-f id="$ID" -f body=a'),
  ])
    expect(coveredBy(command), command).toBe("nothing");
});
