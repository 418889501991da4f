// npm run bench -- keys CHECKOUT…  How many of each repository's last commits would ask about a key.
import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { machineFacts } from "../../src/policy/facts/machine-facts.ts";
import { placesOfNewKeys } from "../../src/policy/secrets/new-keys.ts";

const COMMITS = 500;

for (const cwd of process.argv.slice(2).map((dir) => resolve(dir))) {
  const { git } = machineFacts({ gateHome: "/nonexistent", userHome: homedir() });
  const commits = execFileSync("git", ["rev-list", `-${COMMITS}`, "HEAD"], { cwd, encoding: "utf8" })
    .trim()
    .split("\n");
  const asking = commits.filter((commit) => {
    const changes = git.changes(cwd, { from: "commits", revisions: ["-1", commit] });
    const [place] = changes ? placesOfNewKeys(changes) : [`${commit} could not be searched`];
    if (place) console.log(`  ${place}`);
    return place;
  });
  console.log(`${cwd}: ${asking.length} of ${commits.length} commits would ask`);
}
