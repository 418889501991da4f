// The listings of clouds and clusters that are known to print no variables, user data or keys. Any other asks.
import { isListed } from "../wording.ts";

/** By service, what may follow `describe-`. */
const AWS_DESCRIPTIONS: Record<string, string> = {
  acm: "certificate",
  autoscaling: "auto-scaling-groups auto-scaling-instances scaling-activities policies",
  cloudwatch: "alarms alarm-history",
  dynamodb: "table time-to-live continuous-backups",
  ec2: `instances instance-status instance-types images volumes snapshots vpcs vpc-endpoints subnets security-groups
    security-group-rules route-tables internet-gateways nat-gateways network-interfaces addresses key-pairs regions
    availability-zones tags`,
  ecr: "repositories images image-scan-findings",
  ecs: "clusters services container-instances",
  eks: "cluster nodegroup",
  elasticache: "cache-clusters replication-groups",
  elbv2: "load-balancers listeners rules target-groups target-health",
  logs: "log-groups log-streams",
  rds: "db-instances db-clusters db-snapshots db-subnet-groups events",
  secretsmanager: "secret",
  ssm: "parameters instance-information",
};
/** Services whose every `list-` gives only names and states. */
const AWS_LISTS = `acm cloudformation cloudwatch dynamodb ecr ecs eks iam kms logs organizations rds route53 s3api
  secretsmanager sqs stepfunctions`;

export function isPlainAwsListing(service: string, operation: string): boolean {
  if (operation.startsWith("list-")) return isListed(service, AWS_LISTS) || operation === "list-topics";
  return (
    Object.hasOwn(AWS_DESCRIPTIONS, service) && isListed(operation.replace("describe-", ""), AWS_DESCRIPTIONS[service])
  );
}

/** Groups whose objects hold no variables or keys, even when they are printed whole. */
const PLAIN_GROUPS: Record<string, string> = {
  gcloud: `accounts artifacts auth buckets config configurations disks firewall-rules images networks operations projects
    regions repositories service-accounts subnets zones`,
  az: "account acr aks group network sql storage vm",
};

/** `groups` stand before the verb. gcloud's `list` prints a table of names and states, unless `formats` ask for more. */
export function isPlainCloudListing(program: string, groups: string[], verb: string, formats: string[]): boolean {
  const isTable = program === "gcloud" && verb === "list" && formats.length === 0;
  const picksNames =
    formats.length > 0 && formats.every((format) => /^(value|table)\((name|status|zone|,| )+\)$/.test(format));
  // Each of az's groups is named by its first word, as in `az deployment group show`.
  const group = program === "az" ? groups[0] : groups.at(-1);
  return isTable || picksNames || group === undefined || isListed(group, PLAIN_GROUPS[program]);
}

/** Kinds that hold neither a pod's template nor data of their own. */
const PLAIN_KINDS = `node nodes no namespace namespaces ns service services svc endpoints ep ingress ingresses ing event
  events ev pv pvc persistentvolumeclaim persistentvolumeclaims storageclass sc hpa pdb networkpolicy netpol role roles
  rolebinding rolebindings clusterrole clusterrolebinding serviceaccount sa crd resourcequota`;
const STATUS_FIELD = /\{(\.items\[[\d*]\])?\.(status(\.\w+|\[[\d*]\])*|metadata\.name|spec\.replicas)\}/g;

/** `objects` are kubectl's operands: kinds and then names, or each as `kind/name`. */
export function arePlainObjects(objects: string[]): boolean {
  const typed = objects.filter((object, at) => at === 0 || object.includes("/"));
  const kinds = typed.flatMap((object) => object.replace(/\/.*/, "").split(","));
  return kinds.length > 0 && kinds.every((kind) => isListed(kind, PLAIN_KINDS));
}

/** An output format of kubectl that shows only names and states. */
export function isPlainOutput(format: string): boolean {
  return /^(wide|name|jsonpath=\s*)$/.test(format.replace(STATUS_FIELD, "")) && format !== "jsonpath=";
}
