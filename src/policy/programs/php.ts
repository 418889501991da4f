import { changes, destroys, migrates, type Program, program, reveals, runs, sends } from "../engine/program.ts";
import { judgeLaravelTests } from "../variables/laravel-database.ts";
import { checks, rewrites, works } from "./entry-kinds.ts";
import { checkFlags } from "./runners.ts";

/** What every Symfony console takes. `--env` is left out, since it picks the database. */
const CONSOLE = "-n -q -v --no-interaction --quiet --verbose --ansi --no-ansi";
const TEST_ENVIRONMENT = [/^--env=test(ing)?$/];

export const php = () => [
  program("phpunit pest paratest", {
    ...testRunner(),
    allows: ["vendor/bin/phpunit --filter testCart --testdox"],
    relaxes: ["phpunit --migrate-configuration", "phpunit --testdox-text README.md"],
    asks: ["phpunit -d auto_prepend_file=a", "paratest --passthru-php=-dauto_prepend_file=a"],
  }),
  program("phpstan psalm phpmd deptrac", {
    rating: "check",
    edits: "--alter --refactor",
    writes: "--generate-stubs --generate-json-map --reportfile",
    switches: "--report",
    unless: {
      "-b -i --init --generate-baseline --set-baseline --update-baseline": "work",
      // `--fix` and `--watch` are other names for PHPStan's `--pro`.
      "-d --pro --fix --watch --review": runs("loads other code"),
      "--shepherd": sends(),
    },
    allows: ["vendor/bin/phpstan analyse src --level=8"],
    relaxes: ["phpstan analyse -b", "psalm --update-baseline", "psalm -i"],
    asks: ["phpstan analyse --pro", "psalm --shepherd"],
  }),
  program("phpcs", {
    rating: "check",
    unless: {
      "--config-set --config-delete": changes("changes the tool's own settings"),
      "-d": runs("loads other code"),
    },
    // Settings such as `php_path`, given with `--runtime-set`, name a program that a sniff runs.
    when: [{ in: "operands", is: /_path$/, rating: runs(), quoted: true }],
    allows: ["phpcs --standard=PSR12 --runtime-set testVersion 8.1 src"],
    asks: ["phpcs --config-set php_path a", "phpcs --runtime-set php_path x src"],
  }),
  program("parallel-lint", {
    rating: "check",
    unless: { "-p --git": runs() },
    allows: ["parallel-lint --exclude vendor ."],
    asks: ["parallel-lint -p x src", "parallel-lint --blame --git x src"],
  }),
  program("pint phpcbf", {
    ...rewrites("--test", `${CONSOLE} --dirty --parallel`, "--preset --format --diff"),
    allows: ["vendor/bin/pint --test"],
    relaxes: ["vendor/bin/pint --dirty"],
  }),
  program("php-cs-fixer rector", {
    commands: {
      "fix process": rewrites(
        "--dry-run",
        `${CONSOLE} --diff --no-progress-bar --clear-cache`,
        "--format --allow-risky",
      ),
      check: checks(`${CONSOLE} --diff`, "--format"),
    },
    allows: ["vendor/bin/php-cs-fixer fix --dry-run --diff"],
    relaxes: ["vendor/bin/rector process src"],
    asks: ["php-cs-fixer self-update"],
  }),
  program("artisan", {
    ...artisan(),
    allows: ["php artisan test --filter=CartTest", "php artisan migrate:status", "./artisan route:list --path=api"],
    relaxes: [
      "php artisan make:model Order -mf",
      "php artisan config:clear",
      "php artisan serve",
      "php artisan route:cache",
    ],
    asks: [
      "php artisan migrate",
      "php artisan migrate:fresh",
      "php artisan config:cache",
      "php artisan test --env=production",
      "php artisan config:show database",
      "php artisan make:model Order --force",
      "php artisan make:job Ship -f",
      "php artisan app:anything",
      "php /tmp/artisan list",
    ],
  }),
  program("console", {
    ...symfony(),
    allows: [
      "php bin/console debug:router",
      "bin/console lint:twig templates",
      "bin/console debug:container --deprecations",
    ],
    relaxes: ["php bin/console cache:clear"],
    asks: [
      "php bin/console doctrine:fixtures:load -n",
      "bin/console d:d:d --force",
      "bin/console debug:container --env-vars",
      "bin/console",
    ],
  }),
];

