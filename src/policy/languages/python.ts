import type { Import, Language } from "./language.ts";
import { is, itemsOf, type Token, upTo } from "./tokens.ts";

export const PYTHON: Language = {
  syntax: {
    // A coding line would make Python see other text, so one that names anything but UTF-8 does not parse.
    skipped: /([ \t]|\\\n|#(?!.*coding[:=](?![ \t]*utf-?8\b)).*)*/y,
    name: /[A-Za-z_]\w*/y,
    strings: [{ opens: /(?:r?[ft]|[ft]r)('''|"""|'|")/iy, field: "{" }, { opens: /[rbu]{0,2}('''|"""|'|")/iy }],
  },
  builtIn: `open str eval exec execfile compile breakpoint help getattr setattr delattr globals locals vars
    __import__ __builtins__ __loader__ __spec__ __file__ os shutil subprocess`,
  names: {
    deletes: "os.{remove unlink rmdir removedirs truncate} shutil.rmtree .{unlink rmdir rmtree}",
    starts: "subprocess multiprocessing pty webbrowser os.{system popen fork kill execv execvp} .{popen Popen}",
    network: `socket ssl http urllib.request requests httpx aiohttp smtplib ftplib boto3 paramiko logging.handlers
      pandas.read_html .{to_gbq read_gbq urlopen urlretrieve connect serve_forever DataSource}`,
    database: `sqlite3 psycopg psycopg2 pymysql pymongo redis sqlalchemy shelve dbm django.db .{execute executemany
      executescript cursor commit objects drop_all create_all to_sql read_sql read_sql_query read_sql_table}`,
    evaluates: `eval exec execfile compile breakpoint help pickle marshal runpy timeit logging.config allow_pickle=
      .{eval read_pickle unsafe_load unsafe_load_all UnsafeLoader Loader CLoader}`,
    reflects: `getattr setattr delattr globals locals vars __import__ __builtins__ __loader__ __spec__ importlib inspect
      ctypes builtins sys.modules operator.{attrgetter methodcaller} .{os _os shutil sys _sys subprocess builtins ctypeslib
      __dict__ __globals__ __builtins__ __subclasses__ __base__ __bases__ __mro__ __getattribute__ __self__ f_globals}`,
    environment: "os.path.expandvars dotenv pydantic.BaseSettings",
    leaves: "pathlib.{Path.home PosixPath.home} pandas.read_clipboard .expanduser",
    changes: `filename= buf= argparse.FileType pandas.{ExcelWriter HDFStore} numpy.memmap logging.FileHandler .{symlink_to hardlink_to
      chmod copy_into move_into extractall} pathlib.Path.{rename replace}`,
    variable: "os.{environ getenv}",
    lists: "os.{listdir scandir walk stat} os.path.{exists isfile isdir getsize} @{exists is_file is_dir iterdir walk}",
    globs: "glob.{glob iglob} @{glob rglob}",
    reads: `pandas.{read_csv read_table read_fwf read_json read_xml read_excel read_parquet read_feather}
      numpy.{load loadtxt genfromtxt fromfile} @{read_text read_bytes}`,
    opens: "open io.open gzip.open @open",
    writes: `@{write_text write_bytes} .{to_csv to_json to_excel to_parquet to_pickle to_html to_feather to_hdf tofile
      to_markdown to_string to_latex to_xml to_stata to_orc
      save savez savez_compressed savetxt savefig}`,
    appends: "@touch",
    makesFolder: "os.{mkdir makedirs} @mkdir",
    copies: "shutil.{copy copy2 copyfile}",
    moves: "os.{rename replace} shutil.move",
    searches: "sys.path.{insert append}",
    joins: "str os.path.join pathlib.Path",
    resolves: "os.path.{abspath realpath}",
    parent: "os.path.dirname",
    cwd: "os.getcwd pathlib.Path.cwd",
    file: "__file__",
    temp: "tempfile.gettempdir",
    newTemp: "tempfile.{mkdtemp TemporaryDirectory}",
    harmless: `__future__ abc argparse array ast base64 binascii bisect calendar cmath collections colorsys copy csv
      dataclasses datetime decimal difflib enum fnmatch fractions functools hashlib heapq hmac html ipaddress itertools json
      keyword locale logging math numbers operator pathlib platform pprint queue random re secrets shlex statistics string
      struct textwrap threading time tomllib traceback typing unicodedata urllib.parse uuid warnings zlib zoneinfo
      numpy pandas yaml toml tomli dateutil pytz pydantic os.{path sep linesep name getpid cpu_count} io.{StringIO BytesIO}
      asyncio.{run sleep gather create_task wait_for} contextlib.{contextmanager suppress redirect_stdout} shutil.which
      sys.{argv stdin stdout stderr exit version version_info executable platform prefix maxsize byteorder getsizeof
      exc_info float_info setrecursionlimit} pytest.{raises approx} xml.etree.ElementTree.fromstring`,
  },
  importsAt,
  filesOf({ module = "", names }, folder, searched) {
    const dots = module.search(/[^.]|$/);
    const roots = dots > 0 ? [`${folder}${"/..".repeat(dots - 1)}`] : searched;
    // Each package above a module is loaded too, and a name that is imported may be a module itself.
    const wanted = [module, ...names.map(([, full]) => full)].map((name) => name.split(".").filter(Boolean));
    const paths = wanted.flatMap((parts) => parts.map((_, at) => parts.slice(0, at + 1).join("/")));
    return roots.flatMap((root) => paths.flatMap((path) => [`${root}/${path}.py`, `${root}/${path}/__init__.py`]));
  },
};

function importsAt(token: Token): Import[] {
  if (!is(token, "from import") || (token.prev && !is(token.prev, "; :"))) return [];
  const tokens = upTo(token);
  const textOf = (first: Token | undefined) =>
    upTo(first, "; , as import")
      .map(({ text }) => text)
      .join("");
  const from = is(token, "from") ? textOf(token.next) : undefined;
  const list = tokens.find((each) => is(each, "import"))?.next;
  const listed = is(list, "(") ? (list?.inner ?? []) : upTo(list);
  return itemsOf(listed).map((item) => {
    const name = textOf(item);
    const alias = upTo(item, "; ,").find(({ prev }) => is(prev, "as"))?.text;
    const full = from === undefined ? (alias ? name : item.text) : `${from}.${name}`;
    return { module: from ?? name, names: [[alias ?? item.text, full]], tokens: [...tokens, ...listed] };
  });
}
