import { isListed } from "../wording.ts";
import type { Reading } from "./read-code.ts";
import { is, type Token } from "./tokens.ts";

// The names that proven Python may use. A module or an attribute belongs here only if it leads to no file, process,
// environment or module's internals. The analysis knows no types, so an attribute must be harmless on every object.

const MAX_LENGTH = 20_000;
/** Each of these gives a way round the lists. */
const KEYWORDS = "class del global nonlocal async await yield";
/** Other methods of a `Path` move or remove the file, or lead to another. */
const PATH_METHODS = "exists is_file read_text read_bytes write_text write_bytes";

/** Python's built-in names that do more than compute. Its other built-ins are types, errors and pure functions. */
const POWERFUL = [
  "eval exec execfile compile apply reload input help license breakpoint open file",
  "getattr setattr delattr globals locals vars type super property memoryview",
].join(" ");

const OF_BUILT_IN_TYPES = [
  "read readline readlines write writelines flush close seek tell buffer name __name__ __version__",
  "get keys values items append extend insert pop remove sort reverse copy update setdefault clear",
  "add discard union intersection difference issubset issuperset count index find rfind rindex",
  "split rsplit splitlines partition rpartition join strip lstrip rstrip replace expandtabs",
  "lower upper title capitalize casefold startswith endswith removeprefix removesuffix ljust rjust center zfill",
  "isdigit isalpha isalnum isspace isupper islower isascii isprintable encode decode hex fromhex",
  "to_bytes from_bytes bit_length real imag",
];

/** By module, with those of the objects that it makes. */
const OF_MODULES = {
  ast: "parse literal_eval",
  base64: "b64encode b64decode urlsafe_b64encode urlsafe_b64decode",
  binascii: "hexlify unhexlify",
  bisect: "bisect_left bisect_right insort",
  collections: "Counter OrderedDict defaultdict deque most_common popleft appendleft",
  colorsys: "rgb_to_hls hls_to_rgb rgb_to_hsv hsv_to_rgb",
  copy: "deepcopy",
  csv: "reader writer DictReader DictWriter fieldnames writeheader writerow writerows",
  datetime: [
    "datetime date time timedelta timezone utc UTC now utcnow today fromtimestamp utcfromtimestamp fromisoformat",
    "isoformat strftime strptime timestamp astimezone total_seconds weekday year month day hour minute second days seconds",
  ],
  decimal: "Decimal",
  difflib: "unified_diff ndiff get_close_matches SequenceMatcher ratio",
  fractions: "Fraction",
  functools: "reduce",
  hashlib: "md5 sha1 sha256 sha512 digest hexdigest",
  heapq: "heapify heappush heappop nlargest nsmallest",
  html: "escape unescape",
  itertools: "chain product permutations combinations groupby islice accumulate",
  json: "load loads dump dumps JSONDecodeError",
  math: [
    "pi e tau inf nan sqrt floor ceil log log2 log10 exp pow sin cos tan atan atan2 hypot radians degrees",
    "gcd lcm factorial comb prod isclose isnan",
  ],
  // `Path` is allowed only where it is known which file it names.
  pathlib: "",
  platform: "python_version machine",
  pprint: "pprint",
  random: "random randint choice sample shuffle seed",
  re: [
    "compile match fullmatch search findall finditer sub subn escape group groups groupdict start end span",
    "I M S IGNORECASE MULTILINE DOTALL",
  ],
  statistics: "mean median stdev",
  string: "ascii_letters ascii_lowercase ascii_uppercase digits",
  struct: "pack unpack unpack_from iter_unpack calcsize",
  sys: [
    "stdin stdout stderr argv exit version version_info major minor micro",
    "executable platform prefix maxsize byteorder getsizeof",
  ],
  textwrap: "dedent indent fill wrap",
  time: "perf_counter sleep",
  tomllib: "load loads",
  unicodedata: "normalize name category",
  "urllib.parse": "quote unquote urlparse urlencode parse_qs",
  uuid: "uuid4",
  zlib: "crc32 adler32 compress decompress",
};