function testRunner(): Program {
  return {
    rating: "check",
    values: "--filter --group --testsuite",
    uses: "-c --configuration",
    switchesLike: TEST_ENVIRONMENT,
    switches: "--testdox --list-tests",
    writes: "--log-junit --log-teamcity --testdox-html --testdox-text --testdox-xml --list-tests-xml",
    unless: {
      ...checkFlags(),
      "-d --passthru --passthru-php": runs("loads other code"),
      "--init --generate-configuration --migrate-configuration --generate-baseline": "work",
      "--env": changes("runs against another environment's database"),
    },
    judge(call, options) {
      const configurations = options.valuesOf("-c --configuration").map((file) => call.pathOf(file));
      if (!options.has("--list-tests")) judgeLaravelTests(call, configurations);
    },
  };
}

function looks(switches: string, values: string): Program {
  return { ...checks(`${CONSOLE} ${switches}`, values), switchesLike: TEST_ENVIRONMENT };
}

function artisan(): Program {
  const makes =
    "cast command controller enum event exception factory job listener mail middleware migration \
notification observer policy provider request resource rule seeder test";
  const adds = (own: string) =>
    works(
      "adds source files",
      `${CONSOLE} ${own} -m -c -s -r -a --api --resource --migration --factory --unit --pest --invokable`,
      "--model --table --create",
    );
  return {
    helps: true,
    switches: "-V",
    commands: {
      test: testRunner(),
      "list help about env route:list migrate:status event:list schedule:list channel:list model:show db:table queue:failed":
        looks("--json --pending --except-vendor --only-vendor", "--path --name --method --only --sort"),
      // To the others, `-f` means `--force`.
      "make:model": adds("-f"),
      [makes.replace(/\w+/g, "make:$&")]: adds(""),
      "config:clear route:clear view:clear event:clear": works("clears generated files", CONSOLE),
      // With `config:cache`, the tests would ignore their own settings and use the development database.
      "view:cache route:cache": works("writes generated files", CONSOLE),
      serve: works("starts the project's dev server", CONSOLE, "--port"),
      "migrate db:seed": migrates(),
      "migrate:fresh migrate:refresh migrate:reset migrate:rollback db:wipe": destroys("drops the database's tables"),
      "key:generate": destroys("replaces the key that the data is encrypted with"),
      "config:show env:decrypt": reveals(),
      "tinker db": runs("runs any code against the application's data"),
    },
  };
}

function symfony(): Program {
  const debug = "debug:router debug:container debug:autowiring debug:event-dispatcher debug:twig debug:messenger";
  const lint = "lint:twig lint:yaml lint:container lint:xliff";
  const doctrine = "doctrine:migrations:status doctrine:migrations:list doctrine:schema:validate doctrine:mapping:info";
  return {
    helps: true,
    switches: "-V",
    commands: {
      [`list help about ${debug} ${lint} ${doctrine}`]: looks(
        "--all --show-controllers --skip-sync --show-hidden --tags --types --deprecations",
        "--format --tag",
      ),
      "cache:clear cache:warmup": { ...looks("--no-warmup", ""), rating: "work", does: "rebuilds the cache" },
      "make:migration doctrine:migrations:diff": works("adds a migration file", CONSOLE),
      "doctrine:migrations:migrate": migrates(),
      "doctrine:database:create": changes("adds a database"),
      "doctrine:fixtures:load doctrine:schema:update": destroys("can delete the database's data"),
      "doctrine:query:sql dbal:run-sql": runs("can read or change anything in a database"),
      "debug:config debug:dotenv secrets:list secrets:reveal": reveals(),
    },
  };
}
