import { LOOPBACK_URL } from "../../base/loopback.ts";
import { changes, destroys, migrates, type Program, program, reveals, runs } from "../engine/program.ts";
import { checks, rewrites, works } from "./entry-kinds.ts";

const rollsBack = destroys("can drop the database's tables");
const addsFile = (switches = "", values = "") => works("adds a migration file", switches, values);

/** Tools that keep a database's schema. They may say where it stands and write migration files, but not apply them. */
export function migrations() {
  const rules = "-d --dialect -r --rules -e --exclude-rules -p --processes";
  return [
    program("prisma", {
      helps: true,
      switches: "-v",
      commands: {
        "validate version": { ...checks("--json"), uses: "--schema" },
        generate: { rating: "work", does: "writes the database client" },
        format: { ...rewrites("--check"), uses: "--schema" },
        migrate: {
          commands: { status: { ...checks(), uses: "--schema" }, "dev reset": rollsBack, "deploy resolve": rollsBack },
        },
        db: destroys("can change or drop a database's tables"),
      },
      allows: ["prisma migrate status"],
      relaxes: ["prisma generate"],
      asks: ["prisma migrate reset", "prisma db push"],
    }),
    program("drizzle-kit", {
      helps: true,
      commands: {
        check: "check",
        generate: { rating: "work", does: "adds a migration file" },
        "migrate push drop": rollsBack,
      },
      relaxes: ["drizzle-kit generate"],
      asks: ["drizzle-kit push"],
    }),
    program("knex sequelize sequelize-cli typeorm", {
      commands: {
        "migrate:status migrate:list migrate:currentVersion db:migrate:status migration:show": {
          ...checks(),
          uses: "-d --dataSource --knexfile",
        },
        "migrate:make migration:create migration:generate": { ...addsFile("", "--name"), uses: "-d --dataSource" },
        "migrate:latest migrate:up db:migrate migration:run": migrates(),
        "migrate:rollback migrate:down db:migrate:undo migration:revert": rollsBack,
      },
      allows: ["knex migrate:status"],
      asks: ["knex migrate:status --env production", "knex --knexfile=/tmp/a.js migrate:status", "sequelize db:drop"],
    }),
    program("alembic", {
      helps: true,
      strict: true,
      uses: "-c --config",
      commands: alembicCommands(),
      allows: ["alembic -c db/alembic.ini current"],
      relaxes: ["alembic revision --autogenerate -m 'Add orders'"],
      asks: ["alembic upgrade head", "alembic -x url=a current"],
    }),
    program("manage.py django-admin", {
      ...django(),
      allows: [
        "python manage.py test app",
        "./manage.py showmigrations",
        "./manage.py makemigrations --check --dry-run",
        "./manage.py migrate --plan",
        "./manage.py sqlmigrate shop 0002 --backwards",
      ],
      relaxes: [
        "python manage.py makemigrations",
        "./manage.py runserver 8001",
        "./manage.py makemigrations --check --merge",
      ],
      asks: [
        "python manage.py flush",
        "./manage.py migrate",
        "./manage.py migrate --check --run-syncdb",
        "./manage.py test --pdb",
        "uv run manage.py dbshell",
        "python manage.py test --settings=shop.production",
        "python manage.py runserver 0.0.0.0:8000",
        "python /tmp/manage.py test",
      ],
    }),
    program("flyway liquibase dbmate goose", {
      strict: true,
      commands: {
        // Flyway runs every command that it is given.
        "info status validate history version": { ...checks("--verbose"), commands: {} },
        "new create": {
          ...addsFile(),
          // `dbmate create` makes the database.
          judge: (call) => /^(dbmate new|goose create)$/.test(call.name) || call.has(migrates()),
        },
        "migrate up update": migrates(),
        "clean undo down rollback redo": rollsBack,
      },
      allows: ["flyway info", "dbmate status"],
      relaxes: ["dbmate new add_orders"],
      asks: ["dbmate create", "flyway info clean", "flyway clean", "dbmate -u postgres://a.example status"],
    }),
    program("diesel sqlx", {
      helps: true,
      commands: {
        "migrate migration": {
          commands: {
            "list info pending": checks(),
            "add generate": addsFile("-r"),
            run: migrates(),
            "revert redo": rollsBack,
          },
        },
        "print-schema": checks(),
        prepare: rewrites("--check", "--workspace"),
      },
      allows: ["sqlx migrate info", "diesel migration list"],
      asks: ["sqlx database drop", "diesel migration redo"],
    }),
    program("dbt", {
      helps: true,
      commands: {
        "parse ls list": checks("-q --quiet --no-partial-parse", "-s --select --exclude --resource-type --output"),
        "compile run build seed snapshot test run-operation": changes("runs queries in the warehouse"),
      },
      actsElsewhere: true,
      allows: ["dbt ls -s orders", "dbt parse --no-partial-parse"],
      asks: ["dbt run", "dbt compile", "dbt ls --target prod"],
    }),
    program("sqlfluff", {
      commands: {
        "lint parse": checks("-v -n --nocolor --nofail --disable-progress-bar", `${rules} -f --format`),
        "fix format": rewrites("", "-v", rules),
        "rules dialects version": checks(),
      },
      allows: ["sqlfluff lint models", "sqlfluff lint -p 4 -e LT05 models", "sqlfluff rules"],
      relaxes: ["sqlfluff fix models"],
    }),
  ];
}

/** `flask db` has them too, and adds `migrate`. */
export function alembicCommands(): Program["commands"] {
  return {
    "current history heads branches show check": checks("-v -i --verbose --indicate-current", "-r --rev-range"),
    "revision merge migrate": addsFile("--autogenerate", "-m --message --rev-id"),
    "upgrade stamp": migrates(),
    downgrade: rollsBack,
  };
}

function django(): Program {
  const looks = (switches: string, values = ""): Program => ({
    ...checks(`--noinput --no-input --no-color --traceback ${switches}`, `-v --verbosity ${values}`),
    switchesLike: [/^--settings=[\w.]*(test|testing|ci)(_?settings)?$/],
  });
  return {
    helps: true,
    commands: {
      test: {
        rating: "check",
        switchesLike: looks("").switchesLike,
        values: "-k",
        unless: { "--settings": changes("may run against another environment"), "--testrunner --pdb": runs() },
      },
      "check showmigrations sqlmigrate help version": looks(
        "-l -p --list --plan --deploy --list-tags --backwards",
        "-t --tag --fail-level",
      ),
      makemigrations: {
        ...looks("--check --dry-run --empty --merge", "-n --name"),
        judge: (call, options) =>
          options.has(options.has("--merge") ? "--dry-run" : "--check --dry-run") ||
          call.raiseRoutine("project-work", "adds migration files"),
      },
      migrate: {
        ...looks("--plan --check --fake --fake-initial --run-syncdb"),
        judge: (call, options) =>
          options.has(options.has("--run-syncdb") ? "--plan" : "--plan --check") || call.has(migrates()),
      },
      "startapp makemessages compilemessages": works("writes files in the project", "-a --all", "-l --locale"),
      runserver: {
        ...works("starts the project's dev server", "--noreload"),
        when: [{ in: "operands", isNot: [/^\d+$/, LOOPBACK_URL], rating: changes("opens a port to the network") }],
      },
      "flush loaddata": destroys("can delete or overwrite the database's data"),
      "shell shell_plus dbshell": runs("runs any code against the application's data"),
      "diffsettings dumpdata": reveals(),
    },
  };
}
