import { describe, expect, test } from "vitest";
import { judge } from "../judge.ts";

const relaxed = (command: string) => judge(command, { profile: "relaxed" });
const fed = (program: string, code: string) => relaxed(`${program} <<'EOF'\n${code}\nEOF`);

const HARMLESS = {
  "python3 -": [
    "import os\nfor root, dirs, files in os.walk('src'):\n    dirs[:] = [d for d in dirs if d not in ('.git', 'node_modules')]\n    print(os.path.join(root, 'x'), len(files))",
    "from pathlib import Path\nroot = Path('src')\np = root / 'app' / 'a.py'\ns = p.read_text()\nassert 'x' in s\np.write_text(s.replace('/api/users', '/api/people'))",
    "p='a.py'\ns=open(p).read()\nopen(p,'w').write(s.replace('../utils','../lib'))\np='b.py'\ns=open(p).read()\nopen(p,'w').write(s)",
    "def edit(path, old, new):\n    s = open(path).read()\n    open(path, 'w').write(s.replace(old, new, 1))\nedit('a.py', 'x', 'y')\nedit('b.py', 'os.system(1)', 'z')",
    "import re\nfiles = ['a.ts', 'b.ts']\nfor f in files:\n    with open(f) as h: s = h.read()\n    with open(f, 'w') as h: h.write(re.sub(r'\\bfoo\\(', 'bar(', s))\n    print(f'{f}: {len(s):>6,} {1:#x}')",
    "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int = 0\n    def __repr__(self): return f\"A({self.x!r})\"\nif __name__ == '__main__': print(A(), type(A()))",
    "import numpy as np, pandas as pd\ndf = pd.read_csv('data/a.csv')\nprint(df.describe(), np.mean(df['a']))\ndf.to_csv('/tmp/out.csv', index=False)",
    "import pandas as pd\nprint(pd.read_csv('a.csv').to_string(index=False))",
    "import yaml, sys\nprint(yaml.safe_load(open('.github/workflows/ci.yml'))['jobs'].keys())",
    "import os\nprint(os.environ.get('CI'), os.getenv('LANG', 'C'), os.environ['PATH'])",
    "import os, json\nos.makedirs('out', exist_ok=True)\nwith open(os.path.join('out', 'a.json'), 'w', encoding='utf-8') as f:\n    json.dump({'a': 1}, f)",
    "import glob\nfor f in glob.glob('src/**/*.py', recursive=True):\n    print(f, len(open(f).readlines()))",
    "import tempfile, os\nwith tempfile.TemporaryDirectory() as d:\n    open(os.path.join(d, 'a'), 'w').write('x')",
    "import json, sys\nd = json.load(open(sys.argv[1]))\nxs = [1]\nxs.remove(1)\nprint('a/b'.split('/'), d)",
    "from pathlib import Path\nfiles = {\n  'a.py': 'x',\n  'b.py': 'y',\n}\nfor name, text in files.items(): Path(name).write_text(text)",
    "import os\nfor path, old in [('a.py', 'x'), ('b.py', 'y')]: open(path, 'w').write(old)",
  ],
  node: [
    "['a', 'b'].forEach((f) => fs.writeFileSync(f, ''))",
    "const files = ['a', 'b']; files.forEach(f => { fs.writeFileSync(f, '') })",
    "const files = { 'a.ts': 'x' }; for (const [f, text] of Object.entries(files)) fs.writeFileSync(f, text)",
    "const fs = require('fs').promises; const empty = (f) => fs.writeFile(f, ''); empty('a')",
    "console.log(process.env.CI?.length)",
    "const fs = require('fs'), p = 'a.ts'; fs.writeFileSync(p, req.query.a)",
    "const fs = require('fs');\nconst p = 'package.json';\nconst j = JSON.parse(fs.readFileSync(p, 'utf8'));\nj.version = '1.2.0';\nfs.writeFileSync(p, JSON.stringify(j, null, 2) + '\\n');",
    "import { readFileSync, writeFileSync } from 'node:fs'\nimport path from 'node:path'\nconst file = path.join(process.cwd(), 'src', 'a.ts')\nwriteFileSync(file, readFileSync(file, 'utf8').replace(/['\"]x\\//g, ''))",
    "const m = /a(b)/.exec('ab'); console.log(m[1], 4 / 2 / 1, `${m.length} of ${[1].map((x) => `${x}`)}`)",
    "let s = ''; process.stdin.on('data', (d) => (s += d)).on('end', () => console.log(JSON.parse(s).name))",
    "const seen = new Map(); seen.set(1, 2); seen.delete(1); class A { constructor() { this.a = { eval: 1 } } }; console.log(new A().constructor.name)",
    "import * as fs from 'fs';\nconst files: string[] = ['a.ts', 'b.ts'];\nfor (const f of files) { const s: string = fs.readFileSync(f, 'utf-8'); fs.writeFileSync(f, s.trim()); console.log(`done ${f}`); }",
    "const { writeFile } = require('fs/promises'); const os = require('os'); writeFile(`${os.tmpdir()}/a.json`, '{}')",
    "console.log(require('./package.json').dependencies?.a, process.env.CI, require('fs').readFileSync(0, 'utf8'))",
    "const path = 'src/a.js'; const fs = require('fs'); fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace('fetch(', 'get('))",
    "// child_process\nconst assert = require('node:assert/strict'); assert.equal(new URL('https://a.example/b').pathname, '/b')",
    "import { parse } from 'yaml'; for (const f of ['a.yml']) parse(await Bun.file(f).text())",
  ],
  ruby: [
    "%w[a b].each { |f| File.write(f, '') }",
    "['a', 'b'].each do |f|\n  File.write(f, '')\nend",
    "require 'json'\ndata = JSON.parse(File.read('a.json'))\ndata.each { |k, v| puts \"#{k}: #{v.inspect}\" }",
    "path = 'app/a.rb'\ns = File.read(path)\nFile.write(path, s.gsub(/foo'/, 'bar'))",
    "File.open('out.txt', 'w') do |f|\n  f.puts <<~TEXT\n    it's #{1 + 1} system\n  TEXT\nend",
    "require 'yaml'\nputs YAML.load_file('config/a.yml').keys.map(&:to_s), %w[a b].include?('a') ? 1 : 2, 7 % 2",
    "class A\n  attr_reader :x\n  def initialize(x:) = @x = x\nend\nh = { a: 1 }\nh.delete(:a)\n$stdout.puts A.new(x: 1).x, ENV['CI'], ENV.fetch('LANG', 'C')",
    "Dir.glob('app/**/*.rb').each { |f| puts File.readlines(f).size }",
  ],
};

