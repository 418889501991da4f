import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkout, npm, proveInstalled } from "./installed.ts";

proveInstalled((folder) => {
  npm(checkout, "pack", "--pack-destination", folder);
  const [tarball] = readdirSync(folder);
  npm(folder, "install", "--global", "--prefix", folder, `./${tarball}`);
  return join(folder, "bin/tapgate");
});
