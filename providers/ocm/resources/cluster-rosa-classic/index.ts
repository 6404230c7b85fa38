import { type Plan, t, Unknown, type UpdateContext } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { listClusters } from "../../../shared/ocm/api/clusters.js";
import type { Connection } from "../../../shared/ocm/api/connection.js";
import {
  type Autoscaling,
  autoscalingAttributes,
  configuredBounds,
  isUnbounded,
  rangeOf,
  reportedAutoscaling,
  validateAutoscaling,
} from "../../../shared/ocm/common/autoscaling.js";
import {
  clusterAttributes,
  clusterClaim,
  clusterTimeouts,
} from "../../../shared/ocm/common/cluster/attributes.js";
import { installCluster } from "../../../shared/ocm/common/cluster/create.js";
import { uninstallCluster } from "../../../shared/ocm/common/cluster/delete.js";
import { importByIdOrName } from "../../../shared/ocm/common/cluster/import.js";
import { planCluster } from "../../../shared/ocm/common/cluster/plan.js";
import { readCluster, sharedAttributes } from "../../../shared/ocm/common/cluster/read.js";
import { refuseIfProtected } from "../../../shared/ocm/common/cluster/replacement.js";
import type { Size } from "../../../shared/ocm/common/cluster/size.js";
import { updateCluster } from "../../../shared/ocm/common/cluster/update.js";
import { identifier } from "../../../shared/ocm/common/names.js";
import { search } from "../../../shared/ocm/common/search.js";
import { ocm } from "../../provider.js";
import { needsOtherRoles, type ReportedSts, reportedSts, sts, withThumbprint } from "./sts.js";

const schema = {
  ...clusterAttributes,
  ...autoscalingAttributes,
  aws_account_id: identifier
    .keepIfOmitted("")
    .describe("The AWS account. A change to another replaces the cluster."),
  external_id: t.string().computed().stable().describe("The identifier that the cluster has for itself."),
  ccs_enabled: t
    .boolean()
    .computed()
    .stable()
    .keepIfOmitted(false)
    .describe("Whether the cluster is in your own cloud account."),
  etcd_encryption: t
    .boolean()
    .optional()
    .computed()
    .replace()
    .keepIfOmitted(false)
    .describe("Encrypts the values that etcd holds."),
  sts,
  wait: clusterAttributes.wait.describe(
    "Whether to wait until the cluster is installed, upgraded or uninstalled. By default only the install " +
      "is not waited for, since with STS it needs roles that are made from this resource's attributes.",
  ),
};

type Schema = typeof schema;

type OwnAttributes = Autoscaling &
  Pick<Cluster, "external_id" | "ccs_enabled" | "etcd_encryption"> & { sts?: ReportedSts };

/** The attributes that `ocm_cluster` lacks. `written` is the plan or the state. */
function ownAttributes(cluster: Cluster, written: Partial<Plan<Schema>>): OwnAttributes {
  const { external_id, ccs_enabled, etcd_encryption } = cluster;
  const autoscaling = reportedAutoscaling(cluster.autoscaling, written);
  return {
    external_id,
    ccs_enabled,
    etcd_encryption,
    ...autoscaling,
    sts: reportedSts(cluster, written.sts),
  };
}

function newSize({ plan, state, changed }: UpdateContext<Schema, Connection>): Size | undefined {
  const [range, oldRange] = [rangeOf(plan), rangeOf(state)];
  if (range) return !oldRange || changed("min_replicas", "max_replicas") ? { autoscaling: range } : undefined;
  if (oldRange) return { replicas: plan.compute_nodes ?? oldRange.min_replicas };
  return changed("compute_nodes") ? { replicas: plan.compute_nodes } : undefined;
}

export const clusterRosaClassic = ocm.resource("cluster_rosa_classic", {
  description: "A Red Hat OpenShift Service on AWS (ROSA) cluster, with its control plane in your account.",
  schema,
  identity: ["id"],
  import: importByIdOrName,
  timeouts: clusterTimeouts,
  lock: ({ id }) => id,
  claim: clusterClaim,

  validate({ config, warn }) {
    if (isUnbounded(config)) {
      warn("autoscaling_enabled has no effect without min_replicas and max_replicas.", {
        path: "autoscaling_enabled",
      });
    } else {
      validateAutoscaling(config, { name: "compute_nodes", value: config.compute_nodes });
    }
  },
  async plan(context) {
    const { config, state } = context;
    const hasOtherRoles = state !== undefined && needsOtherRoles(context, state.sts, config.sts);
    if (hasOtherRoles) context.replace("sts");
    const kind = { product: "rosa", cloud: "aws", bounds: configuredBounds(config) };
    const planned = await planCluster({ ...context, replacing: context.replacing || hasOtherRoles }, kind);
    const scales = !isUnbounded(config) && (config.autoscaling_enabled ?? false);
    const switches = state && scales !== (rangeOf(state) !== undefined);
    return {
      ...planned,
      compute_nodes: switches && config.compute_nodes === undefined ? Unknown : undefined,
    };
  },
  planDestroy: refuseIfProtected,

  async create(context) {
    const { plan } = context;
    const spec = {
      ...plan,
      product: "rosa",
      cloud_provider: "aws",
      ccs_enabled: true,
      autoscaling: rangeOf(plan),
    };
    const [cluster, shared] = await installCluster(context, { spec, wait: plan.wait ?? false });
    const own = ownAttributes({ ...cluster, autoscaling: cluster.autoscaling ?? spec.autoscaling }, plan);
    return { ...shared, ...own, sts: await withThumbprint(context, own.sts) };
  },
  async read(context) {
    const [cluster, shared] = (await readCluster(context)) ?? [];
    if (!cluster || !shared) return undefined;
    if ((cluster.product ?? "rosa") !== "rosa") {
      throw new Error(
        `Cluster ${cluster.id} is of product "${cluster.product}". Manage it with ocm_cluster.`,
      );
    }
    const own = ownAttributes(cluster, context.state);
    return { ...shared, ...own, sts: await withThumbprint(context, own.sts) };
  },
  update: (context) => updateCluster(context, newSize(context)),
  delete: uninstallCluster,
});

export const clusterRosaClassicList = ocm.list(clusterRosaClassic, {
  description: "Finds the ROSA clusters that this account can see.",
  schema: { search },
  async *list(context) {
    const filter = context.config.search?.trim();
    for (const found of await listClusters(
      context,
      `product.id = 'rosa'${filter ? ` and (${filter})` : ""}`,
    )) {
      yield { name: found.name, state: { ...sharedAttributes(found), ...ownAttributes(found, {}) } };
    }
  },
});
