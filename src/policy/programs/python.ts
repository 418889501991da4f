import { relative } from "node:path";
import type { Call } from "../engine/call.ts";
import {
  changes,
  connects,
  installs,
  type Program,
  program,
  publishes,
  reveals,
  runs,
  runsInput,
  sends,
} from "../engine/program.ts";
import { PYTHON } from "../languages/python.ts";
import { IMPORTED_IN_TURN, isProven } from "../languages/python-proof.ts";
import { readCode } from "../languages/read-code.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, UNKNOWN, type Value } from "../shell/value.ts";
import { NOX, runBuildCode } from "../tasks/build-code.ts";
import { isListed } from "../wording.ts";
import { changedAmong } from "./changed-code.ts";
import { bare, checks, formatter, reads, rewrites } from "./entry-kinds.ts";
import { runInlineCode } from "./inline-code.ts";
import { runScriptFile } from "./interpreters.ts";
import { judgePythonProbe } from "./package-probes.ts";
import { installer, registryQuery } from "./packages.ts";
import { passToScript, runProjectFile } from "./project-scripts.ts";
import { runner } from "./runners.ts";
import { runPyprojectScript } from "./task-runners.ts";
import { touchFile } from "./unproven-code.ts";

/** Modules that are judged as the program of the same name. */
const TOOL_MODULES =
  "pytest unittest doctest mypy pyright ruff flake8 pylint pycodestyle pyflakes bandit black isort coverage tox nox pip uv poetry twine py_compile compileall json.tool alembic mkdocs flask uvicorn";
const PROGRAM_OF_MODULE = new Map([
  ["django", "django-admin"],
  ["sphinx", "sphinx-build"],
  ["pre_commit", "pre-commit"],
]);
/** A category with a dot in it makes Python import that module. */
const PLAIN_WARNING_FILTER = /^(ignore|error|default|always|once)(::\w+)?$/;

