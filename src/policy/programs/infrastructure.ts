import { apply } from "../apply.ts";
import type { Call } from "../call.ts";
import type { Options } from "../options.ts";
import { changes, connects, deletes, destroys, type Program, program, publishes, reveals, runs } from "../program.ts";
import { isListed } from "../wording.ts";
import { formatter } from "./tool-kinds.ts";

/** Groups of gcloud and az whose listings hold no secrets. */
const CLOUD_GROUPS =
  "account accounts acr aks artifacts auth buckets builds clusters compute config configurations container deployment disks firewall-rules group iam images instances jobs network networks operations projects regions repositories resource service-accounts services sql storage subnets vm vnet zones";

export const infrastructure = () => [
  program("docker podman", {
    inOrder: true,
    strict: true,
    switches: "-v",
    judge: (call, { operands }) => operands.length > 0 && apply(docker(), call.with({ args: operands })),
    allows: ["docker ps -a", "docker logs -f --tail 20 web", "docker compose -f dev.yml ps", "docker image ls"],
    asks: [
      "docker run -v /:/h a",
      "docker inspect web",
      "docker -H tcp://a.example ps",
      "docker compose config",
      "docker system prune",
      "docker compose down -v",
    ],
  }),
  program("docker-compose", { ...compose(), allows: ["docker-compose logs web"], asks: ["docker-compose up -d"] }),
  program("kubectl oc", {
    helps: true,
    values: "-n --namespace --context -o --output -l --selector -c --container --tail --since",
    unless: {
      "--kubeconfig --kuberc": runs("can run a login helper"),
      "-s --server --raw --token --as --insecure-skip-tls-verify -k --kustomize --filename": connects(
        "reaches something that tapgate cannot see",
      ),
      "--profile --profile-output --cache-dir --log-file --output-directory": changes("writes files"),
    },
    commands: {
      "get describe": {
        unless: { "-f": connects("reads objects that a file names") },
        judge(call, options) {
          if (call.args.some(({ value }) => /secret|\0|-file/i.test(value)) || options.has("--template"))
            call.has(reveals());
        },
      },
      "logs top explain version api-resources api-versions events": { effect: "read", operands: "text" },
      "cluster-info": { commands: {}, effect: "read" },
      config: { commands: { "current-context get-contexts": "read", view: reveals(), "use-context": changes() } },
      auth: { commands: { "can-i whoami": "read" } },
      rollout: { commands: { "status history": "read", "restart undo": publishes() } },
      "apply create replace patch edit scale set label annotate": publishes("changes the cluster"),
      "delete drain": destroys(),
      "exec run debug cp attach": runs("runs a command in the cluster"),
      "port-forward": connects(),
    },
    allows: ["kubectl -n a get pods -o wide", "kubectl logs -f web"],
    asks: [
      "kubectl get pods,secrets",
      "kubectl get --raw /api",
      "kubectl delete pod a",
      "kubectl --kubeconfig=a get pods",
      "kubectl cluster-info dump",
    ],
  }),
  program("helm", {
    helps: true,
    values: "-n --namespace",
    commands: {
      "list ls history version": { strict: true, switches: "-A -a", values: "-n --namespace -o" },
      "lint template": { effect: "check", strict: true, values: "--set -n --namespace", uses: "-f --values" },
      "install upgrade rollback push": publishes(),
      "uninstall delete": destroys(),
      "get status": reveals(),
    },
    allows: ["helm list -A"],
    asks: ["helm template . --post-renderer x"],
  }),
  program("terraform tofu", {
    helps: true,
    wholeWords: true,
    folder: "-chdir",
    commands: {
      version: "read",
      "validate graph": "check",
      plan: { effect: "check", values: "-var -var-file -target", writes: "-out -generate-config-out" },
      fmt: formatter("-check"),
      "state workspace": { commands: { list: "check", "show pull": reveals() } },
      "output show console": reveals(),
      init: changes("downloads providers"),
      "apply import": publishes(),
      destroy: destroys(),
    },
    allows: ["terraform -chdir=infra validate", "terraform fmt -check"],
    asks: ["terraform apply", "terraform output -json", "terraform state rm a"],
  }),
  program("aws", {
    values: "--profile --region --output --query",
    unless: { "--endpoint-url --no-verify-ssl --ca-bundle": connects(), "--debug --with-decryption": reveals() },
    judge: judgeAws,
    allows: ["aws sts get-caller-identity", "aws --region eu-west-1 ec2 describe-instances", "aws s3 ls s3://a"],
    asks: [
      "aws s3 rm s3://a/b",
      "aws secretsmanager get-secret-value --secret-id a",
      "aws lambda list-functions",
      "aws ec2 describe-instances --filters file://.env",
      "aws configure get a",
    ],
  }),
  program("gcloud az", {
    values:
      "--project --format --filter --region --zone --limit -o --output -g --resource-group -n --name --query --subscription",
    switches: "--all --quiet",
    strict: true,
    judge(call, { operands }) {
      const verb = operands.find(({ value }) => !isListed(value, CLOUD_GROUPS))?.value ?? "";
      if (!isListed(verb, operands[0]?.value === "auth" ? "list" : "list describe show version get-value"))
        call.has(publishes("may change something in the cloud, or show its secrets"));
    },
    allows: ["gcloud compute instances list --project a", "az group show -n a"],
    asks: [
      "gcloud compute instances delete list",
      "gcloud auth print-access-token",
      "az keyvault secret show",
      "az storage account keys list",
    ],
  }),
  program(
    "vercel netlify wrangler fly flyctl heroku firebase serverless sls cdk sam pulumi railway ansible ansible-playbook gsutil",
    {
      effect: publishes("can deploy or change a live service"),
      asks: ["vercel --prod"],
    },
  ),
];

