import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, connects, destroys, type Hazard, program, publishes, reveals } from "../engine/program.ts";
import { hazardOfVerbs } from "../engine/verbs.ts";
import { isPlainAwsListing, isPlainCloudListing } from "../secrets/cloud-listings.ts";
import type { Word } from "../shell/steps.ts";
import { isListed } from "../wording.ts";
import { formatter } from "./entry-kinds.ts";

/** Groups of gcloud and az that can stand before a listing's verb. */
const CLOUD_GROUPS =
  "account accounts acr aks artifacts auth buckets builds clusters compute config configurations container deployment disks firewall-rules group iam images instances jobs network networks operations projects regions repositories resource service-accounts services sql storage subnets vm vnet zones";

export const infrastructure = () => [
  program("terraform tofu", {
    helps: true,
    wholeWords: true,
    folder: "-chdir",
    commands: {
      version: "read",
      "validate graph": "check",
      providers: { rating: "check", commands: { schema: "check" } },
      plan: { rating: "check", values: "-var -var-file -target", writes: "-out -generate-config-out" },
      fmt: formatter("-check"),
      workspace: { commands: { "list show": "check" } },
      state: {
        commands: { list: "check", "show pull": reveals(), "rm mv push": destroys("rewrites the state") },
      },
      "output show console": reveals(),
      init: changes("downloads providers"),
      "apply import": {
        rating: publishes("changes the live infrastructure"),
        unless: { "-destroy -replace": destroys("tears down infrastructure") },
      },
      destroy: destroys("tears down the infrastructure"),
    },
    oftenWrapped: true,
    allows: ["terraform -chdir=infra validate", "terraform fmt -check"],
    asks: ["terraform apply", "terraform output -json", "terraform state rm a"],
  }),
  program("aws", {
    operands: "mention",
    values: "--profile --region --output --query",
    unless: {
      "--endpoint-url --no-verify-ssl --ca-bundle": connects(),
      "--debug --with-decryption": reveals(),
      "--delete": destroys("deletes what the source does not have"),
    },
    judge: judgeAws,
    grants: { byService: true },
    allows: ["aws sts get-caller-identity", "aws --region eu-west-1 ec2 describe-instances", "aws s3 ls s3://a"],
    asks: [
      "aws s3 rm s3://a/b",
      "aws secretsmanager get-secret-value --secret-id a",
      "aws lambda list-functions",
      "aws codebuild describe-test-cases",
      "aws iot describe-authorizer",
      "aws ec2 describe-instances --filters file://.env",
      "aws configure get a",
    ],
  }),
  program("gcloud az", {
    operands: "mention",
    values:
      "--project --format --filter --region --zone --limit -o --output -g --resource-group -n --name --query --subscription",
    switches: "--all --quiet",
    strict: true,
    judge: judgeCloud,
    grants: { byService: true },
    allows: ["gcloud compute instances list --project a", "az group show -n a"],
    asks: [
      "gcloud compute instances delete list",
      "gcloud auth print-access-token",
      "gcloud compute instances describe a",
      "gcloud compute instances list --format=json",
      "gcloud container clusters describe a",
      "az container list",
      "az deployment group show -n a",
      "az resource show -n a",
      "az keyvault secret show",
      "az storage account keys list",
    ],
  }),
];

/** Whatever is not a known listing counts as high, and its verbs may say more. */
function hazardInTheCloud(operands: Word[]): Hazard {
  const rule = hazardOfVerbs("", operands)?.rule;
  if (rule === "destroy" || rule === "delete") return destroys("deletes something in the cloud");
  return publishes("may change something in the cloud, or show its secrets");
}

function judgeCloud(call: Call, options: Options): void {
  const words = options.operands.map(({ value }) => value);
  const at = words.findIndex((word) => !isListed(word, CLOUD_GROUPS));
  const verb = words[at] ?? "";
  const formats = options.valuesOf("--format").map(({ value }) => value);
  const name = words.slice(0, 3).join(" ");
  if (!isListed(verb, words[0] === "auth" ? "list" : "list describe show version get-value"))
    call.has(hazardInTheCloud(options.operands), name);
  else if (!isPlainCloudListing(call.name, words.slice(0, at), verb, formats))
    call.has(reveals("can show variables or keys"), name);
}

function judgeAws(call: Call, { operands, flags }: Options): void {
  const [service = "", operation = ""] = operands.map(({ value }) => value);
  const name = `${service} ${operation}`;
  const reads =
    /^(describe|list)-/.test(operation) ||
    /^(s3 ls|logs (tail|(filter|get)-log-events)|sts get-caller-identity|configure list)$/.test(name);
  const holdsSecrets = /^(describe|list)-/.test(operation) && !isPlainAwsListing(service, operation);
  const [firstFlag] = flags.filter(({ listed }) => !listed);
  const isInDoubt = firstFlag && operands[1] && call.args.indexOf(firstFlag.word) < call.args.indexOf(operands[1]);
  if (!reads || isInDoubt) call.has(hazardInTheCloud(operands), name);
  else if (holdsSecrets || call.args.some(({ value }) => /fileb?:\/\/|\0/.test(value))) call.has(reveals(), name);
  for (const word of call.args) call.touch(word, /^fileb?:|^[~/]/.test(word.value) && !reads ? "mention" : "text");
}
