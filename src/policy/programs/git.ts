import { program } from "../program.ts";
export const git = () => [
  program("git", {
    strict: true,
    allows: ["git status"],
    commands: {
      "status log diff ls-files": {
        effect: "read",
        unless: { "--output --ext-diff --no-index": { rule: "runs-code", does: "writes a file or runs a program" } },
      },
      branch: {
        strict: true,
        switches: "-a -r -v --show-current",
        judge: (call, { operands }) => operands[0] && call.has("work"),
      },
    },
  }),
];
