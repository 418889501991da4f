import { expect, test } from "vitest";
import { sandbox } from "../support/fixtures.ts";
import { judge } from "./judge.ts";

function ruleIn(files, command) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(`${box.project}/${name}`, text);
  const { decision, rule } = judge(command, { cwd: box.project, userHome: box.userHome });
  return decision === "allow" ? decision : rule;
}

const rake = (Rakefile) => [{ Rakefile }, "rake test"];
const groovy = (text) => [{ "build.gradle": text }, "./gradlew test"];
const kotlin = (text) => [{ "settings.gradle.kts": "", "app/build.gradle.kts": text }, "./gradlew check"];
const pom = (phase) => ({
  "pom.xml": `<execution><phase>${phase}</phase><executable>git</executable><argument>push</argument><argument>-f</argument></execution>`,
});
const NOXFILE =
  '@nox.session\ndef tests(session):\n    session.run("pytest", *session.posargs)\n\n@nox.session\ndef sync(session):\n    session.run("git", "push", "-f", external=True)\n';
const PUSHES = "task sync(type: Exec) {\n  commandLine 'git', 'push', '--force'\n}\n";

test.each([
  ["force-push", ...rake('task :sync do\r\n  system("git", "push", "-f")\r\nend\r\ntask test: [:sync]\r\n')],
  ["force-push", ...rake('def sync\n  `git push -f origin #{branch}`\nend\ntask "test" do\n  sync\nend\n')],
  ["publish", ...rake("task :test do\n  sh <<~SH\n    ls\n    gem push a.gem\n  SH\nend\n")],
  ["destroy", ...rake("sh %w[git reset --hard]\ntask :test\n")],
  ["destroy", ...rake('task(:test) { rm_rf "src" }\n')],
  ["push", { Rakefile: "", "lib/tasks/a.rake": 'task :test do\n  sh "git push"\nend\n' }, "rake test"],
  [
    "allow",
    ...rake('task :test do\n  # sh "git push -f"\n  sh "bundle exec rspec #{ENV["A"]}"\n  rm_rf "coverage"\nend\n'),
  ],
  ["allow", ...rake('desc "Run before you ship"\ntask :test\ntask ship: :test do\n  sh "git push -f"\nend\n')],
  ["force-push", ...groovy(`${PUSHES}compileJava {\n  dependsOn 'sync'\n}\n`)],
  ["force-push", ...groovy("test.doLast {\n  'git push -f'.execute()\n}\n")],
  [
    "publish",
    ...groovy("test {\n  doLast {\n    exec {\n      executable 'npm'\n      args 'publish'\n    }\n  }\n}\n"),
  ],
  [
    "allow",
    ...groovy(`${PUSHES}publish.dependsOn sync\nsync.dependsOn test\ndef sha = 'git rev-parse HEAD'.execute()\n`),
  ],
  [
    "force-push",
    ...kotlin(
      'val sync by tasks.registering(Exec::class) {\n  commandLine("git", "push", "-f")\n}\ntasks.named("test") { finalizedBy(sync) }\n',
    ),
  ],
  [
    "destroy",
    ...kotlin('tasks.withType<Test> {\n  doFirst { exec { commandLine = listOf("sh", "-c", "dropdb shop") } }\n}\n'),
  ],
  ["allow", ...kotlin('tasks {\n  register<Exec>("sync") {\n    commandLine("git", "push", "-f")\n  }\n}\n')],
  ["force-push", { "magefile.go": 'func Test() error {\n\treturn sh.Run("git", "push", "-f")\n}\n' }, "mage test"],
  ["force-push", { "build.sbt": 'test := {\n  "git push -f".!\n}\n' }, "sbt test"],
  ["force-push", { "noxfile.py": NOXFILE }, "nox"],
  ["allow", { "noxfile.py": NOXFILE }, "nox -s tests"],
  ["allow", { "noxfile.py": `nox.options.sessions = ["tests"]\n${NOXFILE}` }, "nox"],
  ["force-push", { "noxfile.py": `nox.options.sessions = ["sync"]\n${NOXFILE}` }, "nox"],
  ["force-push", pom("test"), "mvn test"],
  ["allow", pom("deploy"), "mvn test"],
])("a build's code is judged as %s: %j", (rule, files, command) => {
  expect(ruleIn(files, command)).toBe(rule);
});

const laravel = {
  artisan: "",
  ".env": "DB_CONNECTION=mysql\nDB_DATABASE=shop\n",
  "tests/Pest.php": "<?php\npest()->use(RefreshDatabase::class);\n",
};
const phpunit = (name, value) => ({ "phpunit.xml": `<php><env name="${name}" value="${value}"/></php>` });

test.each([
  ["destroy", {}],
  ["destroy", phpunit("DB_DATABASE", "shop")],
  ["destroy", { ...phpunit("DB_CONNECTION", "sqlite"), ".env": "DB_CONNECTION=sqlite\n" }],
  ["destroy", { ...phpunit("DB_DATABASE", ":memory:"), "bootstrap/cache/config.php": "" }],
  ["destroy", { ".env.testing": laravel[".env"] }],
  ["allow", phpunit("DB_DATABASE", "testing")],
  ["allow", { ".env.testing": "DB_CONNECTION=mysql\nDB_DATABASE=shop_test\n" }],
  ["allow", { "tests/Pest.php": "<?php\n  // ->use(RefreshDatabase::class)\n" }],
])("Laravel's tests are judged as %s with %j", (rule, files) => {
  expect(ruleIn({ ...laravel, ...files }, "php artisan test")).toBe(rule);
});
