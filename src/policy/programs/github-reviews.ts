// The calls of `gh api` that only take part in a review.
import type { GitHubPost } from "../effects.ts";
import type { Options } from "../engine/options.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";

const TEXT_FIELD = "-f --raw-field";
export const FIELDS = `${TEXT_FIELD} -F --field`;

const REPOSITORY = /^\/?repos\/(\{owner\}\/\{repo\}|[\w-]+\/[\w.-]+)\/(.*)$/;
const COMMENTS = /^(pulls\/\d+\/comments(\/\d+\/replies)?|issues\/\d+\/comments)$/;

const STRING = /(?<!\\)"(?:[^"\\\n]|\\.)*"/g;
const HEAD = /^\s*mutation(?:\s+\w+)?\s*(?:\([\s\w$:!,]*\)\s*)?\{(.*)\}\s*$/s;
/** Fields to return, with no arguments and none nested in them. */
const SELECTION = /\{[\s\w,]*\}/g;
const STEP = /(?<!\w)(?:\w+\s*:\s*)?(\w+)\s*\(\s*input\s*:\s*\{([^{}]*)\}\s*\)/g;
const INPUT = /(?<!\w)(\w+)\s*:\s*(\$\w+|"\d+")/g;
/** Each mutation, with its input that names the thread. */
const THREAD_INPUTS = new Map([
  ["resolveReviewThread", "threadId"],
  ["unresolveReviewThread", "threadId"],
  ["addPullRequestReviewThreadReply", "pullRequestReviewThreadId"],
]);

/** Undefined unless all that the call sends is a reply, or the resolving of a thread. */
export function reviewPost(options: Options): Pick<GitHubPost, "repositories" | "threadsOf"> | undefined {
  const [path, other] = options.operands;
  const fields = fieldsOf(options);
  if (!path || other || !isLiteral(path) || !fields) return undefined;
  if (path.value === "graphql") {
    const threadsOf = threadsIn(fields)?.map(repositoryOfThread);
    return threadsOf?.every((each) => each !== undefined) ? { repositories: [], threadsOf } : undefined;
  }
  const [, repository = "", rest = ""] = REPOSITORY.exec(path.value) ?? [];
  const onlyText = fields.has("body") && [...fields.keys()].every((name) => isListed(name, "body in_reply_to"));
  if (!COMMENTS.test(rest) || !onlyText) return undefined;
  return { repositories: repository.startsWith("{") ? [] : [`github.com/${repository}`] };
}

function fieldsOf({ flags, unclear }: Options): Map<string, string> | undefined {
  const fields = new Map<string, string>();
  for (const { name: flag, value: word, listed } of flags) {
    if (!listed || isListed(flag, "--input --hostname") || word?.glob) return undefined;
    if (!word || !isListed(flag, FIELDS)) continue;
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(word.value) ?? [];
    // With `-F`, a value that starts with `@` names a file to send.
    const isText = isListed(flag, TEXT_FIELD) || !value.startsWith("@");
    const isKnown = isLiteral(word) || (name === "body" && isListed(flag, TEXT_FIELD));
    if (!name || fields.has(name) || !isText || !isKnown) return undefined;
    fields.set(name, value);
  }
  return unclear.length === 0 ? fields : undefined;
}

/** The threads that a mutation acts on, where it does nothing else. */
function threadsIn(fields: Map<string, string>): string[] | undefined {
  const query = fields.get("query") ?? "";
  // Strings are set aside, so that none can pass for syntax.
  const strings: string[] = [];
  const bare = query.replace(STRING, (text) => `"${strings.push(text.slice(1, -1)) - 1}"`);
  let body = query.includes('"""') ? "" : (HEAD.exec(bare)?.[1] ?? "");
  for (let depth = 0; depth < 4; depth++) body = body.replace(SELECTION, " ");

  const steps = [...body.matchAll(STEP)];
  if (steps.length === 0 || !holdsOnly(body, STEP)) return undefined;
  return steps.map(([, mutation = "", input = ""]) => {
    const [thread, ...others] = [...input.matchAll(INPUT)].filter(([, name]) => name !== "body");
    const [, name, value = ""] = thread ?? [];
    if (!name || name !== THREAD_INPUTS.get(mutation) || others.length > 0 || !holdsOnly(input, INPUT)) return "";
    return (value.startsWith("$") ? fields.get(value.slice(1)) : strings[Number(value.slice(1, -1))]) ?? "";
  });
}

function holdsOnly(text: string, pieces: RegExp): boolean {
  return /^[\s,]*$/.test(text.replace(pieces, ""));
}

/** A thread's id is the MessagePack list `[0, repository, thread]`, where `kwDO` starts one with a 32-bit repository. */
function repositoryOfThread(id: string): number | undefined {
  const packed = /^PRRT_(kwDO[\w-]{8,20})$/.exec(id)?.[1];
  return packed === undefined ? undefined : Buffer.from(packed, "base64url").readUInt32BE(3);
}
