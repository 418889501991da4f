import type { AndOr, Case, CompoundList, For, If, ParsedScript, Pipeline, Select, Statement } from "unbash";
import { assign } from "./builtins.ts";
import { walkArithmetic, walkTest } from "./conditions.ts";
import { accountsForAll } from "./coverage.ts";
import { expandText, expandWord } from "./expand.ts";
import { LimitError, TOO_DEEP } from "./limits.ts";
import { walkRedirects } from "./redirects.ts";
import { markUnreadable, type Scope, sourceOf, type Walked } from "./scope.ts";
import { walkSimpleCommand } from "./simple-command.ts";
import { afterEither, type ExitStates, merge, regardless, type State, withVariable } from "./state.ts";
import type { Input, Invocation } from "./steps.ts";
import { ANYTHING, LAST_JOB, type Value } from "./value.ts";

/** A loop is walked once for each of its words, until loops inside loops come to this many passes. */
const MAX_PASSES = 64;
/** The cost of judging a step is charged while walking, so that a command with too many parts is refused early. */
const COMMAND_WORK = 25;

export function walkScript(script: ParsedScript, state: State, outer: Scope): Walked {
  const scope = script.source === undefined ? outer : { ...outer, source: script.source, original: false };
  const [error] = script.errors ?? [];
  if (error && /nesting|depth/i.test(error.message)) throw new LimitError(TOO_DEEP);
  const walked = walkList(script, state, scope);
  if (error) markUnreadable(script, scope, `is not valid shell (${error.message})`);
  else if (!accountsForAll(script, scope.source)) markUnreadable(script, scope, "is not valid shell");
  // Bash joins continued lines before it looks for `$[` or `<(`, and the parser does not always.
  if (script.pos === 0 && /[$<>]\\\n|\$[({]\\\n|(?<!\\)\\$/.test(scope.source))
    markUnreadable(script, scope, "has a backslash that can be read in two ways");
  return walked;
}

function walkList({ commands }: Pick<CompoundList, "commands">, state: State, scope: Scope): Walked {
  return scope.budget.nested(() => {
    let walked: Walked = regardless(state);
    for (const { command, background } of commands) {
      const before = afterEither(walked);
      const after = walk(command, before, scope);
      walked = background ? regardless(withVariable(before, "!", LAST_JOB)) : after;
    }
    return commands.length === 1 ? walked : { ok: walked.ok, failed: walked.failed };
  });
}

function walk(node: Statement["command"] | CompoundList, state: State, scope: Scope): Walked {
  scope.budget.spend(8);
  scope.budget.meter.charge(COMMAND_WORK);
  switch (node.type) {
    case "Command":
      return walkSimpleCommand(node, state, scope);
    case "CompoundList":
      return walkList(node, state, scope);
    case "BraceGroup":
      return walkList(node.body, state, scope);
    case "Subshell":
      walkList(node.body, state, scope);
      return regardless(state);
    case "Redirected": {
      const { ok, failed } = walk(node.command, state, {
        ...scope,
        input: walkRedirects(node.redirects, state, scope),
      });
      return { ok, failed: merge(failed, state) };
    }
    case "AndOr":
      return walkAndOr(node, state, scope);
    case "Pipeline":
      return walkPipeline(node, state, scope);
    case "If":
      return walkIf(node, state, scope);
    case "Case":
      return walkCase(node, state, scope);
    case "For":
    case "Select":
      return walkFor(node, state, scope);
    case "While":
      return repeat(state, scope, (before, inside) => {
        const tested = afterEither(walkList(node.clause, before, inside));
        return merge(tested, afterEither(walkList(node.body, tested, inside)));
      });
    case "ArithmeticFor": {
      const head = scope.source.slice(node.pos, node.body.pos);
      const expression = head.slice(head.indexOf("((") + 2, head.lastIndexOf("))"));
      return repeat(state, scope, (before, inside) => {
        const counted = walkArithmetic(expression, node, [node.initialize, node.test, node.update], before, inside);
        const after = afterEither(walkList(node.body, counted, inside));
        // The body may have put text into the counter, which the head then evaluates.
        const [, ...repeated] = expression.split(";");
        return walkArithmetic(repeated.join(";"), node, [], merge(counted, after), inside);
      });
    }
    case "ArithmeticCommand":
      return regardless(walkArithmetic(node.body, node, [node], state, scope));
    case "TestCommand":
      walkTest(node, state, scope);
      return regardless(state);
    case "Function":
    case "Coproc":
      markUnreadable(node, scope, node.type === "Function" ? "changes what a name runs" : "starts a coprocess");
      scope.budget.nested(() => walk(node.body, state, scope));
      return regardless(state);
  }
}

function walkAndOr({ commands, operators }: AndOr, state: State, scope: Scope): Walked {
  let outcome = regardless(state);
  let last: Invocation | undefined;
  let { onlyAfter } = scope;
  commands.forEach((command, at) => {
    const { ok, failed } = outcome;
    const onFailure = operators[at - 1] === "||";
    if (onFailure) onlyAfter = scope.onlyAfter;
    const next = walk(command, onFailure ? failed : ok, { ...scope, onlyAfter });
    if (!onFailure && command.type === "Command") onlyAfter = next.invocation ?? onlyAfter;
    last = next.printer;
    if (at === 0) outcome = { ok: next.ok, failed: next.failed };
    else if (onFailure) outcome = { ok: merge(ok, next.ok), failed: next.failed };
    else outcome = { ok: next.ok, failed: merge(failed, next.failed) };
  });
  const [first] = commands;
  const startsWithCd = first?.type === "Command" && first.name?.text === "cd" && operators.join() === "&&";
  return startsWithCd && last?.words[0].value === "pwd"
    ? { ...outcome, printer: { ...last, followsCd: true } }
    : outcome;
}

function walkPipeline({ commands, operators, prefixes }: Pipeline, state: State, scope: Scope): Walked {
  let last: Walked = regardless(state);
  commands.forEach((command, at) => {
    const piped = (): Input => {
      const printer = operators[at - 1] === "|" ? last.printer : undefined;
      return { ...((printer && scope.predictOutput(printer)) ?? ANYTHING), from: "pipe" };
    };
    last = walk(command, state, at === 0 ? scope : { ...scope, input: piped() });
  });
  if (commands.length === 1 && prefixes.every(({ type }) => type === "Time")) return last;
  // zsh runs the last command of a pipeline in the shell itself; bash does not.
  return { ...regardless(merge(state, afterEither(last))), printer: last.printer };
}

function walkIf(node: If, state: State, scope: Scope): ExitStates {
  const ends: State[] = [];
  let untaken = state;
  for (const branch of [node, ...node.elif]) {
    const { ok, failed } = walkList(branch.clause, untaken, scope);
    ends.push(afterEither(walkList(branch.then, ok, scope)));
    untaken = failed;
  }
  return regardless(ends.reduce(merge, node.else ? afterEither(walkList(node.else, untaken, scope)) : untaken));
}

function walkCase(node: Case, state: State, scope: Scope): ExitStates {
  expandText(node.word, state, scope);
  // An item can fall through into the next.
  let current = state;
  for (const item of node.items) {
    for (const pattern of item.pattern) expandText(pattern, current, scope);
    current = merge(current, afterEither(walkList(item.body, current, scope)));
  }
  return regardless(current);
}

function walkFor(node: For | Select, state: State, scope: Scope): ExitStates {
  const words = node.wordlist?.flatMap((word) => expandWord(word, state, scope)) ?? [];
  if (node.wordlist && words.length === 0 && scope.reading.takes("empty")) return regardless(state);
  const eachWord = node.type === "For" && words.length > 0 && words.length * scope.passes <= MAX_PASSES;
  const values: Value[] = eachWord ? words : [ANYTHING];
  const source = sourceOf(node.name, scope);
  return repeat(state, { ...scope, passes: scope.passes * values.length }, (before, inside) => {
    const ends = values.map(({ value, glob, hidden, splits }) => {
      const item = splits ? ANYTHING : { value, glob, hidden, standIn: glob };
      return afterEither(walkList(node.body, assign(node.name.value, item, source, false, before, inside), inside));
    });
    return ends.reduce(merge);
  });
}

/** Walks a loop until another pass would teach nothing new, so that each pass is judged with what earlier ones did. */
function repeat(state: State, scope: Scope, pass: (before: State, scope: Scope) => State): ExitStates {
  const jumps: State[] = [];
  for (let before: State = { ...state, unreachable: false }; ; ) {
    const end = pass(before, { ...scope, jumps });
    const after = [end, ...jumps].reduce(merge, before);
    if (after === before) {
      // `break 2` leaves the loop around this one as well.
      if (jumps.length > 0) scope.jumps?.push(after);
      return regardless(after);
    }
    before = after;
  }
}
