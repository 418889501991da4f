import { isLoopbackHost } from "../../base/loopback.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, connects, destroys, program, runs, sends } from "../engine/program.ts";
import { readSql, type SqlUse } from "../languages/sql.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, type Value } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { noteHost } from "./network.ts";

const SQLITE_LISTING = /^\.(tables|schema|fullschema|indexes|indices|databases|dbinfo|headers?|mode|width)( [\w%-]+)*$/;
const PSQL_LISTING = /^\\(l|d[timvnfsxupT]?S?|conninfo)\+?( [\w.*]+)?;?$/;
const REDIS_PROBES = "ping dbsize info time exists type ttl pttl llen scard zcard hlen xlen strlen";
const REDIS_READS = "get mget keys scan hget hgetall hkeys lrange smembers zrange xrange";

/** Database clients. They may look at a database on this machine; anything else asks, and says what it does. */
export const databases = () => [
  program("sqlite3", {
    wholeWords: true,
    strict: true,
    operands: ["mention", "text"],
    switches:
      "-header -noheader -column -json -csv -line -list -box -table -markdown -tabs -quote -safe -readonly -batch -bail -version",
    values: "-separator -nullvalue",
    judge: judgeSqlite,
    allows: [
      "sqlite3 dev.db .tables '.schema users'",
      "sqlite3 -json dev.db \"SELECT count(*) FROM orders WHERE state IN ('new; drop table a')\"",
      "sqlite3 dev.db 'PRAGMA table_info(users);'",
      "sqlite3 dev.db <<'EOF'\n.headers on\nselect 1;\nEOF",
    ],
    asks: [
      "sqlite3 dev.db",
      "sqlite3 dev.db 'select 1; delete from users'",
      "sqlite3 dev.db 'with a as (select 1) update users set b = 1'",
      "sqlite3 dev.db '.shell id'",
      "sqlite3 -cmd '.shell id' dev.db .tables",
      "sqlite3 dev.db \"select writefile('a', 'b')\"",
      "sqlite3 dev.db 'select \"readfile\"(1)'",
      "sqlite3 dev.db \"select data from 'fsdir' where path = 'a'\"",
      "sqlite3 dev.db 'pragma user_version = 2'",
      "sqlite3 dev.db \"vacuum into 'a'\"",
      "sqlite3 ~/Library/Messages/chat.db .tables",
      "sqlite3 dev.db < a.sql",
    ],
  }),
  program("psql", {
    strict: true,
    operands: "mention",
    switches:
      "-l -t -A -x -q -X -w -E --list --csv --tuples-only --no-align --expanded --quiet --no-psqlrc --no-password",
    values: "-h -p -U -d -c -f -v --host --port --username --dbname --command --file",
    unless: { "-f --file -v": runs("can read or change anything in a database") },
    judge(call, options) {
      const isLocal = reachesOnlyThisMachine(call, options, "-d --dbname", "PGHOST PGHOSTADDR PGSERVICE");
      const texts = options.valuesOf("-c --command");
      const uses = texts.map((text): SqlUse => (PSQL_LISTING.test(text.value) ? { kind: "lists" } : useOf(call, text)));
      if (texts.length === 0) uses.push(options.has("-l --list") ? { kind: "lists" } : useOf(call, call.input));
      for (const use of uses) judgeOnServer(call, use, isLocal);
    },
    actsElsewhere: true,
    oftenWrapped: true,
    allows: ["psql -l", "psql -h localhost -U dev shop -c '\\d+ users'", "psql --no-psqlrc -c '\\du'"],
    asks: [
      "psql -c 'select 1'",
      "psql -c 'drop table users'",
      "psql -h db.example.com -l",
      "psql 'host=db.example.com' -l",
      "psql -c '\\d `id`'",
      "psql -c '\\dt' -f a.sql",
    ],
  }),
  program("mysql mariadb", {
    strict: true,
    operands: "mention",
    switches: "-N -B -E -s -t --batch --silent --table --vertical --skip-column-names",
    values: "-h -P -u -D -e --host --port --user --database --execute",
    judge(call, options) {
      const isLocal = reachesOnlyThisMachine(call, options, "-D --database", "MYSQL_HOST");
      const texts = options.valuesOf("-e --execute");
      for (const text of texts.length > 0 ? texts : [call.input]) judgeOnServer(call, useOf(call, text), isLocal);
    },
    actsElsewhere: true,
    allows: ["mysql -u root shop -e 'SHOW TABLES; DESCRIBE users'"],
    asks: ["mysql -e 'truncate users'", "mysql -e 'system id'", "mysql --pager=id -e 'show tables'"],
  }),
  program("pg_isready", {
    strict: true,
    switches: "-q --quiet",
    values: "-h -p -U -d -t --host --port --username --dbname --timeout",
    judge(call, options) {
      judgeOnServer(call, { kind: "lists" }, reachesOnlyThisMachine(call, options, "-d --dbname", ""));
    },
    allows: ["pg_isready -h 127.0.0.1 -p 5433"],
    asks: ["pg_isready -h db.example.com", "pg_isready -d postgres://db.example.com/a"],
  }),
  program("mysqladmin mariadb-admin", {
    strict: true,
    switches: "-s --silent",
    values: "-h -P -u --host --port --user",
    judge(call, options) {
      const other = options.operands.find(({ value }) => !isListed(value, "ping status version"));
      if (other) call.has((other.value === "drop" ? destroys : changes)("acts on a database server"), other.value);
      else judgeOnServer(call, { kind: "lists" }, reachesOnlyThisMachine(call, options, "", ""));
    },
    actsElsewhere: true,
    allows: ["mysqladmin ping -h localhost"],
    asks: ["mysqladmin ping drop shop", "mysqladmin shutdown"],
  }),
  program("redis-cli valkey-cli", {
    inOrder: true,
    strict: true,
    operands: "mention",
    switches: "--raw --no-raw --json",
    values: "-h -p -n",
    judge: judgeRedis,
    actsElsewhere: true,
    allows: ["redis-cli -p 6380 PING", "redis-cli llen jobs"],
    relaxes: ["redis-cli keys 'job:*'"],
    asks: ["redis-cli flushall", "redis-cli -h a.example ping", "redis-cli config get requirepass", "redis-cli"],
  }),
  program("mongosh mongo duckdb clickhouse-client cqlsh sqlcmd", {
    rating: runs("can read or change anything in a database"),
    judge: (call) => call.args.map((word) => word.value.includes("://") && noteHost(call, word)),
    actsElsewhere: true,
    only: { duckdb: { actsElsewhere: false } },
    asks: ["mongosh --eval 'db.dropDatabase()'"],
  }),
  program("pg_dump pg_dumpall mysqldump mongodump", {
    rating: sends("copies out all of a database"),
    asks: ["pg_dump shop"],
  }),
  program("pg_restore mongorestore", { rating: destroys("can overwrite a database"), asks: ["pg_restore -c a.dump"] }),
  program("createdb createuser", { rating: changes("adds to a database server"), asks: ["createdb shop"] }),
  program("dropdb dropuser", {
    values: "-h -p -U --host --port --username",
    operands: "mention",
    judge: (call, { operands: [name] }) => call.has(destroys(`deletes ${name ? brief(name) : "it"} for good`)),
    asks: ["dropdb shop"],
  }),
];

