import type { Import, Language } from "./language.ts";
import { is, itemsOf, type Token, upTo } from "./tokens.ts";

const ENDINGS = [
  "",
  ...[".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".jsx", ".tsx", ".json"],
  ...[".js", ".ts", ".mjs", ".cjs"].map((ending) => `/index${ending}`),
];

/** TypeScript too. `node -e` has Node's modules as globals, so these names count without an import. */
export const JAVASCRIPT: Language = {
  syntax: {
    skipped: /([ \t]|\/\/.*|\/\*[\s\S]*?\*\/|^#!.*)*/y,
    name: /#?[A-Za-z_$][\w$]*/y,
    strings: [{ opens: /(`)/y, field: "${" }, { opens: /(['"])/y }],
    pattern: /\/(\\.|\[(\\.|[^\]\\\n])*\]|[^/[\\\n])+\/[a-z]*/y,
  },
  names: {
    deletes: "fs.{rm unlink rmdir truncate} Deno.remove .{rm rmSync unlink unlinkSync rmdir rmdirSync}",
    starts: `child_process cluster worker_threads Worker execa zx process.kill Bun.{spawn $} bun.{spawn $} Deno.Command
      .{execSync execFile execFileSync spawn spawnSync}`,
    network: `fetch WebSocket XMLHttpRequest EventSource http https http2 net tls dgram dns inspector axios undici express
      Bun.serve Deno.serve .{listen connect fetch sendBeacon}`,
    database: `sqlite sqlite3 better-sqlite3 bun:sqlite pg mysql2 mongodb mongoose redis ioredis knex @prisma/client Bun.sql
      .{query execute findMany findFirst findUnique deleteMany updateMany createMany dropDatabase $queryRaw $executeRaw}`,
    evaluates: "eval Function vm repl WebAssembly",
    reflects: `globalThis global Reflect require module v8 .{require constructor __proto__ getPrototypeOf getOwnPropertyDescriptor
      getOwnPropertyDescriptors}`,
    environment: "dotenv process.loadEnvFile",
    leaves: "os.homedir",
    variable: "process.env Bun.env Deno.env import.meta.env",
    lists: "fs.{exists access stat lstat readdir realpath} Deno.{readDir stat}",
    globs: "fs.glob",
    reads: "fs.{readFile createReadStream} Bun.file Deno.{readTextFile readFile}",
    writes: "fs.{writeFile createWriteStream} Bun.write Deno.{writeTextFile writeFile}",
    appends: "fs.appendFile",
    makesFolder: "fs.mkdir Deno.mkdir",
    copies: "fs.copyFile",
    moves: "fs.rename",
    joins: "path.join url.fileURLToPath",
    resolves: "path.resolve",
    parent: "path.dirname",
    cwd: "process.cwd Deno.cwd",
    file: "__filename import.meta.{url filename}",
    folder: "__dirname import.meta.{dirname dir}",
    temp: "os.tmpdir",
    harmless: `assert buffer crypto events path perf_hooks querystring readline stream string_decoder test timers url util
      zlib yaml js-yaml zod semver date-fns dayjs commander chalk require.{resolve main} module.exports import.meta.main
      os.{EOL platform arch cpus type release totalmem freemem} fs.constants Deno.{args exit} Bun.{argv stdin version}
      process.{argv stdin stdout stderr exit exitCode version versions platform arch pid execPath hrtime memoryUsage
      uptime nextTick on} .constructor.name`,
  },
  importsAt,
  filesOf({ module = "" }, folder) {
    if (!/^[./]/.test(module)) return [];
    const path = module.startsWith("/") ? module : `${folder}/${module}`;
    return [...ENDINGS.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, ".$1ts")];
  },
};

function importsAt(token: Token): Import[] {
  const { next } = token;
  if (!is(token, "import export require") || is(next, ". :")) return [];
  if (next && is(next, "(")) {
    const [source, other] = next.inner;
    const sign = is(token.prev, "await") ? token.prev?.prev : token.prev;
    const last = is(next.next, ".") && is(next.next?.next, "promises") ? next.next?.next : next;
    const target = is(sign, "=") && (!last?.next || is(last.next, "; ,")) ? sign?.prev : undefined;
    // Unless it is given a name, what is done with the module is read from the call on.
    const isNamed = target && is(target.prev, "const let var import ,") && !is(target.prev?.prev, "export");
    return [importOf(other ? undefined : source, isNamed ? [target] : [], isNamed ? [token] : [])];
  }
  const clause = upTo(next, "; from =");
  const from = clause.at(-1)?.next;
  if (is(token, "import") && next?.kind === "string") return [importOf(next, [], [token])];
  if (!is(from, "from") || from?.next?.kind !== "string") return [];
  const found = importOf(from.next, clause, [token]);
  if (is(next, "type")) return [{ ...found, module: "util", names: [] }];
  // What is passed on under another module's name cannot be followed.
  return [is(token, "export") ? { ...found, names: [["*", found.module ?? ""]] } : found];
}

function importOf(source: Token | undefined, targets: Token[], tokens: Token[]): Import {
  if (source?.kind !== "string" || source.inner.length > 0) return { names: [], tokens };
  const module = source.text.replace(/^node:/, "").replace(/^(\w+)\/(promises|strict|posix)$/, "$1");
  const names = targets.flatMap((target): Import["names"] => {
    if (target.kind !== "group") return target.kind === "name" && !is(target, "as") ? [[target.text, module]] : [];
    return itemsOf(target.inner).map((item) => {
      const local = is(item.next, ": as") ? item.next?.next : item;
      return local?.kind === "name" ? [local.text, `${module}.${item.text}`] : ["*", module];
    });
  });
  return { module, names, tokens: [...tokens, source, ...targets.flatMap((each) => [each, ...each.inner])] };
}
