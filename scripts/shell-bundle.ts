// The parser and the policy, which are most of the hook's code. Only a shell command loads them.
export { judgeCommand } from "../src/policy/engine/judge.ts";
export { layoutOf } from "../src/policy/shell/layout.ts";
export { writtenCommands } from "../src/policy/shell/spans.ts";