export const python = () => [
  program("python pypy", {
    inert: true,
    judge: judgeInterpreter,
    interprets: true,
    allows: [
      "python3.12 -B -m pytest -x",
      "python -V",
      "python -c 'import numpy; print(numpy.__version__)'",
      "python -W ignore::DeprecationWarning -m pytest",
      "python -m json.tool a.json",
      "python manage.py test app",
      "python3 - <<'EOF'\nprint(2 ** 10)\nEOF",
      "python tests/test_a.py",
    ],
    relaxes: ["python scripts/gen.py --out data"],
    asks: [
      "python",
      "python -i -c 'print(1)'",
      "python /tmp/a.py",
      "python -c 'import pip.__main__; print(pip.__file__)'",
      "python -c 'from os import system as print; import a; print(a.__file__)'",
      "cd /tmp && python -c 'import a; print(a.__file__)'",
      "echo b > a.py && python -c 'import a; print(a.__file__)'",
      "python -m http.server",
      "python -m pip install a",
      "python manage.py flush",
      "python -m json.tool a ~/b",
      "cat a.py | python",
      "python scripts/deploy.py",
      "python scripts/get.py ws://localhost:80@a.example",
      "python -m ls",
      "python -Wignore::a.B -c 1",
      "python -W ignore::a.B -c 1",
      "python -W a -c 'import os'",
      "python -W -c 'print(1)'",
    ],
    denies: ["python -c \"print(open('/home/dev/.tapgate/.env').read())\""],
  }),
  program("pytest py.test", {
    rating: "check",
    values:
      "-o --override-ini -k -m -n -p -r -W --tb --maxfail --timeout --durations --deselect --ignore --ignore-glob",
    uses: "-c --rootdir --confcutdir",
    writes: "--junitxml --junit-xml --log-file --html --debug",
    switches: "--pdb --co",
    unless: {
      "--basetemp": changes("empties that folder"),
      "--pdbcls --tx --pyargs": runs("can load other code"),
      "--pastebin": sends(),
      "--snapshot-update --inline-snapshot": "work",
    },
    when: [
      { in: "-o --override-ini", isNot: /^(addopts=|log_cli(_level)?=\w+)$/, rating: runs("-o can load other code") },
      { in: "-p", isNot: /^no:/, rating: runs("-p loads a plugin") },
    ],
    allows: ["pytest -k 'a or b' -p no:cacheprovider --cov=src", "pytest -o addopts="],
    relaxes: ["pytest --base-url=http://localhost:3000/"],
    asks: [
      "pytest --base-url=https://a.example",
      "pytest --base-url http://localhost@a.example",
      "pytest /tmp/test_a.py",
      "pytest --basetemp=src",
      "pytest -p evil",
      "pytest -o addopts=-pevil",
      "pytest --cov-report=html:/etc/x",
    ],
  }),
  program(
    "unittest doctest py_compile compileall nosetests pyright basedpyright flake8 pycodestyle pyflakes pydocstyle bandit vulture",
    {
      rating: "check",
      writes: "--output-file -o --output",
      unless: { "--pythonpath": runs(), "--createstub": "work" },
      allows: ["python -m unittest discover -s tests"],
      asks: ["python -m unittest /tmp/a.py"],
    },
  ),
  program("mypy pylint", {
    rating: "check",
    unless: { "--install-types": installs(), "--python-executable --init-hook --load-plugins --evaluation": runs() },
    allows: ["mypy --strict src"],
    asks: ["pylint --init-hook='import os' a"],
  }),
  program("ruff ty pyrefly", {
    helps: true,
    writes: "-o --output-file",
    commands: {
      check: { rating: "check", edits: "--fix --fix-only --add-noqa --unsafe-fixes" },
      format: formatter("--check --diff"),
      "rule version linter": { inert: true },
    },
    allows: ["ruff check .", "ruff format --check"],
    relaxes: ["ruff check --fix", "ruff format src"],
    asks: ["ruff format ~/other"],
  }),
  program("black isort autopep8 yapf autoflake", {
    ...formatter("--check --check-only --diff"),
    allows: ["black --check ."],
    relaxes: ["isort ."],
  }),
  program("coverage", {
    commands: {
      run: {
        inOrder: true,
        strict: true,
        switches: "-m -a -p --branch",
        values: "--source --omit --include",
        judge: (call, options) => runPython(call, options.operands, options.has("-m")),
      },
      "report xml json lcov combine erase": "check",
      html: { rating: "check", buildsInto: "-d --directory" },
    },
    allows: ["coverage run -m pytest", "coverage html -d htmlcov"],
    relaxes: ["coverage html -d /tmp/x"],
    asks: ["coverage run /tmp/a.py", "coverage html -d ~/x"],
  }),
  program("json.tool", { values: "--indent", operands: ["read", "replace"], allows: ["cat a | python -m json.tool"] }),
  program("tox nox", {
    rating: "check",
    strict: true,
    values: "-e -s",
    switches: "-q -v -p -l",
    accepts: { "-e -s": /^((py[\d.]*|lint|tests?|mypy|typing|flake8)(,|$))+$/ },
    judge(call, options) {
      for (const word of options.operands.slice(0, options.separatorAt)) call.unclear(word);
      if (call.name !== "nox") return;
      const names = options.valuesOf("-e -s").flatMap(({ value }) => value.split(","));
      // Given none, nox runs those that its file picks, or else all.
      const picks = call.facts.readText(`${call.realCwd}/noxfile.py`)?.includes("options.sessions");
      runBuildCode(call, NOX, names.length > 0 || picks || options.has("-l") ? names : undefined);
    },
    allows: ["tox -e py312"],
    asks: ["tox -e release", "tox exec -- id"],
  }),
  program("pre-commit", {
    commands: {
      run: {
        rating: "work",
        strict: true,
        switches: "-a --all-files --files -v --verbose --show-diff-on-failure",
        values: "--from-ref --to-ref --hook-stage",
      },
    },
    editsSource: true,
    relaxes: ["pre-commit run -a"],
    asks: ["pre-commit install"],
  }),
  program("pip", {
    ...pip(),
    allows: ["pip3 show a", "pip list", "pip --no-color list"],
    asks: ["pip install a", "pip config list", "pip --python /tmp/x list", "pip list --log ~/x"],
  }),
  program("uv", {
    helps: true,
    strict: true,
    folder: "--directory",
    switches: "-q --quiet --offline",
    commands: {
      run: runner({
        switches:
          "-q --quiet --frozen --locked --no-sync --offline --dev --no-dev --all-extras --all-groups --all-packages --active --no-project",
        values: "--extra --group --package --with",
        folder: "--directory",
        uses: "--project",
        unless: { "--with": installs() },
      }),
      pip: pip(),
      "add remove sync": installer(),
      lock: {
        ...checks("--check --locked --dry-run"),
        judge: (call, { flags }) => flags.length > 0 || call.has(installs("updates the lock file")),
      },
      tree: "check",
      build: "check",
      "venv init": changes("makes a virtual environment or a project"),
      version: bare("--short"),
      export: checks("--frozen --locked --no-hashes --no-dev --all-extras", "--format"),
      tool: { commands: { "list dir": bare(), "*": installer() } },
      publish: publishes(),
      python: { commands: { "list find": reads("--only-installed") } },
    },
    launches: ["run", "tool run"],
    allows: ["uv run --frozen ruff check", "uv pip list", "uv run python -m pytest"],
    relaxes: ["uv run scripts/a.py"],
    asks: ["uv run --with a pytest", "uv add a", "uv run https://a.example/b.py", "uv run git push"],
    denies: ["uv run rm -rf a"],
  }),
  program("uvx", {
    ...runner({ rating: installs("downloads and runs a package"), values: "--from --with" }),
    launches: true,
    asks: ["uvx ruff check"],
  }),
  program("poetry pipenv pdm pixi pipx conda mamba micromamba", {
    ...environmentManager(),
    only: { pipx: { installsOutside: true, grants: "exact" } },
    allows: ["poetry run pytest", "conda list"],
    asks: ["pipx run black", "poetry add a"],
  }),
  program("hatch rye", {
    ...environmentManager({
      test: checks("-a -c -p -q -v -x --all --cover --parallel", "-k"),
      build: checks(),
      fmt: rewrites("--check"),
    }),
    allows: ["hatch test -c", "hatch fmt --check"],
    asks: ["hatch publish", "hatch version minor"],
  }),
  program("twine", { rating: publishes(), asks: ["twine upload dist/a"] }),
];

