import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, type Program, program } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, isNumeric } from "../shell/value.ts";
import { MAGE, RAKE, runBuildCode } from "../tasks/build-code.ts";
import { Justfile } from "../tasks/justfile.ts";
import { Makefile } from "../tasks/makefile.ts";
import { runNamedTask } from "../tasks/run.ts";
import { type FindTasks, filesUpFrom, withNeeds } from "../tasks/task.ts";
import { composerScripts, denoTasks, miseTasks, pyprojectScripts, taskfileTasks } from "../tasks/task-tables.ts";
import { isListed } from "../wording.ts";
import { runPackageScript } from "./package-scripts.ts";
import { installer, registryQuery, versionManager } from "./packages.ts";
import { passToScript } from "./project-scripts.ts";
import { runner } from "./runners.ts";
import { runTask } from "./task-names.ts";

const NOT_FOUND = "runs a task whose text tapgate cannot find";
/** The value may end up in a shell command, so it must be the plain path of a file that could be run as a test anyway. */
const PICKS_TEST_FILE = /^TEST=(\w[\w.-]*\/)*(test_\w+\.py|\w+_(test|spec)\.(rb|py))(:\d+)?$/;

/** make and its kin. A task is judged by its body, and by its name where that cannot be read. */
export const taskRunners = () => [
  program("make gmake", {
    strict: true,
    folder: "-C --directory",
    uses: "-f --file --makefile",
    optional: "-j --jobs",
    switches: "-s -k -n -B -w --silent --keep-going --dry-run --always-make --no-print-directory",
    judge: judgeMake,
    installsOutside: "install --install",
    oftenWrapped: true,
    allows: [
      "make",
      "make -j 4 -C lib test lint",
      "make test V=1",
      "make test TEST=tests/test_cart.py",
      "make CFLAGS='-g -O0 -Wall'",
    ],
    relaxes: ["make docs", "make fmt"],
    asks: [
      "make CFLAGS=-fplugin=a.so",
      "make CFLAGS=-Wl,-plugin,a",
      "make CFLAGS='-g; id'",
      "make install",
      "make test deploy",
      "make test SHELL=/tmp/x",
      "make -f - test",
      "make -f /tmp/Makefile",
      "make --eval=a test",
      "make clean",
      "make update-database",
      "make -C /tmp test",
    ],
  }),
  program("just", {
    strict: true,
    inOrder: true,
    uses: "-f --justfile",
    switches: "-l -v -q --list --summary --verbose --quiet",
    judge: judgeJust,
    allows: ["just test", "just --list"],
    relaxes: ["just"],
    asks: ["just release", "just --command id", "just test 'a; id'"],
  }),
  program("task", {
    strict: true,
    folder: "-d --dir",
    switches: "-l -a -v -s -p --list --list-all --summary --verbose --silent --parallel",
    judge(call, options) {
      call.has("check");
      if (options.has("-l -a --list --list-all --summary")) return;
      const names = options.operands.slice(0, options.separatorAt);
      const find = taskfileTasks(call.realCwd, call.facts);
      for (const name of names.length > 0 ? names : [word("default")]) runNamedTask(call, name, find);
      passToRecipe(call, options.operands.slice(names.length));
    },
    allows: ["task lint test", "task --list"],
    asks: ["task deploy", "task test -- 'a; id'"],
  }),
  program("rake mage", {
    strict: true,
    switches: "-l -T -v --tasks --trace",
    judge(call, options) {
      call.has(options.operands.length > 0 || options.has("-l -T --tasks") ? "check" : "work");
      call.executes(call.pathOf({ value: "Rakefile" }));
      const tasks = withoutAssignments(call, options.operands);
      for (const task of tasks) runTask(call, task);
      const names = tasks.length > 0 || options.has("-l -T --tasks") ? tasks.map(({ value }) => value) : ["default"];
      runBuildCode(call, call.name === "mage" ? MAGE : RAKE, names);
    },
    allows: ["rake spec", "rake -T", "rake test TEST=test/cart_test.rb"],
    asks: [
      "rake db:drop",
      "mage release",
      "rake test TEST=../a_test.rb",
      "rake test TEST=db/seeds.rb",
      "rake test 'TEST=$(id)_test.rb'",
    ],
  }),
  program("mise", {
    strict: true,
    commands: {
      ...versionManager().commands,
      "run r": miseRun(),
      tasks: { rating: "check", commands: { "ls deps": "check", run: miseRun() } },
      "use set unset trust settings env fmt generate": changes("changes or shows the toolchain's settings"),
      "*": miseRun(),
    },
    grants: "exact",
    launches: ["exec", "x"],
    allows: ["mise run test", "mise run lint ::: test", "mise ls"],
    asks: ["mise run deploy", "mise implode", "mise install", "mise run test ::: release"],
    denies: ["mise exec -- rm -rf a"],
  }),
  program("poe", {
    ...scriptRunner((call) => pyprojectScripts("poe", call.realCwd, call.facts)),
    allows: ["poe test"],
    asks: ["poe deploy"],
  }),
  program("composer", {
    ...composer(),
    allows: ["composer test", "composer run-script lint", "composer why psr/log", "composer audit"],
    asks: ["composer install", "composer global require a/b", "composer deploy", "composer config a b"],
  }),
];

export const denoTask = () => scriptRunner((call) => denoTasks(call.realCwd, call.facts));

