import { apply } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { exactPattern } from "../engine/patterns.ts";
import {
  changes,
  connects,
  deletes,
  destroys,
  type Program,
  program,
  publishes,
  reveals,
  runs,
} from "../engine/program.ts";
import { arePlainObjects, isPlainOutput } from "../secrets/cloud-listings.ts";
import { isLiteral } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { bare, checks, reads } from "./entry-kinds.ts";

export const containers = () => [
  program("docker podman nerdctl", {
    inOrder: true,
    strict: true,
    switches: "-v",
    judge: (call, { operands }) => operands.length > 0 && apply(docker(), call.with({ args: operands })),
    oftenWrapped: true,
    // These change what a cluster runs.
    grants: { except: /^(service|stack|swarm|node)\b/ },
    allows: [
      "docker ps -a",
      "docker logs -f --tail 20 web",
      "docker compose -f dev.yml ps",
      "docker image ls",
      "docker ps -n 3 -f status=exited --format '{{.Names}}'",
      "docker top web aux",
      "docker compose volumes",
      "docker compose config --networks",
      "docker buildx ls",
      "docker context show",
      "docker inspect -f '{{.State.Health.Status}}' web",
    ],
    asks: [
      "docker run -v /:/h a",
      "docker inspect web",
      "docker inspect -f '{{json .Config}}' web",
      "docker inspect -f '{{.State.Status}} {{.}}' web",
      "docker -H tcp://a.example ps",
      "docker top web eww",
      "podman images -n --runtime=/tmp/x",
      "podman ps -f --format --runtime=/tmp/x",
      "docker compose config",
      "docker compose config --quiet=false",
      "docker compose -f git@a.example:b/c.git ps",
      "podman container --runtime=/tmp/x ls",
      "docker system prune",
      "docker compose down -v",
      "docker exec web ls",
      "docker exec web rm -rf /data",
      "docker buildx build --push .",
    ],
  }),
  program("docker-compose podman-compose", {
    ...compose(),
    oftenWrapped: true,
    allows: ["docker-compose logs web"],
    asks: ["docker-compose up -d"],
  }),
  program("kubectl oc", {
    helps: true,
    values: "-n --namespace --context -o --output -l --selector -c --container --tail --since --request-timeout",
    unless: {
      "--kubeconfig --kuberc": runs("can run a login helper"),
      "-s --server --raw --token --as --insecure-skip-tls-verify -k --kustomize --filename": connects(
        "reaches something that tapgate cannot see",
      ),
      "--profile --profile-output --cache-dir --log-file --output-directory": changes("writes files"),
    },
    // An output format can take any file for its template, and so print it.
    judge(call, options) {
      if (call.args.some(({ value }) => /(template|jsonpath|columns)-?file/i.test(value))) call.has(reveals());
      else judgeOutput(call, options, []);
    },
    commands: {
      "get describe wait events": {
        ...namesObjects(),
        judge(call, options) {
          if (call.args.some(({ value }) => /secret|oauth(client|access)|\0/i.test(value)) || options.has("--template"))
            call.has(reveals());
          else judgeOutput(call, options);
        },
      },
      "logs top explain version api-resources api-versions": { rating: "read", operands: "text" },
      "cluster-info": { commands: {}, rating: "read" },
      config: {
        commands: {
          "current-context get-contexts get-clusters": "read",
          view: reveals(),
          "use-context": changes("switches to another cluster"),
        },
      },
      auth: { commands: { "can-i whoami": "read" } },
      rollout: {
        judge: (call, options) => judgeOutput(call, options, []),
        commands: {
          "status history": { ...namesObjects(), judge: judgeOutput },
          "restart undo": publishes("replaces running pods"),
        },
      },
      "apply create replace patch edit scale set label annotate": publishes("changes the cluster"),
      "delete drain": destroys("removes things from the cluster"),
      exec: { ...executes("-i -t -q --stdin --tty", "-n --namespace --context -c --container"), inOrder: false },
      "run debug cp attach": runs("runs a command in the cluster"),
      "port-forward": connects("opens a port into the cluster"),
    },
    actsElsewhere: true,
    oftenWrapped: true,
    allows: [
      "kubectl -n a get pods -o wide",
      "kubectl logs -f web",
      "kubectl describe node a",
      "kubectl get svc,ing -o yaml",
      "kubectl get pods -o 'jsonpath={.items[*].status.phase}'",
      "kubectl wait --for=condition=ready pod/web",
    ],
    asks: [
      "kubectl get pods,secrets",
      "kubectl describe pod web",
      "kubectl -o json get cm",
      "kubectl get svc/a pod/b -oyaml",
      "kubectl get pods -o custom-columns=E:.spec",
      "kubectl rollout history deploy/web --revision=2",
      "kubectl wait --for=create secret/a -o yaml",
      "kubectl get pods -o templatefile=/etc/shadow",
      "kubectl -o go-template-file=.env events",
      "kubectl rollout status -f https://a.example/b",
      "kubectl get --raw /api",
      "kubectl delete pod a",
      "kubectl --kubeconfig=a get pods",
      "kubectl cluster-info dump",
      "kubectl exec web -n shop -- ls",
    ],
  }),
  program("helm", {
    helps: true,
    values: "-n --namespace",
    commands: {
      "list ls history version": reads(
        "-A -a -q --all --all-namespaces --short --deployed --failed --pending --no-headers",
        "-n --namespace -o --output --filter --max",
      ),
      "lint template": {
        ...checks(
          "--strict --debug --quiet --with-subcharts --include-crds --skip-tests",
          "--set --set-string --kube-version -n --namespace -s --show-only",
        ),
        uses: "-f --values",
      },
      "repo dependency dep plugin": { commands: { "list ls": reads("", "-o --output") } },
      search: { commands: { repo: reads("-l --versions", "-o --output --version") } },
      "install upgrade rollback push": publishes(),
      "uninstall delete": destroys("removes a release from the cluster"),
      "get status": reveals(),
    },
    actsElsewhere: true,
    allows: ["helm list -A", "helm repo list", "helm history web --max 5", "helm lint chart --with-subcharts --quiet"],
    asks: ["helm template . --post-renderer x", "helm --post-renderer=x template .", "helm repo add a b"],
  }),
  program("minikube colima orbctl limactl", {
    strict: true,
    commands: { "status list ls version ip": bare("--json", "-p --profile") },
    allows: ["colima status"],
    asks: ["minikube delete"],
  }),
  program("orb", {
    strict: true,
    // Any word that is not its own is a command to run in a Linux machine.
    commands: { "status list version": bare() },
    allows: ["orb list"],
    asks: ["orb ip"],
  }),
  program("kind", {
    commands: { get: { commands: { "clusters nodes": reads("", "--name"), kubeconfig: reveals() } }, version: bare() },
    allows: ["kind get clusters"],
    asks: ["kind get kubeconfig"],
  }),
];