/** By the words of the reason. */
const FORBIDDEN: Record<string, Partial<typeof HARMLESS>> = {
  "runs programs": {
    "python3 -": [
      "import subprocess as sp\nsp.run(['ls'])",
      "from os import system\nsystem('ls')",
      "import os as o\nprint(f'{o.popen(\"ls\").read()}')",
    ],
    node: [
      "const { execSync: run } = require('node:child_process'); run('ls')",
      "child_process.exec('ls')",
      "await Bun.$`ls`",
      "new Deno.Command('ls').output()",
      "process.kill(1)",
    ],
    ruby: [
      "puts `ls`",
      "system 'ls'",
      "puts ?\"; system('ls') #\"",
      'puts "#{%x(ls)}"',
      "IO.popen('ls').read",
      "open('|ls').read",
      "puts <<~A\n  #{`ls`}\nA",
    ],
  },
  "uses the network": {
    "python3 -": [
      "import urllib.request\nurllib.request.urlopen(u)",
      "from urllib import request",
      "import pandas as pd\npd.read_csv('https://a.example/a.csv')",
      "from http.server import HTTPServer",
    ],
    node: [
      "await fetch('https://a.example')",
      "self.fetch(u)",
      "i++ / 2; fetch(u); 1 / 2",
      "b! / 2; fetch(u); c / 1",
      "const h = await import('node:https')",
      "const get = fetch; get(u)",
      "new WebSocket(u)",
    ],
    ruby: ["require 'net/http'", "Net::HTTP.get(URI(u))", "URI.open(u)"],
  },
  "uses a database": {
    "python3 -": ["import sqlite3", "import pandas as pd\npd.DataFrame().to_sql('a', url)"],
    node: ["import { PrismaClient } from '@prisma/client'", "import { DatabaseSync } from 'node:sqlite'"],
    ruby: ["require 'pg'", "User.where(a: 1).destroy_all", "require_relative '../config/environment'"],
  },
  "deletes files": {
    "python3 -": [
      "import os\nos.remove('a')",
      "from pathlib import Path\nfor p in Path('.').glob('*.bak'): p.unlink()",
      "from shutil import rmtree as wipe\nwipe('a')",
      "import os\nlist(map(os.remove, xs))",
    ],
    node: [
      "require('fs').promises.rm('a')",
      "import { unlinkSync } from 'fs'; xs.forEach(unlinkSync)",
      "const fs = require('fs')\nfs\n  .rmSync('a')",
      "Deno.removeSync('a')",
      "await Bun.file('a').delete()",
    ],
    ruby: ["File.delete 'a'", "require 'fileutils'\nFileUtils.rm_rf('a')", "xs.each(&:unlink)", "::File::unlink('a')"],
  },
  "evaluates text": {
    "python3 -": ["exec(open('a.py').read())", "import pickle", "import yaml\nyaml.unsafe_load(s)"],
    node: ["new Function(s)()", "(0, eval)(s)", "require(name)", "import(`./${name}.js`)"],
    ruby: ["eval(s)", "load 'a.rb'", "a.instance_eval(s)"],
  },
  "uses reflection": {
    "python3 -": [
      "getattr(a, name)()",
      "__import__('os')",
      "import random\nrandom._os.getcwd()",
      "import importlib",
      "from pathlib import os",
    ],
    node: [
      "require.main.require('a')",
      "globalThis[name]()",
      "(() => {}).constructor(s)()",
      "const load = require; load('a')",
    ],
    ruby: ["a.send(:b)", "Object.const_get(n)", "require name"],
  },
  "reads the whole environment": {
    "python3 -": [
      "import os\nprint(dict(os.environ))",
      "from os import environ\nfor k, v in environ.items(): print(k, v)",
      "import os\nprint(os.environ[name])",
    ],
    node: [
      "console.log(process.env)",
      "console.log({ ...process.env })",
      "Deno.env.toObject()",
      "const { env } = require('process'); console.log(env)",
    ],
    ruby: ["p ENV.to_h", "ENV.each { |k, v| puts v }", "p ENV"],
  },
  secret: {
    "python3 -": [
      "import os\nprint(os.getenv('API_TOKEN'))",
      "import os\nprint(open(f'{home}/.aws/credentials').read())",
      "import os\nprint(open(os.path.join('config', '.env')).read())",
      "import os\nfor f in sorted(['.env']): print(open(f).read())",
    ],
    node: [
      "console.log(process.env.NPM_TOKEN)",
      "console.log(process.env['DATABASE_URL'])",
      "fs.readFileSync('.' + 'env')",
      "fs.readFileSync(`${root}/.env`)",
    ],
    ruby: [
      "puts ENV['SECRET_KEY_BASE']",
      "puts File.read('config/master.key')",
      "%w[.env a].each { |f| p File.read(f) }",
    ],
  },
  outside: {
    "python3 -": [
      "from pathlib import Path\nprint(list(Path.home().iterdir()))",
      "import os\nprint(os.listdir('..'))",
      "from pathlib import Path\nprint((Path.cwd().parents[0] / 'a').read_text())",
      "import os\nfor name, text in {'a': 1, '../b': 2}.items(): open(name, 'w')",
      "import os\nopen('/etc/motd', 'w')",
      "import os\nprint(os.path.expanduser(p))",
      "from os.path import expanduser",
    ],
    node: [
      "fs.readdirSync(os.homedir())",
      "fs.writeFileSync(path.join('..', 'a'), '')",
      "fs.readFileSync(process.env.HOME + name)",
    ],
    ruby: ["File.write('../a', 1)", "puts Dir.children(Dir.home)", "puts File.read('/etc/hosts')"],
  },
  computed: {
    "python3 -": [
      "import glob\nfor f in glob.glob('*.py'): open(f, 'w')",
      "import sys\np = 'a'\np = sys.argv[1]\nopen(p, 'w')",
      "import os\nfs = ['a']\nfs.append(x)\nfor f in fs: open(f, 'w')",
      "def w(p): open(p, 'w')\nw('a')\nlist(map(w, xs))",
      "import os\nopen('a', mode)",
      "import pandas\ndf.to_csv(index=False, path_or_buf=p)",
      "import os\nd = {'a': 1}\nd[k] = 2\nfor f, v in d.items(): open(f, 'w')",
      "import os\nfor f, v in {'a': 1, **more}.items(): open(f, 'w')",
      "import os\nfor v, f in {'a': x}.items(): open(f, 'w')",
      "import os\nfor f, v in [('a', 1), pair]: open(f, 'w')",
    ],
    node: [
      "fs.writeFileSync(process.argv[2], '')",
      "let p = 'a'; while (p = next()) fs.writeFileSync(p, '')",
      "const p = 'a'; class A { save(p): void { fs.writeFileSync(p, '') } }",
      "const xs = ['a']; xs.push(x); xs.forEach((f) => fs.writeFileSync(f, ''))",
      "['a'].map(change).forEach((f) => fs.writeFileSync(f, ''))",
      "table['a'].forEach((f) => fs.writeFileSync(f, ''))",
      "let p = 'a'; p += x; fs.writeFileSync(p, '')",
      "const p = 'a'; xs.forEach((p) => fs.writeFileSync(p, ''))",
      "const p = 'a'\n  + x\nfs.writeFileSync(p, '')",
      "const p = 'a'; for (const { p } of xs) fs.writeFileSync(p, '')",
    ],
    ruby: [
      "f = 'a'\nf.sub!('a', x)\nFile.write(f, '')",
      "ARGV.each { |f| File.write(f, '') }",
      "f = 'a'\nf << x\nFile.open(f, 'w')",
      "File.write \"#{x}.txt\", ''",
    ],
  },
  "unknown module": {
    "python3 -": ["import stripe"],
    node: ["import Stripe from 'stripe'"],
    ruby: ["require 'stripe'"],
  },
  "does not know": {
    "python3 -": ["import os\nos.chdir('src')", "from os import chown\nchown('a', 0, 0)"],
    node: ["fs.symlinkSync('a', 'b')", "process.chdir('src')"],
    ruby: ["FileUtils.ln_s('a', 'b')"],
  },
  "another name": {
    "python3 -": ["import os\no = os", "from os import *"],
    node: ["const f = require('fs'); const g = f", "fs[name]('a')", "const { env } = process", "use(require('fs'))"],
    ruby: ["f = File", "include FileUtils"],
  },
  "cannot parse": { "python3 -": ["print('a"], node: ["console.log((1)"], ruby: ['puts "a', "puts /#{`ls`}/"] },
  "cannot follow": {
    "python3 -": [
      "from os import chmod\nchmod('a', 0)",
      "import logging\nlogging.basicConfig(filename=a)",
      "from pathlib import Path\nPath('a').rename('b')",
    ],
    node: ["const file = Bun.file('a'); file.write('')"],
  },
};

const samplesOf = (byProgram: Partial<typeof HARMLESS>) =>
  Object.entries(byProgram).flatMap(([program, samples]) => samples.map((code) => [program, code]));

test.each(samplesOf(HARMLESS))("%s runs %j on relaxed", (program, code) => {
  const { decision, reason } = fed(program, code);
  expect(decision, reason).toBe("allow");
});

describe.each(Object.entries(FORBIDDEN))("the reason says %j", (words, byProgram) => {
  test.each(samplesOf(byProgram))("for %s with %j", (program, code) => {
    expect(fed(program, code)).toMatchObject({ decision: "ask", reason: expect.stringContaining(words) });
  });
});
