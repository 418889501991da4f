import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import type { Facts } from "../facts/facts.ts";
import { locate } from "../paths/places.ts";
import { isLiteral } from "../shell/value.ts";
import type { ExaminedCall } from "./capability.ts";

export interface GitCommand extends Pick<ExaminedCall, "args"> {
  verb: string;
  part: Examined;
  /** The real folder that it works in. Absent where that is not known, or its options change git's settings. */
  dir?: string;
}

export function readGitCommand({ program, args, cwd, part }: ExaminedCall, facts: Facts): GitCommand | undefined {
  if (program !== "git") return undefined;
  const options = new Options(args, { inOrder: true, values: "-C -c", switches: "--no-pager -P" });
  const [verb, ...rest] = options.operands;
  const [folder = { value: "." }, second] = options.valuesOf("-C");
  const isPlain = options.flags.every(({ listed }) => listed) && !options.has("-c") && !second && isLiteral(folder);
  return (
    verb && { verb: verb.value, args: rest, part, dir: isPlain ? locate(folder, cwd, facts)?.[0]?.path : undefined }
  );
}

export function isInCheckout(path: string, facts: Facts): boolean {
  return facts.exists(`${facts.checkoutOf(path) ?? path}/.git`);
}

/** `github.com/owner/name`, from any spelling of a repository's address. A login in it is left out. */
export function repositoryAt(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, "")
    .replace(/^[^/]*@/, "")
    .replace(":", "/")
    .replace(/(\.git)?\/?$/, "");
}
