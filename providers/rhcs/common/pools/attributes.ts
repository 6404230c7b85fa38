// The attributes that both kinds of machine pool have.
import { atLeast, minLength, oneOf, ProviderError, t } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { dnsLabel, identifier } from "../../../shared/ocm/common/names.js";
import { sameMembers } from "../../../shared/ocm/common/spelling.js";
import { cluster } from "../children.js";

const taint = t.object({
  key: t.string().check(minLength(1)).describe("The taint's key."),
  value: t.string().describe("The taint's value, which may be empty."),
  schedule_type: t
    .string()
    .check(oneOf(["NoSchedule", "PreferNoSchedule", "NoExecute"]))
    .describe("What happens to pods that do not tolerate it."),
});

const count = t.integer().check(atLeast(0));

/** Without what says who sets them, which differs between a resource and a data source. */
export const poolFields = {
  id: t.string().describe("Identifier of the pool, which is its name."),
  name: t.string().describe("Name of the pool."),
  machineType: identifier.describe("The EC2 instance type, such as `m5.xlarge`. See `rhcs_machine_types`."),
  replicas: count.describe("Number of nodes, unless the pool autoscales."),
  autoscales: t.boolean().describe("Whether the number of nodes follows the load."),
  minReplicas: count.describe("The fewest nodes while the pool autoscales."),
  maxReplicas: count.describe("The most nodes while the pool autoscales."),
  labels: t.map(t.string()).describe("Kubernetes labels of the nodes."),
  taints: t.list(taint).describe("Kubernetes taints of the nodes."),
  zone: identifier.describe("The zone of a pool that has only one."),
  subnet: identifier.describe("The subnet of a pool that has only one."),
  diskSize: t.integer().describe("Size of each root disk, in GiB."),
  spot: t.boolean().describe("Whether the nodes are spot instances."),
  spotPrice: t
    .number()
    .check((price) => (price > 0 ? undefined : "must be above 0"))
    .describe("The most to pay for a spot instance, in dollars an hour, or else the on-demand price."),
  securityGroups: t.list(identifier).equals(sameMembers).describe("Further security groups of the nodes."),
  tags: t.map(t.string()).describe("AWS tags of the nodes, besides those of the cluster."),
  alwaysNull: "Always null. It is here because the resource has it.",
};

export const poolAttributes = {
  cluster,
  id: poolFields.id.computed().stable(),
  name: poolFields.name.immutable().check(dnsLabel),
  replicas: poolFields.replicas.optional().keepIfOmitted(),
  labels: poolFields.labels.optional().check(minLength(1)),
  taints: poolFields.taints.optional().check(minLength(1)),
  ignore_deletion_error: t
    .boolean()
    .default(false)
    .local()
    .describe(
      "Lets the pool leave the state even if OCM does not delete it, as before a destroy of its cluster.",
    ),
};

/** Values that may be unknown. */
type Loose<Name extends string> = { readonly [K in Name]?: unknown };

/** `names` are the attributes of the switch and the two bounds. */
export function validateSize(
  { replicas, enabled, min, max }: Loose<"replicas" | "enabled" | "min" | "max">,
  names: { enabled: string; bounds: string },
): void {
  const refuse = (problem: string): never => {
    throw new ProviderError(problem, { path: names.enabled.split(".") });
  };
  if (enabled === true) {
    if (typeof replicas === "number") refuse(`replicas cannot be set when ${names.enabled} is true.`);
    if (min === undefined || max === undefined) refuse(`${names.enabled} also requires ${names.bounds}.`);
    if (typeof min === "number" && typeof max === "number" && min > max) {
      refuse("max_replicas must be at least min_replicas.");
    }
  } else if (!enabled) {
    if (replicas === undefined) refuse(`replicas is required unless ${names.enabled} is true.`);
    if ([min, max].some((bound) => typeof bound === "number")) {
      refuse(`${names.bounds} cannot be set unless ${names.enabled} is true.`);
    }
  }
}

export function validateSpotPrice(
  { use_spot_instances, max_spot_price }: Loose<"use_spot_instances" | "max_spot_price">,
  ...parent: string[]
): void {
  if (typeof max_spot_price !== "number" || use_spot_instances) return;
  throw new ProviderError("max_spot_price also requires use_spot_instances = true.", {
    path: [...parent, "max_spot_price"],
  });
}

/** A pool's tags without those that it has from its cluster or from OCM. */
export function ownTags(
  tags: Record<string, string>,
  { aws_tags = {} }: Cluster,
): Record<string, string> | undefined {
  const own = Object.entries(tags).filter(
    ([key, value]) =>
      aws_tags[key] !== value && !/^(red-hat-|api\.openshift\.com\/|kubernetes\.io\/cluster\/)/.test(key),
  );
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