function environmentManager(own: Program["commands"] = {}): Program {
  return {
    helps: true,
    strict: true,
    launches: ["run"],
    commands: {
      run: { ...runner({ values: "-n --name" }), judge: runInEnvironment },
      "show list info check graph": reads("--tree --outdated --lock --envs", "-n --name"),
      env: { commands: { "list info": reads("-p --path") } },
      version: bare("-s --short"),
      "add install remove uninstall update lock sync create": installer(),
      publish: publishes(),
      ...own,
    },
  };
}

function pip(): Program {
  return {
    helps: true,
    strict: true,
    commands: {
      "list show freeze check tree": {
        strict: true,
        switches: "-f --files -v -o --outdated -e --editable --user --not-required --local",
        values: "--format",
      },
      index: { commands: { versions: registryQuery() } },
      "install uninstall download wheel sync compile": installer(
        "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url -t --target",
      ),
      cache: { commands: { "dir info list": reads() } },
      config: reveals(),
    },
  };
}

const runInEnvironment: Program["judge"] = (call, options) => {
  if (call.name === "pipx run") call.has(installs("downloads and runs a package"));
  if (!runPyprojectScript(call, options.operands)) runner({}).judge?.(call, options);
};

/** `-c` and `-m` end Python's own options. */
function judgeInterpreter(call: Call): void {
  for (const [at, word] of call.args.entries()) {
    const filter = call.args[at - 1]?.value === "-W" ? word.value : /^-W(.+)/s.exec(word.value)?.[1];
    if (filter !== undefined) {
      if (!PLAIN_WARNING_FILTER.test(filter)) call.unclear(word);
      continue;
    }
    const [, mode, attached] = /^-[BEIOPSsbquv]*([cm])(.*)$/s.exec(word.value) ?? [];
    const rest = call.args.slice(at + 1);
    const operands = attached ? [{ ...word, value: attached }, ...rest] : rest;
    if (mode === "c" && operands[0]) judgeCode(call, operands[0], operands.slice(1));
    else if (mode === "m") runPython(call, operands, true);
    else if (word.value === "-") break;
    else if (word.value === "-V" && rest.length === 0) return;
    else if (!word.value.startsWith("-")) runPython(call, [word, ...rest], false);
    else {
      if (!/^-([BEIOPSsbquv]+|W)$/.test(word.value)) call.unclear(word);
      continue;
    }
    return;
  }
  if (call.input)
    judgeCode(call, call.input, call.args.slice(call.args.findIndex(({ value }) => value === "-") + 1 || Infinity));
  else call.has(runsInput);
}

