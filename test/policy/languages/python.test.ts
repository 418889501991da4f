import { expect, test } from "vitest";
import { readPython } from "../../../src/policy/languages/python.ts";

test.each([
  "import math as m; print(m.sqrt(2), 2 ** 10)",
  "from collections import Counter\nimport sys\nprint(Counter(l.strip() for l in sys.stdin).most_common(3))",
  "def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)\nprint([f(i) for i in range(9)][1:])",
  "x = {'a': 1}\nfor k, v in x.items(): print(f'{k:>4} {v!r} {type(v).__name__}')",
  "try:\n    print('{} {:.1f}'.format(1, 2))\nexcept ValueError as e:\n    print(e)",
  "print('os.system(\"id\")')  # import os",
])("only computes and prints: %s", (code) => {
  expect(readPython(code)).toBeDefined();
});

test("reports what the code imports and opens", () => {
  const code = "import json\nwith open('a.json', encoding='utf-8') as f: print(json.load(f))";
  expect(readPython(code)).toEqual({ modules: ["json"], files: ["a.json"] });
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
  "open('a', 'w')",
  "open('a', mode='w')",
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
  "class A: pass",
  "match 1:\n    case int(__class__=c): pass",
  "print(",
])("may do more: %s", (code) => {
  expect(readPython(code)).toBeUndefined();
});