function docker(): Program {
  // podman takes its global flags anywhere, and some of them name programs.
  const lists: Program = {
    strict: true,
    values: "-n --tail --since --until --format --filter",
    switches: "-a -f -q -s -t -l -v --all --quiet --follow --timestamps --no-trunc --no-stream --size",
  };
  const shared = {
    "ls list ps images logs top port stats df version": lists,
    "inspect history": reveals("can show a container's variables"),
    "start stop restart pause unpause kill tag pull build": changes("changes containers or images"),
    "rm rmi": deletes("removes containers or images"),
    prune: destroys(),
    "run exec create cp": runs("runs a container, which can reach the whole machine"),
    push: publishes(),
  };
  const volume = { commands: { ls: lists, "rm prune": destroys("deletes a volume's data") } };
  return {
    helps: true,
    commands: {
      ...shared,
      info: lists,
      volume,
      "container image network system context": { commands: shared },
      compose: compose(),
    },
  };
}

function compose(): Program {
  return {
    helps: true,
    strict: true,
    values: "-p --project-name --profile",
    uses: "-f --file",
    commands: {
      "ps ls logs top images port version": {
        strict: true,
        values: "-n --tail --since --format --status",
        switches: "-a -f -q -t --all --follow --services --timestamps --no-color",
      },
      config: {
        strict: true,
        switches: "-q --quiet --services",
        judge: (call, { flags }) => flags.length > 0 || call.has(reveals("prints the variables that it fills in")),
      },
      "up start stop restart build pull": changes("starts, stops or builds the project's containers"),
      "down rm": {
        effect: changes("removes the project's containers"),
        unless: { "-v --volumes --rmi": destroys("deletes their data") },
      },
      "run exec": runs("runs a command in a container"),
      push: publishes(),
    },
  };
}

function judgeAws(call: Call, { operands, flags }: Options): void {
  const [service = "", operation = ""] = operands.map(({ value }) => value);
  const name = `${service} ${operation}`;
  const reads =
    /^(describe|list)-/.test(operation) ||
    /^(s3 ls|logs (tail|(filter|get)-log-events)|sts get-caller-identity|configure list)$/.test(name);
  // These list variables, user data or client secrets along with the rest.
  const holdsSecrets =
    /^(lambda|amplify|apprunner|elasticbeanstalk|cognito-idp|batch) |task-definition|attribute|launch-|vpn-|api-keys|stacks$/.test(
      name,
    );
  const [firstFlag] = flags.filter(({ listed }) => !listed);
  const isInDoubt = firstFlag && operands[1] && call.args.indexOf(firstFlag.word) < call.args.indexOf(operands[1]);
  if (!reads || isInDoubt) call.has(publishes("may change something in the cloud, or show its secrets"), name);
  else if (holdsSecrets || call.args.some(({ value }) => /fileb?:\/\/|\0/.test(value))) call.has(reveals(), name);
  for (const word of call.args) call.touch(word, /^fileb?:|^[~/]/.test(word.value) && !reads ? "mention" : "text");
}