function useOf(call: Call, text: Value | undefined): SqlUse {
  if (text) call.mentionsIn(text.value);
  const isReadable = text && isLiteral(text) && !("from" in text && text.from === "file");
  return isReadable ? readSql(text.value) : { kind: "unknown" };
}

function judgeSqlite(call: Call, options: Options): void {
  const [file, ...given] = options.operands;
  if (!file && options.has("-version")) return;
  if (file) call.touch(file, "use");
  const database = file ? brief(file) : "a database";
  for (const text of given.length > 0 ? given : [call.input]) {
    const sql = text?.value.split("\n").filter((line) => !SQLITE_LISTING.test(line));
    // Any other line that starts with a dot is a command of the shell, such as `.system`.
    const command = sql?.map((line) => /^\s*(\.\w*)/.exec(line)?.[1]).find(Boolean);
    if (command) call.has(runs("can run programs or write files"), command);
    const use = useOf(call, text && { ...text, value: sql?.join("\n") ?? "" });
    if (use.kind === "lists" || use.kind === "reads") call.raiseRoutine("project-check", `reads ${database}`);
    else if (!command) judgeChange(call, use, database);
  }
}

/** Rows on a server always ask: a local port may be a tunnel to production. */
function judgeOnServer(call: Call, use: SqlUse, isLocal: boolean): void {
  const database = isLocal ? "a local database" : "a database that may be remote";
  if (use.kind === "lists" && isLocal) call.raiseRoutine("project-check", `looks at ${database}`);
  else if (use.kind === "lists" || use.kind === "reads") call.has(connects(`reads from ${database}`));
  else judgeChange(call, use, database);
}

function judgeChange(call: Call, use: SqlUse, database: string): void {
  if (use.kind === "destroys") call.has(destroys(`runs "${brief(use.words)}" on ${database}`));
  else if (use.kind === "changes") call.has(runs(`runs "${brief(use.words)}" on ${database}`));
  else call.has(runs(`can read or change anything in ${database}`));
}

/** A database's name can also be a URL or a list of settings, which name a host. */
function reachesOnlyThisMachine(call: Call, options: Options, nameFlags: string, variables: string): boolean {
  const hosts = options.valuesOf("-h --host");
  const names = [...options.operands, ...options.valuesOf(nameFlags)];
  const isPlainName = (word: Word) => /^\w[\w.-]*$/.test(word.value);
  for (const word of [...hosts, ...names.filter(({ value }) => value.includes("://"))]) noteHost(call, word);
  if (variables.split(" ").some((name) => name !== "" && call.facts.isExported(name))) return false;
  return hosts.every(isLoopbackHost) && names.every(isPlainName);
}

function judgeRedis(call: Call, options: Options): void {
  const verb = options.operands[0]?.value.toLowerCase() ?? "";
  const hosts = options.valuesOf("-h");
  for (const host of hosts) noteHost(call, host);
  if (isListed(verb, "flushall flushdb del unlink")) call.has(destroys("deletes keys"), verb);
  else if (!isListed(verb, `${REDIS_PROBES} ${REDIS_READS}`))
    call.has(runs("can read or change anything in Redis"), verb);
  else if (!hosts.every(isLoopbackHost)) call.has(connects("reads from Redis on another machine"));
  else call.raiseRoutine(isListed(verb, REDIS_PROBES) ? "project-check" : "project-work", "reads from the local Redis");
}
