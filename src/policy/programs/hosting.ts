import { changes, destroys, type Program, program, publishes, reveals, runs, sends } from "../engine/program.ts";
import { devServer } from "./dev-servers.ts";
import { bare, checks, reads, works } from "./entry-kinds.ts";

/**
 * Hosting services and release tools. Their listings pass, except those that print variables or keys.
 * A subcommand that is not listed is rated by its verbs.
 */
export function hosting() {
  const deploys = publishes("deploys to a live service");
  const showsVariables = reveals("shows the service's variables");
  const setsVariables = publishes("changes a live service's variables");
  const showsMachines = withoutJson("prints each machine's variables", "-q --quiet --all", "-a --app");
  return [
    program("vercel vc", {
      ...vercel(),
      rating: deploys,
      grants: "exact",
      allows: ["vercel ls --prod", "vercel env ls preview", "vercel inspect shop.vercel.app --logs", "vercel whoami"],
      asks: [
        "vercel",
        "vercel --prod",
        "vercel ./site",
        "vercel env pull",
        "vercel env rm A",
        "vercel ls --api a",
        "vercel alias inspect a.example",
      ],
    }),
    program("netlify ntl", {
      helps: true,
      commands: {
        "status functions:list watch": bare("--json --verbose"),
        "sites:list": withoutJson("prints all of each site's settings"),
        deploy: deploys,
        "env:list env:get": showsVariables,
        "env:set env:unset env:import env:clone": setsVariables,
        api: publishes("can change anything in the account"),
      },
      grants: "exact",
      allows: ["netlify status"],
      asks: ["netlify deploy --prod", "netlify env:list", "netlify sites:list --json"],
    }),
    program("fly flyctl", {
      helps: true,
      strict: true,
      values: "-a --app",
      commands: {
        "logs releases version": bare("-j -n --json --no-tail --image", "-a --app -r --region -i"),
        status: showsMachines,
        "machine machines": { commands: { "list ls": showsMachines } },
        "apps volumes ips certs checks regions orgs postgres": lists("-j --json", "-a --app -o --org"),
        secrets: { commands: { "list ls": bare("-j --json", "-a --app"), "set unset import": setsVariables } },
        scale: { commands: { show: bare("", "-a --app"), "count vm memory": publishes("resizes a live service") } },
        auth: { commands: { whoami: bare(), token: reveals() } },
        "deploy launch": deploys,
        "ssh console": runs("runs commands on a live machine"),
      },
      actsElsewhere: true,
      grants: "exact",
      allows: ["fly status -a shop", "fly secrets list", "fly machines list -q"],
      asks: [
        "fly deploy",
        "fly apps destroy shop",
        "fly auth token",
        "fly ssh console",
        "fly status --json",
        "fly machine list -j",
      ],
    }),
    program("heroku", {
      helps: true,
      commands: {
        "apps apps:info info ps releases logs addons domains pipelines buildpacks status pg:info auth:whoami whoami":
          bare("-t -A --json --tail --all", "-a --app -r --remote -n --num -d --dyno --source"),
        "config config:get releases:info auth:token pg:credentials:url": showsVariables,
        "config:set config:unset": setsVariables,
        "restart ps:restart ps:scale ps:stop maintenance:on": publishes("changes a live service"),
        "run pg:psql psql": runs("runs commands on a live service"),
      },
      actsElsewhere: true,
      grants: "exact",
      allows: ["heroku logs -n 50 -a shop"],
      asks: ["heroku config", "heroku apps destroy", "heroku pg:reset"],
    }),
    program("wrangler", {
      helps: true,
      commands: {
        whoami: bare(),
        "deployments versions queues": lists("--json", "--name -e --env"),
        secret: { commands: { list: bare("", "--name -e --env"), "put bulk": setsVariables } },
        d1: { commands: { list: bare("--json"), "execute migrations": publishes("can change a live database") } },
        "kv r2 pages": { commands: { "namespace bucket project deployment": lists("--json", "--project-name") } },
        types: { ...works("writes the worker's types"), operands: "replace" },
        dev: devServer({ strict: true, switches: "--local --test-scheduled" }),
        "deploy publish": {
          strict: true,
          operands: "mention",
          switches: "--dry-run --minify",
          values: "-e --env",
          uses: "-c --config",
          buildsInto: "--outdir",
          judge(call, { flags, operands }) {
            // `--dry-run=false` and `--dry-run false` switch it off, and so may a flag that is not listed.
            const isPlain = operands.length === 0 && flags.every(({ listed }) => listed);
            const dryRuns = flags.filter(({ name }) => name === "--dry-run");
            call.has(isPlain && dryRuns.length === 1 && !dryRuns[0]?.value ? "check" : deploys);
          },
        },
      },
      grants: "exact",
      allows: ["wrangler deployments list", "wrangler r2 bucket list", "wrangler deploy --dry-run --outdir dist"],
      relaxes: ["wrangler types", "wrangler dev --port 8788"],
      asks: [
        "wrangler deploy",
        "wrangler deploy --dry-run false",
        "wrangler deploy --dry-run=false",
        "wrangler deploy --dry-run --no-dry-run",
        "wrangler deploy --env --dry-run",
        "wrangler dev --remote",
        "wrangler dev --ip 0.0.0.0",
        "wrangler pages deploy dist",
        "wrangler d1 execute shop --command 'select 1'",
      ],
    }),
    program("firebase", {
      helps: true,
      commands: {
        "projects:list apps:list functions:log hosting:sites:list hosting:channel:list": bare(
          "--json",
          "-P --project --only -n",
        ),
        "functions:list": withoutJson("prints each function's variables", "", "-P --project"),
        "login:list": withoutJson("prints each account's tokens"),
        deploy: deploys,
        "functions:config:get functions:secrets:access auth:export": reveals(),
      },
      grants: "exact",
      allows: ["firebase projects:list"],
      asks: [
        "firebase deploy",
        "firebase login:list --json",
        "firebase functions:list --json",
        "firebase firestore:delete -r users",
      ],
    }),
    program("supabase", {
      helps: true,
      commands: {
        "projects functions branches orgs secrets": lists("", "--project-ref -o --output"),
        migration: { commands: { list: bare("--local --linked"), new: works("adds a migration file") } },
        db: {
          commands: {
            lint: checks("--local", "--level -s --schema"),
            reset: {
              rating: destroys("wipes the database"),
              unless: { "--linked --db-url": publishes("acts on the hosted one") },
            },
            push: publishes("migrates the hosted database"),
          },
        },
        status: reveals("prints the local keys"),
        "start stop": {
          rating: changes("starts or stops the local services"),
          unless: { "--no-backup": destroys("deletes the local data") },
        },
      },
      grants: "exact",
      allows: ["supabase migration list --local", "supabase functions list"],
      relaxes: ["supabase migration new add_orders"],
      asks: ["supabase db reset --linked", "supabase projects api-keys", "supabase status"],
    }),
    program("railway", {
      helps: true,
      commands: {
        "status whoami list logs": bare(
          "-b -d --json --build --deployment",
          "-s --service -e --environment -n --lines",
        ),
        "up redeploy down": deploys,
        "variables run shell": showsVariables,
      },
      grants: "exact",
      allows: ["railway status"],
      asks: ["railway up", "railway variables"],
    }),
    program("pulumi", {
      helps: true,
      commands: {
        "whoami version about": bare(),
        stack: {
          commands: {
            ls: bare("-a -j --all --json", "-s --stack"),
            history: withoutJson("prints each update's settings", "--full-dates", "-s --stack"),
            "output export": reveals(),
          },
        },
        "up update": deploys,
        config: reveals(),
      },
      grants: "exact",
      allows: ["pulumi stack ls", "pulumi stack history -s dev"],
      asks: ["pulumi up", "pulumi destroy", "pulumi stack history --show-secrets"],
    }),
    program("cdk", {
      helps: true,
      commands: {
        "ls list synth synthesize": checks("-q --quiet --all --long"),
        diff: changes("makes a change set in the account, with the role that deploys"),
        "deploy bootstrap watch": deploys,
      },
      actsElsewhere: true,
      grants: "exact",
      allows: ["cdk synth -q"],
      asks: ["cdk deploy", "cdk diff", "cdk synth --app id", "cdk --app=id synth"],
    }),
    program("sam", {
      helps: true,
      commands: { "validate build": { ...checks("--lint --cached"), uses: "-t --template" }, "deploy sync": deploys },
      grants: "exact",
      allows: ["sam validate --lint"],
      asks: ["sam deploy"],
    }),
    program("serverless sls ansible ansible-playbook gsutil s3cmd kamal cap fastlane", {
      rating: publishes("can deploy or change a live service"),
      asks: ["sls deploy", "kamal app exec ls", "fastlane beta"],
    }),
    // Tools that publish or upload with no verb to say so, and that often end a build or a test script.
    program("gh-pages surge semantic-release release-it np standard-version bumpp chromatic eas", {
      rating: publishes("publishes the project or a release of it"),
      asks: ["gh-pages -d dist"],
    }),
    program("electron-builder", {
      rating: changes("packs the application"),
      unless: { "-p --publish": publishes("can publish a release") },
      asks: ["electron-builder -p always"],
    }),
    program("goreleaser", {
      rating: publishes("publishes a release"),
      commands: {
        "check build": {
          ...checks(
            "--clean --snapshot --auto-snapshot --single-target --verbose",
            "--id --skip --timeout -p --parallelism",
          ),
          uses: "-f --config",
          writes: "-o --output",
        },
        release: publishes("publishes a release"),
      },
      allows: ["goreleaser check", "goreleaser build --snapshot --clean"],
      relaxes: ["goreleaser build --single-target -o main.go"],
      asks: ["goreleaser", "goreleaser release --clean"],
    }),
    program("codecov coveralls goveralls", { rating: sends("uploads the coverage report"), asks: ["codecov"] }),
  ];
}

