import { program } from "../program.ts";
export const python = () => [
  program("pytest", { effect: "check", allows: ["pytest -q"] }),
  program("python", {
    inert: true,
    allows: ["python -m pytest"],
    judge(call) {
      const [flag, ...rest] = call.args;
      if (flag?.value === "-m" && rest[0]?.value === "pytest") call.run(rest, "runner");
      else call.raise("runs-code", "runs code");
    },
  }),
];
