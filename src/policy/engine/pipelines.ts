import { basename, resolve } from "node:path";
import type { Facts } from "../facts/facts.ts";
import type { Clobbering } from "../paths/lost-work.ts";
import { traitsOf } from "../programs/index.ts";
import type { Invocation, Redirect, ShellStep, Word } from "../shell/steps.ts";
import { isLiteral, isUnknown } from "../shell/value.ts";
import { predictOutput } from "./outputs.ts";

const MAX_REDIRECTS = 8;

/** A file that a pipeline writes from the start, by `>` or by `tee`. */
interface Output {
  step: Redirect | Invocation;
  target: Word;
}

export function replacesTarget({ access, operator }: Redirect): boolean {
  return access === "write" && !operator.includes(">>") && !operator.startsWith("<");
}

/** What a redirect writes, where its own invocation only prints a literal, as `cat` does with a heredoc. */
export function textSentTo(redirect: Redirect, steps: ShellStep[], facts: Facts): string | undefined {
  const at = steps.indexOf(redirect);
  const printer = steps.slice(at, at + MAX_REDIRECTS).find((step) => step.kind === "invocation");
  const [inner, outer] = [redirect.span, printer?.span];
  const isOwn = inner && outer && outer.start <= inner.start && inner.start < outer.end;
  const output = printer && isOwn && /^>/.test(redirect.text) ? predictOutput(printer, facts) : undefined;
  return output && isLiteral(output) ? output.value : undefined;
}

/** The steps whose harm shows only beside the rest of their pipeline, as in `sort f > f`. */
export function findOverwrites(steps: ShellStep[], facts: Facts): Map<ShellStep, Clobbering> {
  const found = new Map<ShellStep, Clobbering>();
  if (!steps.some(mayWrite)) return found;
  // A redirect comes before the invocations that it belongs to.
  let pending: Redirect[] = [];
  let inputs = new Set<string>();
  let printsOldVersion = false;
  for (const step of steps) {
    if (step.kind === "redirect" && (step.access === "read" || replacesTarget(step))) pending.push(step);
    if (step.kind !== "invocation") continue;

    const { words, dirs, input, span } = step;
    const [program, ...args] = words;
    const name = basename(program.value);
    const own = pending.filter((redirect) => !span || !redirect.span || span.start <= redirect.span.start);
    // One that follows a group or a loop belongs to the next invocations as well.
    pending = own.filter((redirect) => span && redirect.span && span.end < redirect.span.start).slice(-MAX_REDIRECTS);
    if (input?.from !== "pipe") [inputs, printsOldVersion] = [new Set(), false];

    const named = name === "tee" || traitsOf(name).opensNoFiles ? [] : args;
    const redirected = own.filter(({ access }) => access === "read").map(({ target }) => target);
    for (const { value } of [...named, ...redirected]) inputs.add(value.replace(/^\.\//, ""));
    printsOldVersion ||= name === "git" && args.some(({ value }) => value === "show" || value === "cat-file");

    for (const { step: writer, target } of outputsOf(step, name, own)) {
      if (isAmong(target, inputs, dirs[0] ?? "/", facts)) found.set(writer, { kind: "emptied", target, dirs });
      else if (printsOldVersion) found.set(writer, { kind: "reverted", target, dirs });
    }
  }
  return found;
}

function mayWrite(step: ShellStep): boolean {
  if (step.kind === "redirect") return !step.target.value.startsWith("/dev/");
  return step.kind === "invocation" && step.words[0].value.endsWith("tee");
}

function outputsOf(step: Invocation, name: string, redirects: Redirect[]): Output[] {
  const [, ...args] = step.words;
  const tees = name === "tee" && !args.some(({ value }) => /^-(\w*a|-a)/.test(value)) ? args : [];
  return [
    ...redirects.filter(replacesTarget).map((redirect) => ({ step: redirect, target: redirect.target })),
    ...tees.map((target) => ({ step, target })),
  ];
}

function isAmong(target: Word, inputs: Set<string>, dir: string, facts: Facts): boolean {
  if (isUnknown(target) || /^(\/dev\/|-)/.test(target.value)) return false;
  const path = resolve(dir, target.value);
  const spellings = [target.value.replace(/^\.\//, ""), path, path.replace(`${dir}/`, "")];
  // In `git diff > diff` the word is no file.
  return spellings.some((each) => inputs.has(each)) && (/[./*]/.test(target.value) || facts.exists(path));
}