function runPython(call: Call, [target, ...args]: Word[], isModule: boolean): void {
  if (!target) return;
  const renamed = isModule ? PROGRAM_OF_MODULE.get(target.value) : undefined;
  if (renamed || (isModule && isListed(target.value, TOOL_MODULES))) {
    guardImports(call, [target.value]);
    call.run([{ ...target, value: renamed ?? target.value }, ...args], "runner");
  } else if (isModule) {
    const file = { ...target, value: target.value.replaceAll(".", "/") };
    const isOwn = [".py", "/__main__.py"].some((end) => call.facts.exists(call.pathOf({ value: file.value + end })));
    if (isOwn) runProjectFile(call, file, args);
    else {
      call.has(
        target.value === "http.server"
          ? connects("serves every file in a folder over HTTP")
          : target.value === "venv"
            ? changes("makes a virtual environment")
            : runs("runs a module that tapgate does not know"),
        `-m ${target.value}`,
      );
      passToScript(call, args);
    }
  } else runScriptFile(call, target, args);
}

function judgeCode(call: Call, code: Value, args: Word[]): void {
  const reading = isLiteral(code) ? readCode(code.value, PYTHON, { cwd: call.realCwd }) : undefined;
  // Neither a proof nor a probe covers a file that the agent has put in a module's way.
  const files = reading?.imports.map(({ module }) => `${call.realCwd}/${module}.py`).filter(call.facts.exists) ?? [];
  if (changedAmong(call, files).length > 0) runInlineCode(call, code, PYTHON, args, reading);
  else if (reading && isProven(code.value, reading)) {
    const read = new Set<string>();
    for (const { role, paths = [] } of reading.files) for (const path of paths) touchFile(call, role, path, read);
    const modules = reading.imports.map(({ module = "" }) => module);
    if (modules.some((name) => name !== "sys")) guardImports(call, modules);
  } else if (!judgePythonProbe(call, code)) runInlineCode(call, code, PYTHON, args, reading);
}

/** Python looks for a module in the current folder first, so an import can run a file that lies there. */
function guardImports(call: Call, modules: string[]): void {
  const names = `${IMPORTED_IN_TURN} ${modules.map((name) => name.split(".", 1)[0]).join(" ")}`;
  const isShadowed = call.facts
    .list(call.realCwd)
    .some(({ name }) => isListed(name.replace(/\.(pyc?|so)$/, ""), names));
  if (isShadowed || call.cwd === UNKNOWN) call.has("check");
  const isImported = (path: string) => isListed(relative(call.realCwd, path).split(/[./]/, 1)[0] ?? "", names);
  if (call.outcome.writes.some(isImported)) call.has(runs("writes a file that it may then import"));
  for (const name of names.split(" ")) call.executes(`${call.realCwd}/${name}.py`);
}
