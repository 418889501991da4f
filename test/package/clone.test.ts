import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { checkout, npm, proveInstalled } from "./installed.ts";

// The last commit, made ready as `npm start` and `npm test` do it.
proveInstalled((folder) => {
  execFileSync("git", ["clone", "--quiet", checkout, folder], { stdio: "pipe" });
  npm(folder, "run", "bootstrap");
  return join(folder, "dist/cli.js");
});
