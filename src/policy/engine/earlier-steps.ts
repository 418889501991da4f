import { dirname } from "node:path";
import type { Facts } from "../facts/facts.ts";
import type { Input, Word } from "../shell/steps.ts";
import { isLiteral, UNKNOWN } from "../shell/value.ts";
import type { Traits } from "./traits.ts";

type Step = { name: string; args: Word[]; input?: Input; cwd: string; script?: string; facts: Facts };

/** What the parts of a command that were examined so far will have done to the files. */
export class EarlierSteps {
  /** The assignments to variables such as `RAILS_ENV` that it exported. */
  exported = "";
  /** Each invocation, with the files that it or its redirects write. */
  readonly steps: (Omit<Step, "facts"> & { writes: string[] })[] = [];
  #newlyWritten: string[] = [];
  /** With the text that was written, where all of it is known. */
  #written = new Map<string, string | undefined>();
  #built = new Set<string>();
  #folders = new Set<string>();

  record({ name, args, input, cwd, script, facts }: Step, writes: readonly string[], traits: Traits): void {
    this.steps.push({ name, args, input, cwd, writes: [...this.#newlyWritten.splice(0), ...writes] });
    const environment = name === "export" ? args.findLast(({ value }) => /^\w+_ENV=/.test(value)) : undefined;
    if (environment) this.exported = `${environment.value} ${this.exported}`.slice(0, 1000);
    if (name === "mkdir") for (const path of writes) this.#folders.add(path);
    // What a project's script writes is its own affair.
    if (script !== undefined || traits.keepsContent) return;
    for (const path of writes) {
      if (traits.compiles && !facts.tempFolders.includes(path)) this.#built.add(path);
      else this.#note(path, name === "tee" && input && isLiteral(input) ? input.value : undefined);
    }
  }

  /** By a redirect, which comes before its invocation. */
  wrote(path: string, text?: string): void {
    this.#newlyWritten.push(path);
    this.#note(path, text);
  }

  #note(path: string, text: string | undefined): void {
    const before = this.textWrittenTo(path);
    this.#written.set(path, before === undefined || text === undefined ? undefined : `${before}${text}\n`);
  }

  /** Empty where nothing was written to it, and undefined where it is not known what was. */
  textWrittenTo(path: string): string | undefined {
    // A folder that was only made holds nothing.
    const above = [...this.#written.keys()].filter((each) => path.startsWith(`${each}/`) && !this.#folders.has(each));
    if (this.#written.has(UNKNOWN) || above.length > 0) return undefined;
    return this.#written.has(path) ? this.#written.get(path) : "";
  }

  wroteFile(path: string): boolean {
    return this.#written.has(path);
  }

  wasWritten(path: string): boolean {
    return holds(this.#written, path);
  }

  wasBuilt(path: string): boolean {
    return holds(this.#built, path);
  }

  madeFolder(path: string): boolean {
    return this.#folders.has(path);
  }
}

/** The set has the path, or a folder above it. */
function holds(paths: Set<string> | Map<string, unknown>, path: string): boolean {
  return paths.size > 0 && (paths.has(path) || (dirname(path) !== path && holds(paths, dirname(path))));
}
