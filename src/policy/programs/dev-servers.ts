import { LOOPBACK_URL } from "../../base/loopback.ts";
import { apply } from "../engine/apply.ts";
import { changes, type Program, program, runs } from "../engine/program.ts";
import { checks } from "./entry-kinds.ts";
import { alembicCommands } from "./migrations.ts";

const ADDRESS_FLAGS = "--host --hostname -H --bind -b --ip";
/** Otherwise, what follows the colon may be a call to any function of any installed module. */
const PLAIN_APP = /^[\w./-]+(:\w*(app|application|api|server)(\(\))?)?$/i;
const namesCode = runs("is given code in place of an application's name");

/** Serves the project while it is worked on. That is ordinary work until it is opened to other machines. */
export function devServer(entry: Program = {}): Program {
  return {
    rating: "work",
    does: "starts the project's dev server",
    ...entry,
    values: `-p --port --mode ${entry.values ?? ""}`,
    switches: `${ADDRESS_FLAGS} ${entry.switches ?? ""}`,
    unless: {
      "--allowed-hosts --disable-host-check --tunnel --inspect": changes("can open the dev server to other machines"),
      ...entry.unless,
    },
    listens: ADDRESS_FLAGS,
  };
}

export const devServers = () => [
  program("uvicorn gunicorn hypercorn", {
    ...devServer({
      strict: true,
      switches: "--reload",
      values: "-w --workers --log-level",
      uses: "--app-dir",
      unless: { "-p": changes("writes its process id to a file") },
      when: [{ in: "operands", isNot: [PLAIN_APP, LOOPBACK_URL], rating: namesCode }],
    }),
    relaxes: [
      "uvicorn app.main:app --reload --host 127.0.0.1 --port 8000",
      "gunicorn -b localhost:8000 'shop:create_app()'",
    ],
    asks: [
      "uvicorn app:app --host 0.0.0.0",
      "gunicorn -b :80 app:app",
      "uvicorn --app-dir /tmp app:app",
      "gunicorn -p /etc/a app:app",
      "hypercorn 'os:system(\"id\")'",
    ],
  }),
  program("flask", {
    helps: true,
    strict: true,
    switches: "--debug",
    uses: "-A --app",
    when: [{ in: "-A --app", isNot: PLAIN_APP, rating: namesCode }],
    commands: {
      run: devServer({ strict: true, switches: "--debug --reload --no-reload --no-debugger" }),
      routes: checks("--all-methods", "-s --sort"),
      shell: runs("runs any code against the application's data"),
      db: { commands: alembicCommands() },
    },
    allows: ["flask --app shop routes", "flask db current", "flask db show head"],
    relaxes: ["flask run", "python -m flask --app shop run --debug --port 5001", "flask db migrate -m 'Add orders'"],
    asks: [
      "flask run -h 0.0.0.0",
      "flask run --host=0.0.0.0",
      "flask --app /tmp/a.py run",
      "flask db upgrade",
      "flask db --directory=/tmp/a current",
      "flask --app 'os:system(\"id\")' routes",
      "flask -A code:interact routes",
    ],
  }),
  program("fastapi", {
    helps: true,
    // `run` listens on every address.
    commands: { dev: devServer({ strict: true, switches: "--reload --no-reload" }) },
    relaxes: ["fastapi dev app/main.py"],
    asks: ["fastapi run app/main.py", "fastapi deploy"],
  }),
  program("air ts-node-dev tsnd webpack-dev-server", {
    ...devServer({ strict: true, switches: "--respawn --transpile-only --hot --open", uses: "-c --config" }),
    relaxes: ["air", "ts-node-dev --respawn src/a.ts"],
    asks: ["air --build.cmd id"],
  }),
  program("parcel", {
    inert: true,
    judge(call) {
      const server = devServer({ strict: true, switches: "--open", uses: "--config" });
      apply(call.args[0]?.value === "build" ? checks("--no-cache --no-source-maps") : server, call);
    },
    allows: ["parcel build src/index.html"],
    relaxes: ["parcel index.html"],
    asks: ["parcel --host=0.0.0.0", "parcel build /tmp/a.html"],
  }),
];
