import { dirname } from "node:path";
import { parseEnv } from "node:util";
import type { Call } from "../engine/call.ts";
import type { Facts } from "../facts/facts.ts";
import { filesUpFrom } from "../tasks/task.ts";

const RESETS = /^(?!\s*(\/\/|#|\/?\*)).*\b(\w*RefreshDatabase|DatabaseMigrations|DatabaseTruncation|migrate:fresh)\b/m;
const SETTING = /<(?:env|server)\s+name=["'](DB_\w+)["']\s+value=["']([^"']*)/g;

type Settings = NodeJS.Dict<string>;

/** Laravel's tests use the database of `.env` unless they are given another, and most suites empty it first. */
export function judgeLaravelTests(call: Call, configurations: string[]): void {
  const { facts } = call;
  const [artisan] = filesUpFrom(call.realCwd, "artisan", facts);
  if (artisan === undefined) return;
  const root = dirname(artisan);
  const [development, testing] = [".env", ".env.testing"].map((name) => facts.readText(`${root}/${name}`));
  if (development === undefined) return;

  const files = [...configurations, ...["xml", "dist.xml", "xml.dist"].map((ending) => `${root}/phpunit.${ending}`)];
  const xml = facts.readText(files.find(facts.exists) ?? root)?.replace(/<!--[\s\S]*?-->/g, "") ?? "";
  const given = Object.fromEntries([...xml.matchAll(SETTING)].map(([, name, value]) => [name, value]));
  const isShared = databaseOf({ ...parseEnv(testing ?? development), ...given }) === databaseOf(parseEnv(development));
  const isCached = facts.exists(`${root}/bootstrap/cache/config.php`);
  if (!(isShared || isCached) || !resetsDatabase(`${root}/tests`, facts)) return;
  const cause = isShared ? "they are given no other" : "the cached config overrides their own";
  call.raise("destroy", `runs tests that empty the development database, since ${cause}`);
}

function databaseOf({ DB_CONNECTION = "sqlite", DB_HOST = "", DB_DATABASE = "", DB_URL }: Settings): string {
  return DB_URL || `${DB_CONNECTION} ${DB_HOST.replace(/^(localhost|127\.0\.0\.1)$/, "")} ${DB_DATABASE}`;
}

function resetsDatabase(dir: string, facts: Facts): boolean {
  return facts.list(dir).some(({ name, kind }) => {
    if (kind === "folder") return resetsDatabase(`${dir}/${name}`, facts);
    return name.endsWith(".php") && RESETS.test(facts.readText(`${dir}/${name}`) ?? "");
  });
}
