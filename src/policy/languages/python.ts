import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { isListed } from "../wording.ts";

const MAX_LENGTH = 20_000;

/** Everything but classes, decorators, `match`, `del`, `global` and coroutines, which each give a way round the lists. */
const SYNTAX =
  "Script Body Comment ExpressionStatement StatementGroup AssignStatement UpdateStatement ImportStatement IfStatement ForStatement WhileStatement TryStatement WithStatement FunctionDefinition ReturnStatement PassStatement BreakStatement ContinueStatement AssertStatement RaiseStatement PrintStatement ParamList ArgList CallExpression MemberExpression Subscript Slice TypeDef BinaryExpression UnaryExpression ConditionalExpression LambdaExpression NamedExpression ParenthesizedExpression TupleExpression ArrayExpression DictionaryExpression SetExpression ComprehensionExpression ArrayComprehensionExpression DictionaryComprehensionExpression SetComprehensionExpression VariableName PropertyName Number String ContinuedString FormatString FormatReplacement FormatSpec FormatConversion FormatSelfDoc Escape Boolean None Ellipsis AssignOp UpdateOp ArithOp BitOp CompareOp";
const MODULES =
  "sys json math re collections itertools functools datetime time statistics decimal fractions random string textwrap base64 binascii hashlib uuid pprint csv platform ast tomllib unicodedata urllib.parse";
/** Python's built-in names that do more than compute. Its other built-ins are types, errors and pure functions. */
const POWERFUL =
  "eval exec execfile compile open file getattr setattr delattr globals locals vars type super help breakpoint license memoryview property reload input apply";
/** No attribute here leads to a file, a process, a module's internals or the environment, on any object. */
const ATTRIBUTES =
  "stdin stdout stderr argv exit version version_info major minor micro executable platform prefix maxsize byteorder getsizeof python_version machine read readline readlines write flush close load loads dump dumps JSONDecodeError get keys values items append extend insert pop remove sort reverse copy update setdefault add discard union intersection difference count index find rfind split rsplit splitlines partition rpartition join strip lstrip rstrip replace lower upper title capitalize startswith endswith removeprefix removesuffix ljust rjust center zfill isdigit isalpha isalnum isspace isupper islower encode decode hex fromhex to_bytes from_bytes bit_length real imag pi e tau inf nan sqrt floor ceil log log2 log10 exp pow sin cos tan atan atan2 hypot radians degrees gcd lcm factorial comb prod isclose isnan compile match fullmatch search findall finditer sub subn escape group groups groupdict start end span I M S IGNORECASE MULTILINE DOTALL Counter OrderedDict defaultdict deque most_common chain product permutations combinations groupby islice accumulate reduce datetime date time timedelta timezone utc UTC now utcnow today fromtimestamp utcfromtimestamp fromisoformat isoformat strftime strptime timestamp astimezone total_seconds weekday year month day hour minute second days seconds perf_counter sleep mean median stdev Decimal Fraction random randint choice sample shuffle seed ascii_letters ascii_lowercase ascii_uppercase digits dedent fill wrap b64encode b64decode urlsafe_b64encode urlsafe_b64decode hexlify unhexlify md5 sha1 sha256 sha512 digest hexdigest uuid4 pprint reader DictReader parse literal_eval normalize name quote unquote urlparse urlencode parse_qs __name__ __version__";

export interface PythonUse {
  modules: string[];
  /** The files that it opens, for reading only. */
  files: string[];
}

/** What Python code imports and reads, where it provably does nothing else but compute and print. */
export function readPython(code: string): PythonUse | undefined {
  // Python would see other text than the parser does: it obeys a coding line, and ends a comment at a carriage return.
  if (code.length > MAX_LENGTH || /coding[:=]\s*(?!["'])|[^\n\t -\uffff]/.test(code)) return undefined;
  const use: PythonUse = { modules: [], files: [] };
  const textOf = (node: SyntaxNode | null | undefined) => (node ? code.slice(node.from, node.to) : "");

  function isHarmless(node: SyntaxNode): boolean {
    const text = textOf(node);
    switch (node.name) {
      case "ImportStatement":
        return readImport(text, use);
      case "VariableName":
        if (text === "open") return readOpen(node.parent?.name === "CallExpression" ? textOf(node.parent) : "", use);
        // A type can be called, and that of a stream opens files. One that is only shown cannot.
        if (text === "type") return isOnlyShown(node.parent, textOf);
        return /^(?!__)\w+$/.test(text) && !isListed(text, POWERFUL);
      case "PropertyName":
        // The fields of a format string can walk attributes.
        if (text === "format") return /^(["'])([^{}\\"']|\{\w*(:[^{}\\"']*)?\})*\1\.format$/.test(textOf(node.parent));
        return isListed(text, ATTRIBUTES);
      case "String":
        return /^[rbu]{0,2}["']/i.test(text);
      case "FormatString":
        // Python still evaluates a field after a backslash, and doubled braces inside a format.
        return !/\\[{}N]|:[^}]*\{\{|#/.test(text);
      default:
        // Keywords and punctuation are nodes named by their text.
        return isListed(node.name, SYNTAX) || (node.name === text && !node.type.isError);
    }
  }

  const cursor = parser.parse(code).cursor();
  do if (!isHarmless(cursor.node)) return undefined;
  while (cursor.next(cursor.name !== "ImportStatement"));
  return use;
}

function readImport(statement: string, use: PythonUse): boolean {
  const [, from, list = ""] = /^(?:from +([\w.]+) +)?import +([\w., ]+)$/.exec(statement.trim()) ?? [];
  const names = list.split(",").map((item) => /^([\w.]+)(?: +as +[a-zA-Z]\w*)?$/.exec(item.trim())?.[1] ?? "");
  const modules = from === undefined ? names : [from];
  use.modules.push(...modules);
  return (
    modules.every((name) => isListed(name, MODULES)) &&
    (from === undefined || names.every((name) => isListed(name, ATTRIBUTES)))
  );
}

function readOpen(call: string, use: PythonUse): boolean {
  const path = /^open\((["'])([^"'\\\n]+)\1(?:, *["']r[bt]?["'])?(?:, *encoding *= *["'][\w-]+["'])?\)$/.exec(
    call,
  )?.[2];
  if (path !== undefined) use.files.push(path);
  return path !== undefined;
}

function isOnlyShown(call: SyntaxNode | null, textOf: (node: SyntaxNode | null | undefined) => string): boolean {
  const around = call?.name === "CallExpression" ? call.parent : undefined;
  return (
    around?.name === "FormatReplacement" ||
    (around?.name === "MemberExpression" && textOf(around.lastChild) === "__name__")
  );
}
