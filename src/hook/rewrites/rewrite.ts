import type { Config } from "../../base/config/config.ts";
import type { Written, WrittenCommand } from "../../policy/shell/spans.ts";

/** What a rewrite may know of the place where a call runs. */
export interface RewriteContext extends Pick<Config, "commit" | "folders"> {
  cwd: string;
  project: string | undefined;
  tempFolder: string;
  branch(): string | undefined;
  exists(path: string): boolean;
}

/** Gives a command or a path in its new form, and what the agent should be told. */
export type Rewrite = (text: string, context: RewriteContext) => { text: string; notes: string[] };

/** Each edit's `text` takes the place of its span. They must not overlap. */
export function applyEdits(source: string, edits: Written[]): string {
  let result = "";
  let copiedTo = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += source.slice(copiedTo, start) + text;
    copiedTo = end;
  }
  return result + source.slice(copiedTo);
}

export function programOf({ words }: WrittenCommand): string {
  return words[0]?.value?.split("/").at(-1) ?? "";
}

export function changesFolder(commands: WrittenCommand[]): boolean {
  return commands.some((command) => ["cd", "pushd", "popd"].includes(programOf(command)));
}