function namesObjects(): Program {
  return { rating: "read", operands: "text", unless: { "-f": connects("reads objects that a file names") } };
}

/** Printed whole, most objects show their containers' variables or their own data. */
function judgeOutput(call: Call, options: Options, objects = options.operands): void {
  const isWhole =
    call.name.endsWith(" describe") ||
    options.has("--revision") ||
    options.valuesOf("-o --output").some(({ value }) => !isPlainOutput(value));
  if (isWhole && !arePlainObjects(objects.map(({ value }) => value))) call.has(reveals("can show variables or keys"));
}

function docker(): Program {
  // podman takes its global flags anywhere, and some of them name programs.
  // Whether `-f` and `-n` take a value depends on the subcommand, so no word after a flag goes unseen.
  const lists: Program = {
    ...reads(
      "-a -f -n -q -s -t -l -v --all --quiet --follow --timestamps --no-trunc --no-stream --size --digests --details --latest --verbose --tree",
    ),
    optional: "--tail --since --until --format --filter --last",
    switchesLike: [/^-(f?n)?\d+$/],
  };
  const build: Program = {
    rating: changes("builds an image"),
    unless: { "--push": publishes("sends the image to a registry") },
  };
  const shared: Program["commands"] = {
    "ls list ps images logs port stats df version info show diff": lists,
    top: {
      ...reads(),
      // What follows the container goes to `ps`, which can print variables.
      judge: (call, { operands }) => operands.slice(1).map((word) => word.value !== "aux" && call.unclear(word)),
    },
    inspect: inspects(),
    history: reveals("can show an image's variables"),
    "start stop restart pause unpause kill": changes("starts or stops containers"),
    "tag pull": changes("adds an image to this machine"),
    build,
    "rm rmi": deletes("removes containers or images"),
    prune: destroys("deletes all that is not in use"),
    exec: executes("-i -t -d --interactive --tty --detach", "-u --user -w --workdir"),
    "run create cp": runs("runs a container, which can reach the whole machine"),
    push: publishes("sends an image to a registry"),
  };
  return {
    helps: true,
    commands: {
      ...shared,
      volume: { commands: { "ls list": lists, "rm prune": destroys("deletes a volume's data") } },
      network: { commands: { "ls list inspect": lists, "rm prune": deletes("removes networks") } },
      "container image system context buildx builder": { commands: shared },
      compose: compose(),
    },
  };
}

