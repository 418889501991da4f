import { apply } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import { changes, installs, type Program, type Rating, runs } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { runScriptFile } from "./interpreters.ts";

/** Flags that mean the same to most test runners and linters. */
export const checkFlags = (): Record<string, Rating> => ({
  "--fix --write -u --update --updateSnapshot --update-snapshots": "work",
  "--exec --eval --require --import --loader --preload --node-options --onSuccess --script-shell":
    runs("can run other code"),
  "--api --api.host --api.port --host --ui --inspect --inspect-brk": changes("opens a port that can run code"),
});

/** Arguments for a check that is known only by its name. */
export function passToCheck(call: Call, args: Word[]): void {
  const entry: Program = {
    rating: "check",
    values: "-t -g -k --grep --testNamePattern",
    writes: "--outDir --outputFile --output-file -o",
    unless: checkFlags(),
    when: [{ in: "args", is: /(^|=)(\s*\{|data:)/, rating: runs("is given inline code or settings") }],
  };
  apply(entry, call.with({ args }));
}

/** Starts a tool or script in the project's environment, as `uv run` and `bundle exec` do. */
export function runner(entry: Program): Program {
  return {
    rating: "check",
    operands: "text",
    inOrder: true,
    strict: true,
    judge(call, { operands }) {
      const [first, ...args] = operands;
      if (first?.value.includes("://")) call.has(installs("downloads and runs code"));
      else if (first?.value.endsWith(".py")) runScriptFile(call, first, args);
      // Given one word, some runners hand it to a shell.
      else if (first && args.length === 0 && /\s/.test(first.value)) call.runScript(first);
      else call.run(operands, "runner");
    },
    ...entry,
  };
}