/** A group whose `list` passes. */
function lists(switches = "", values = ""): Program {
  return { commands: { "list ls": bare(switches, values) } };
}

/** A listing whose JSON holds more than its table does. */
function withoutJson(does: string, switches = "", values = ""): Program {
  return { ...bare(switches, values), unless: { "-j --json": reveals(does) } };
}

function vercel(): Program {
  const shows = reads("--prod --logs --wait --no-color", "-S --scope --environment --next -m --meta");
  return {
    helps: true,
    switches: "--prod -y --yes --prebuilt",
    commands: {
      "ls list inspect logs whoami": shows,
      "project projects domains": { commands: { "ls list inspect": shows } },
      // To `alias`, any other word is a deployment to point a domain at.
      "dns alias certs teams": { commands: { "ls list": shows } },
      env: {
        commands: {
          "ls list": shows,
          "pull run": reveals("fetches the project's variables"),
          "add update rm remove": publishes("changes a live service's variables"),
        },
      },
      pull: reveals("fetches the project's variables"),
      "rm remove": destroys("deletes deployments"),
      "link login switch": changes("changes which account or project is used"),
      "dev build": changes("runs the project with its hosted variables"),
      // Any other word is a folder to deploy.
      "*": publishes("deploys or changes a live service"),
    },
  };
}
