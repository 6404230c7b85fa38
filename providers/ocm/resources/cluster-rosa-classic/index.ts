import { isDeepStrictEqual } from "node:util";
import { type Plan, type State, t, Unknown } from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import { listClusters } from "../../api/clusters.js";
import {
  autoscalingAttributes,
  isUnbounded,
  observeAutoscaling,
  rangeOf,
  validateAutoscaling,
} from "../../common/autoscaling.js";
import { clusterAttributes, clusterTimeouts, identifier } from "../../common/cluster/attributes.js";
import { installCluster } from "../../common/cluster/create.js";
import { uninstallCluster } from "../../common/cluster/delete.js";
import { planCluster, refuseIfProtected } from "../../common/cluster/plan.js";
import { type ClusterState, importByIdOrName, observe, readCluster } from "../../common/cluster/read.js";
import { type Size, updateCluster } from "../../common/cluster/update.js";
import { search } from "../../common/search.js";
import { ocm } from "../../provider.js";
import { needsOtherRoles, observeSts, sts, withThumbprint } from "./sts.js";

const schema = {
  ...clusterAttributes,
  ...autoscalingAttributes,
  aws_account_id: identifier.describe("The AWS account. A change to another replaces the cluster."),
  external_id: t.string().computed().stable().describe("The identifier that the cluster has for itself."),
  ccs_enabled: t.boolean().computed().stable().describe("Whether the cluster is in your own cloud account."),
  etcd_encryption: t
    .boolean()
    .optional()
    .computed()
    .replace()
    .describe("Encrypts the values that etcd holds."),
  sts,
  wait: clusterAttributes.wait.describe(
    "Whether to wait until the cluster is installed, upgraded or uninstalled. By default only the install " +
      "is not waited for, since with STS it needs roles that are made from this resource's attributes.",
  ),
};

type RosaState = State<typeof schema>;

function complete(cluster: Cluster, shared: ClusterState, prior: Partial<Plan<typeof schema>>): RosaState {
  return {
    ...shared,
    ...observeAutoscaling(cluster.autoscaling, prior),
    aws_account_id: shared.aws_account_id ?? "",
    external_id: cluster.external_id,
    ccs_enabled: cluster.ccs_enabled ?? false,
    etcd_encryption: cluster.etcd_encryption ?? prior.etcd_encryption ?? false,
    sts: observeSts(cluster, prior.sts),
  };
}

function newSize(plan: Plan<typeof schema>, state: RosaState): Size | undefined {
  const [range, oldRange] = [rangeOf(plan), rangeOf(state)];
  if (range) return isDeepStrictEqual(range, oldRange) ? undefined : { autoscale_compute: range };
  const compute = plan.compute_nodes ?? oldRange?.min_replicas ?? state.compute_nodes;
  return oldRange || compute !== state.compute_nodes ? { compute } : undefined;
}

export const clusterRosaClassic = ocm.resource("cluster_rosa_classic", {
  description: "A Red Hat OpenShift Service on AWS (ROSA) cluster, with its control plane in your account.",
  schema,
  identity: ["id"],
  import: importByIdOrName,
  timeouts: clusterTimeouts,

  validate({ config, warn }) {
    if (isUnbounded(config)) {
      warn("autoscaling_enabled has no effect without min_replicas and max_replicas.", {
        path: "autoscaling_enabled",
      });
    } else {
      validateAutoscaling(config, { name: "compute_nodes", value: config.compute_nodes });
    }
  },
  plan(context) {
    const { config, state } = context;
    if (!state) return {};
    const hasOtherRoles = needsOtherRoles(context, state.sts, config.sts);
    if (hasOtherRoles) context.replace("sts");
    const scales = !isUnbounded(config) && (config.autoscaling_enabled ?? false);
    const switches = scales !== (rangeOf(state) !== undefined);
    return {
      ...planCluster(context, context.replacing || hasOtherRoles),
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
    const type = "ocm_cluster_rosa_classic";
    const [cluster, shared] = await installCluster(context, { type, spec, wait: plan.wait ?? false });
    const created = complete(
      { ...cluster, autoscaling: cluster.autoscaling ?? spec.autoscaling },
      shared,
      plan,
    );
    return { ...created, sts: await withThumbprint(context, created.sts) };
  },
  async read(context) {
    const [cluster, shared] = (await readCluster(context)) ?? [];
    if (!cluster || !shared) return undefined;
    if ((cluster.product ?? "rosa") !== "rosa") {
      throw new Error(
        `Cluster ${cluster.id} is of product "${cluster.product}". Manage it with ocm_cluster.`,
      );
    }
    const found = complete(cluster, shared, context.state);
    return { ...found, sts: await withThumbprint(context, found.sts) };
  },
  update: (context) => updateCluster(context, newSize(context.plan, context.state)),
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
      yield { name: found.name, state: complete(found, observe(found, {}), {}) };
    }
  },
});