/** The whole answer holds a container's variables. A format may pick fields that do not. */
function inspects(): Program {
  const harmlessField =
    /\{\{ ?(json )?\.(State|Name|Id|Created|Size|RestartCount|NetworkSettings|Mounts)(\.\w+)* ?\}\}/g;
  return {
    ...reads("", "-f --format --type"),
    judge(call, options) {
      const formats = options.sureValuesOf("-f --format");
      const picksFields = ({ value }: { value: string }) =>
        value.includes("{{") && !value.replace(harmlessField, "").includes("{");
      if (formats.length === 0 || !formats.every((format) => isLiteral(format) && picksFields(format)))
        call.has(reveals("can show a container's variables"));
    },
  };
}

function compose(): Program {
  return {
    helps: true,
    strict: true,
    values: "-p --project-name --profile",
    uses: "-f --file",
    // It fetches a file that is named like a git remote.
    refuses: { "-f --file": /^github\.com\/|:/ },
    commands: {
      "ps ls logs top images port version stats volumes": reads(
        "-a -f -q -t --all --quiet --follow --services --timestamps --no-color --no-log-prefix --no-stream --no-trunc --short",
        "-n --tail --since --until --format --status --filter --index",
      ),
      config: {
        ...reads("-q --quiet --services --volumes --networks --profiles --images"),
        judge(call, { flags }) {
          // `--quiet=false` switches it off.
          if (flags.length === 0 || flags.some(({ value }) => value))
            call.has(reveals("prints the variables that it fills in"));
        },
      },
      up: {
        rating: changes("starts the project's containers"),
        unless: { "-V --renew-anon-volumes": destroys("deletes the data in their unnamed volumes") },
      },
      "start stop restart build pull": changes("starts, stops or builds the project's containers"),
      "down rm": {
        rating: changes("removes the project's containers"),
        unless: { "-v --volumes --rmi": destroys("deletes their data") },
      },
      exec: executes("-T -i -t -d --no-TTY --no-tty --detach", "-u --user -w --workdir --index"),
      run: {
        ...executes("-T -i -t -d --rm --no-deps --build", "-u --user -w --workdir --name"),
        rating: changes("starts a container"),
      },
      push: publishes("sends images to a registry"),
    },
  };
}

/** Takes a container's name, and then a command to run in it. */
function executes(switches: string, values: string): Program {
  return {
    inOrder: true,
    strict: true,
    operands: "mention",
    switches,
    values: `${values} -e --env -v --volume --entrypoint --env-file`,
    unless: {
      "-v --volume --privileged": runs("lets the container reach this machine"),
      "--entrypoint --env-file": runs("changes what the container runs"),
    },
    judge(call, options) {
      const [container, ...words] = options.operands;
      if (!container || words.length === 0) return call.has(runs("runs a command in a container"));
      const variables = options.valuesOf("-e --env");
      const command = variables.length > 0 ? [{ value: "env" }, ...variables, ...words] : words;
      const value = exactPattern(command.map((word) => word.value));
      call.runRemotely(`In ${brief(container)}`, { value, glob: words.some(({ glob }) => glob) });
    },
  };
}
