// sqlite3 does not compile in a path with a space, because it hands the compiler an absolute folder unquoted.
// Between unpacking and compiling, this has it use the relative form of that folder.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const candidates = createRequire(import.meta.url).resolve.paths("sqlite3");
const recipe = candidates.map((folder) => join(folder, "sqlite3/binding.gyp")).find((file) => existsSync(file));
if (recipe?.includes(" ")) {
  writeFileSync(recipe, readFileSync(recipe, "utf8").replaceAll("-api').include\\", "-api').include_dir\\"));
}