const MODULES = Object.keys(OF_MODULES).join(" ");
const ATTRIBUTES = [OF_BUILT_IN_TYPES, Object.values(OF_MODULES)].flat(2).join(" ");

/** What those modules go on to import. Python finds a file of such a name in the current folder first. */
export const IMPORTED_IN_TURN = [
  "argparse ast bisect calendar collections contextlib copy copyreg dataclasses datetime decimal dis enum fnmatch",
  "fractions functools gettext glob hashlib heapq inspect ipaddress keyword linecache locale math ntpath numbers",
  "operator platform random re reprlib shutil string struct token tokenize types typing urllib warnings weakref",
].join(" ");

/** It provably does nothing but compute, print and open the files that it names. */
export function isProven(text: string, { code, imports, files }: Reading): boolean {
  if (!code || text.length > MAX_LENGTH) return false;
  const isPlainImport = ({ module = "", names }: Reading["imports"][number]) =>
    isListed(module, MODULES) &&
    names.every(([local, full]) => {
      // Files are followed by these names, so they must mean nothing else.
      if (/^pathlib\b/.test(full) || isListed(local, "open Path pathlib"))
        return /^pathlib(\.Path)?$/.test(full) && full.endsWith(local);
      if (local.startsWith("_")) return false;
      return module.startsWith(full) || isListed(full.slice(module.length + 1), ATTRIBUTES);
    });

  const isFileOperand = (first: Token, last: Token) =>
    is(last.next, ".") ? is(last.next?.next, PATH_METHODS) : !first.prev && is(first.parent?.prev, "open");

  /** The object that `Path(…)` makes gets to nothing but `open` and those methods. */
  const isConfined = (name: Token) => {
    const first = is(name.prev, ".") ? name.prev?.prev : name;
    if (!first || !name.next || !is(name.next, "(") || is(first.prev, "def")) return false;
    const variable = is(first.prev, "=") && !is(name.next.next, ".") ? first.prev?.prev : undefined;
    if (!variable) return isFileOperand(first, name.next);
    // After a colon it could be the type of another variable.
    const isAlone = !variable.parent?.parent && (!variable.prev || is(variable.prev, ";"));
    return isAlone && code.uses(variable.text).every((use) => use === variable || isFileOperand(use, use));
  };

  const isHarmless = (token: Token): boolean => {
    const { kind, text, prev, next, parent } = token;
    const startsStatement = !parent?.parent && (!prev || is(prev, ";"));
    if (kind !== "name") return !(startsStatement && is(token, "@"));
    if (text === "Path") return isConfined(token);
    // The fields of a format string can walk attributes.
    if (text === "format" && is(prev, ".")) return isPlainFormat(prev?.prev);
    if (is(prev, ".")) return isListed(text, ATTRIBUTES) || (is(token, PATH_METHODS) && is(next, "("));
    if (text === "open") return is(next, "(") && !is(prev, "def");
    // A type can be called, and that of a stream opens files. One that is only shown cannot.
    if (text === "type") return is(next, "(") && isOnlyShown(token, next?.next);
    if (text === "case" && startsStatement) return is(next, "= += .");
    return !text.startsWith("__") && !is(token, POWERFUL) && !is(token, KEYWORDS);
  };

  return (
    imports.every(isPlainImport) &&
    files.every(({ paths, isSure }) => paths && isSure) &&
    code.tokens.every((token) => code.imported.has(token) || isHarmless(token))
  );
}

function isPlainFormat(string: Token | undefined): boolean {
  const isWhole = string?.kind === "string" && string.inner.length === 0 && string.prev?.kind !== "string";
  return isWhole && /^([^{}\\]|\{\w*(:[^{}\\]*)?\})*$/.test(string.text);
}

function isOnlyShown(type: Token, after: Token | undefined): boolean {
  const isWholeField = type.parent?.parent?.kind === "string" && !type.prev && (!after || after.kind === "string");
  return isWholeField || (is(after, ".") && is(after?.next, "__name__"));
}
