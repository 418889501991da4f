import { expect, test } from "vitest";
import { PYTHON } from "../../../src/policy/languages/python.ts";
import { isProven } from "../../../src/policy/languages/python-proof.ts";
import { readCode } from "../../../src/policy/languages/read-code.ts";
import { judge } from "../judge.ts";

const ACCESS: Record<string, string> = { reads: "read", writes: "replace", appends: "write" };

function readPython(code: string) {
  const reading = readCode(code, PYTHON, { cwd: "/project" });
  const files = reading.files.map(({ role, paths }) => ({ path: paths?.join(), access: ACCESS[role] }));
  return isProven(code, reading) ? { modules: reading.imports.map(({ module }) => module), files } : undefined;
}

test.each([
  "import math as m; print(m.sqrt(2), 2 ** 10)",
  "from collections import Counter\nimport sys\nprint(Counter(l.strip() for l in sys.stdin).most_common(3))",
  "def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)\nprint([f(i) for i in range(9)][1:])",
  "x = {'a': 1}\nfor k, v in x.items(): print(f'{k:>4} {v!r} {type(v).__name__}')",
  "try:\n    print('{} {:.1f}'.format(1, 2))\nexcept ValueError as e:\n    print(e)",
  "with open('a') as f: print(f'{len(f.read())} of', 'a' + 'b')",
  "import sys\nfor os in ['a']: print(os, sys)",
  "print('os.system(\"id\")')  # import os",
])("only computes and prints: %s", (code) => {
  expect(readPython(code)).toBeDefined();
});

test("reports what the code imports and opens", () => {
  const code = "import json\nwith open('a.json', encoding='utf-8') as f: print(json.load(f))";
  expect(readPython(code)).toEqual({ modules: ["json"], files: [{ path: "a.json", access: "read" }] });
});

test.each([
  ["open('a', 'w')", "replace a"],
  ["open('a', mode='ab')", "write a"],
  ["open('a', 'r+', newline='\\n')", "read a, write a"],
  ["p = 'a'\ns = open(p).read()\nwith open(p, 'w') as f: f.write(s)\nprint(f'{p}', p)", "read a, replace a"],
  ["from pathlib import Path\np = Path('a')\np.write_text(p.read_text().upper())", "read a, replace a"],
  ["open('a', 'w').write(open('a').read())", "replace a, read a"],
  ["import pathlib; n = 'a'; print(pathlib.Path(n).read_bytes(), open(pathlib.Path('b')))", "read a, read b"],
])("knows the files of %j", (code, files) => {
  expect(
    readPython(code)
      ?.files.map(({ access, path }) => `${access} ${path}`)
      .join(", "),
  ).toBe(files);
});

test.each([
  ["p='src/a.py'; s=open(p).read(); open(p,'w').write(s + 'x')", "project-work"],
  ["open('/etc/hosts', 'a').write('x')", "write-outside"],
  ["open('.git/config', 'a').write('x')", "protected-path"],
  ["from pathlib import Path; print(Path('.env').read_text())", "secret"],
  ["open('json.py', 'w').write('x'); import json", "runs-code"],
])("the files of %j are judged like any others: %s", (code, rule) => {
  expect(judge(`python3 -c "${code}"`).rule).toBe(rule);
});

test.each([
  "import os",
  "import json, subprocess",
  "from sys import modules",
  "from json import *",
  "from . import json",
  "import sys; sys.path.insert(0, '/tmp'); import json",
  "import random; random._os.system('id')",
  "e = eval; e('1')",
  "ｅｖａｌ('1')",
  "print(().__class__.__base__)",
  "print(__builtins__)",
  "getattr(1, 'real')",
  "m = 'w'; open('a', m)",
  "open('a', 'r', opener=print)",
  "open(*['a', 'w'])",
  "p = 'a'; p = '.env'; open(p)",
  "p = 'a'; p += '/../.env'; open(p)",
  "p = 'a'\nfor p in ['.env']: open(p)",
  "p = 'a'; list(open(p) for x, p, y in [(1, '.env', 2)])",
  "p = 'a'; print(p := '.env'); open(p)",
  "p = 'a'\ndef f(p): open(p)",
  "p = 'a'; (lambda p: open(p))('.env')",
  "executable = 'a'\nfrom sys import executable\nopen(executable, 'w')",
  "from pathlib import Path; Path('a').replace('/etc/x')",
  "from pathlib import Path; p = Path('a'); q = p; q.replace('b')",
  "from pathlib import Path; p = Path('a'); (p / '../.env').read_text()",
  "from pathlib import Path; p = Path('a'); list(map(print, [p]))",
  "from pathlib import Path; Path('a', '../.env').read_text()",
  "from pathlib import Path as P; P('a').replace('b')",
  "import pathlib as l; l.Path('a').replace('b')",
  "from pathlib import Path; P = Path",
  "from urllib.parse import unquote as Path; open(Path('%2eenv'))",
  "from pathlib import Path; from copy import deepcopy as open; open(Path('a')).replace('b')",
  "open('.e' 'nv')",
  "list(map(open, ['a'], ['w']))",
  "import sys; type(sys.stdout)('a')",
  "import json; print('{0.codecs}'.format(json))",
  "print(f'{eval(1)}')",
  "print(Rf'{eval(1)}')",
  "print(f'\\{eval(1)}')",
  "print(f'{1:{eval(1)}}')",
  "print(t'{eval(1)}')",
  "# a\rimport os",
  "# coding: utf-7\nprint(1)",
  "list({open: 1})[0]('a', 'w')",
  "p = 'a'; list(open(p) or 1for x, p, y in [(1, '.env', 2)])",
  "p = 'a'; x = p, q = '.env', 1; open(p)",
  "from pathlib import Path; str = Path('.env'); str.read_text()",
  "import pathlib; l = pathlib; l.Path('.env').read_text()",
  "var = 1; f = lambda a=var or 1, p='a', q=1: open(p)",
  "from pathlib import Path\nx: int = Path('a')\nx.replace('/etc/b')",
  "class A: pass",
  "match 1:\n    case int(__class__=c): pass",
  "print(",
])("may do more: %s", (code) => {
  expect(readPython(code)).toBeUndefined();
});
