import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkout, npm, proveInstalled } from "./installed.ts";

// This installs the last commit. With --global, npm leaves out the tools that a package from git is built with.
proveInstalled((folder) => {
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", `git+${pathToFileURL(checkout)}`);
  return join(folder, "node_modules/.bin/tapgate");
});