/** `mise run a b ::: c` runs `a` with the argument `b`, and then `c`. */
const miseRun = (): Program => ({
  strict: true,
  inOrder: true,
  switches: "-q -s --quiet --silent",
  judge(call, { operands }) {
    call.has("check");
    const find = miseTasks(call.realCwd, call.facts);
    (operands.length > 0 ? operands : [word("default")]).forEach((operand, at) => {
      if (at === 0 || operands[at - 1]?.value === ":::") runNamedTask(call, operand, find, "work", changes(NOT_FOUND));
      else if (!isListed(operand.value, "::: --")) passToRecipe(call, [operand]);
    });
  },
});

/** Whether the first word names a script of pyproject.toml, which it then runs. */
export function runPyprojectScript(call: Call, [name, ...args]: Word[]): boolean {
  const find = pyprojectScripts(call.name.split(" ", 1)[0] ?? "", call.realCwd, call.facts);
  if (!name || find(name.value).length === 0) return false;
  runPackageScript(call, name, args, withNeeds(name.value, find));
  return true;
}

/** The first operand names a script, which is handed the rest. */
function scriptRunner(tasksOf: (call: Call) => FindTasks): Program {
  return {
    strict: true,
    inOrder: true,
    switches: "-q --quiet",
    judge(call, { operands: [name, ...args] }) {
      const given = args.filter(({ value }, at) => at > 0 || value !== "--");
      if (name) runPackageScript(call, name, given, withNeeds(name.value, tasksOf(call)));
    },
  };
}

function composer(): Program {
  const script = scriptRunner((call) => composerScripts(call.realCwd, call.facts));
  // These load the project's plugins.
  const lists = registryQuery("-D -t -i --direct --tree --installed --locked --strict --no-dev --no-check-publish");
  return {
    helps: true,
    strict: true,
    folder: "-d --working-dir",
    switches: "-n -q -V --no-interaction --quiet --no-ansi",
    commands: {
      exec: runner({}),
      "run run-script": script,
      "list show info outdated validate why depends why-not prohibits licenses audit status check-platform-reqs": {
        ...lists,
        rating: "check",
        operands: "text",
        judge: undefined,
      },
      "dump-autoload dumpautoload": { rating: "work", does: "rewrites the autoloader", strict: true, switches: "-o" },
      "install i update u upgrade remove require reinstall create-project global self-update": installer(),
      config: changes("changes Composer's settings, or shows its logins"),
      "*": script,
    },
  };
}

function judgeMake(call: Call, options: Options): void {
  const { facts, realCwd } = call;
  call.has("check");
  const named = options.valuesOf("-f --file --makefile").map((file) => call.pathOf(file));
  const usual = ["GNUmakefile", "makefile", "Makefile"].map((name) => `${realCwd}/${name}`);

  const goals = withoutAssignments(call, options.operands).filter((goal) => !isNumeric(goal));
  const overrides = options.operands.filter(isLiteral).map(({ value }) => value.split(/=(.*)/s, 2));
  const files = named.length > 0 ? named : usual.filter(facts.exists).slice(0, 1);
  const makefile = new Makefile(
    files,
    realCwd,
    Object.fromEntries(overrides.filter(({ length }) => length > 1)),
    facts,
  );
  call.executes(...usual, ...makefile.files);
  for (const goal of goals) runNamedTask(call, goal, makefile.find, goal.value === "all" ? "check" : "work");
  const first = goals.length === 0 ? makefile.defaultGoal : undefined;
  if (first !== undefined) runNamedTask(call, word(first), makefile.find, "check");
}

function judgeJust(call: Call, options: Options): void {
  call.has("check");
  if (options.has("-l --list --summary")) return;
  const [named] = options.valuesOf("-f --justfile");
  const [found = ""] = filesUpFrom(call.realCwd, "justfile Justfile .justfile JUSTFILE", call.facts);
  const justfile = new Justfile(named ? call.pathOf(named) : found, call.facts);
  const words = withoutAssignments(call, options.operands);
  if (words.length === 0) words.push(word(justfile.defaultRecipe ?? "default"));
  for (let name = words.shift(); name; name = words.shift()) {
    const inModule = justfile.isModule(name.value) ? words.shift() : undefined;
    if (inModule) words.unshift({ ...inModule, value: `${name.value}::${inModule.value}` });
    else {
      runNamedTask(call, name, justfile.find);
      passToRecipe(call, words.splice(0, justfile.arityOf(name.value)));
    }
  }
}

/** A recipe pastes its arguments into shell text. */
function passToRecipe(call: Call, args: Word[]): void {
  for (const arg of args) if (!isLiteral(arg) || !/^[\w:./@,+=-]*$/.test(arg.value)) call.unclear(arg);
  if (args.length > 0) passToScript(call, args);
}

function withoutAssignments(call: Call, operands: Word[]): Word[] {
  const isAssignment = ({ value }: Word) => /^[^-].*=/s.test(value);
  for (const operand of operands.filter(isAssignment)) {
    // A justfile's recipes are read without the values that the command gives.
    if (call.name !== "just" && PICKS_TEST_FILE.test(operand.value)) call.touch(operand, "use");
    else call.sets(operand);
  }
  return operands.filter((operand) => !isAssignment(operand));
}

function word(value: string): Word {
  return { text: value, value };
}
