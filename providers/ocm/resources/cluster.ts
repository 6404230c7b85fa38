import { conflictsWith, type State, t } from "terrasmith";
import type { Cluster } from "../api/cluster-model.js";
import { listClusters } from "../api/clusters.js";
import { clusterAttributes, clusterTimeouts, identifier } from "../common/cluster/attributes.js";
import { installCluster } from "../common/cluster/create.js";
import { uninstallCluster } from "../common/cluster/delete.js";
import { planCluster, refuseIfProtected } from "../common/cluster/plan.js";
import { importByIdOrName, observe, readCluster } from "../common/cluster/read.js";
import { updateCluster } from "../common/cluster/update.js";
import { search } from "../common/search.js";
import { ocm } from "../provider.js";

const awsKey = t.string().optional().sensitive();

const schema = {
  ...clusterAttributes,
  product: identifier.replace().describe("The product: `osd` or `rosa`."),
  cloud_provider: identifier
    .replace()
    .describe("The cloud, such as `aws` or `gcp`. See `ocm_cloud_providers`."),
  ccs_enabled: t
    .boolean()
    .optional()
    .computed()
    .replace()
    .describe("Installs into your own cloud account (Customer Cloud Subscription)."),
  aws_access_key_id: awsKey
    .unreadable()
    .describe("AWS access key ID. Sent only when the cluster is created."),
  aws_secret_access_key: awsKey
    .unreadable()
    .describe("AWS secret key. Sent only when the cluster is created."),
  aws_access_key_id_wo: awsKey.writeOnly().describe("Like `aws_access_key_id`, but never stored."),
  aws_secret_access_key_wo: awsKey.writeOnly().describe("Like `aws_secret_access_key`, but never stored."),
};

type OwnAttributes = Pick<State<typeof schema>, "product" | "cloud_provider" | "ccs_enabled">;

function observeOwn(cluster: Cluster, prior: Partial<OwnAttributes>): OwnAttributes {
  return {
    product: cluster.product ?? prior.product ?? "",
    cloud_provider: cluster.cloud_provider ?? prior.cloud_provider ?? "",
    ccs_enabled: cluster.ccs_enabled ?? prior.ccs_enabled ?? false,
  };
}

export const cluster = ocm.resource("cluster", {
  description: "A managed OpenShift cluster: OpenShift Dedicated, or ROSA without STS.",
  schema,
  checks: [
    conflictsWith("aws_access_key_id", "aws_access_key_id_wo"),
    conflictsWith("aws_secret_access_key", "aws_secret_access_key_wo"),
  ],
  identity: ["id"],
  import: importByIdOrName,
  timeouts: clusterTimeouts,

  plan(context) {
    const { config, state, replacing } = context;
    const rotated = (["aws_access_key_id", "aws_secret_access_key"] as const).find(
      (name) => state?.[name] && config[name] && config[name] !== state[name],
    );
    if (rotated && !replacing) {
      context.warn(
        "OCM takes AWS keys only when it creates a cluster. The new ones are stored, but not sent.",
        {
          path: rotated,
        },
      );
    }
    return planCluster(context);
  },
  planDestroy: refuseIfProtected,

  async create(context) {
    const { plan } = context;
    const spec = {
      ...plan,
      aws_access_key_id: (plan.aws_access_key_id_wo ?? plan.aws_access_key_id)?.trim(),
      aws_secret_access_key: (plan.aws_secret_access_key_wo ?? plan.aws_secret_access_key)?.trim(),
    };
    const [created, shared] = await installCluster(context, {
      type: "ocm_cluster",
      spec,
      wait: plan.wait ?? true,
    });
    return { ...shared, ...observeOwn(created, plan) };
  },
  async read(context) {
    const [found, shared] = (await readCluster(context)) ?? [];
    return found && shared && { ...shared, ...observeOwn(found, context.state) };
  },
  update(context) {
    const { compute_nodes: compute } = context.plan;
    const isResized = compute !== undefined && compute !== context.state.compute_nodes;
    return updateCluster(context, isResized ? { compute } : undefined);
  },
  delete: uninstallCluster,
});

export const clusterList = ocm.list(cluster, {
  description: "Finds the clusters that this account can see.",
  schema: { search },
  async *list(context) {
    for (const found of await listClusters(context, context.config.search)) {
      yield { name: found.name, state: { ...observe(found, {}), ...observeOwn(found, {}) } };
    }
  },
});
