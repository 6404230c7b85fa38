import { conflictsWith, type Draft, t } from "terrasmith";
import { listClusters } from "../../shared/ocm/api/clusters.js";
import {
  clusterAttributes,
  clusterClaim,
  clusterTimeouts,
} from "../../shared/ocm/common/cluster/attributes.js";
import { installCluster } from "../../shared/ocm/common/cluster/create.js";
import { uninstallCluster } from "../../shared/ocm/common/cluster/delete.js";
import { planCluster } from "../../shared/ocm/common/cluster/plan.js";
import { importByIdOrName, readCluster, sharedAttributes } from "../../shared/ocm/common/cluster/read.js";
import { refuseIfProtected } from "../../shared/ocm/common/cluster/replacement.js";
import { updateCluster } from "../../shared/ocm/common/cluster/update.js";
import { identifier } from "../../shared/ocm/common/names.js";
import { search } from "../../shared/ocm/common/search.js";
import { ocm } from "../provider.js";

const awsKey = t
  .string()
  .optional()
  .sensitive()
  .normalize((key) => key.trim());

const awsKeys = ["aws_access_key_id", "aws_secret_access_key"] as const;

const schema = {
  ...clusterAttributes,
  product: identifier.replace().keepIfOmitted().describe("The product: `osd` or `rosa`."),
  cloud_provider: identifier
    .replace()
    .keepIfOmitted()
    .describe("The cloud, such as `aws` or `gcp`. See `ocm_cloud_providers`."),
  ccs_enabled: t
    .boolean()
    .optional()
    .computed()
    .replace()
    .keepIfOmitted(false)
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

/** What OCM needs for OpenShift Dedicated in the user's AWS account, and an imported cluster's configuration may lack. */
function missingForAws(config: Draft<typeof schema>): string | undefined {
  if (config.product !== "osd" || config.cloud_provider !== "aws" || config.ccs_enabled !== true)
    return undefined;
  if (!config.aws_account_id) return "aws_account_id";
  return awsKeys.find((name) => !config[name] && !config[`${name}_wo`]);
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
  lock: ({ id }) => id,
  claim: clusterClaim,

  plan(context) {
    const { config, state, replacing } = context;
    const rotated = awsKeys.find((name) => state?.[name] && config[name] && config[name] !== state[name]);
    if (rotated && !replacing) {
      context.warn(
        "OCM takes AWS keys only when it creates a cluster. The new ones are stored, but not sent.",
        {
          path: rotated,
        },
      );
    }
    return planCluster(context, {
      product: config.product,
      cloud: config.cloud_provider,
      missing: missingForAws(config),
    });
  },
  planDestroy: refuseIfProtected,

  async create(context) {
    const { plan } = context;
    const spec = {
      ...plan,
      aws_access_key_id: plan.aws_access_key_id_wo ?? plan.aws_access_key_id,
      aws_secret_access_key: plan.aws_secret_access_key_wo ?? plan.aws_secret_access_key,
    };
    const [created, shared] = await installCluster(context, { spec, wait: plan.wait ?? true });
    return { ...created, ...shared };
  },
  async read(context) {
    const [found, shared] = (await readCluster(context)) ?? [];
    return found && shared && { ...found, ...shared };
  },
  update(context) {
    const { plan, changed } = context;
    return updateCluster(context, changed("compute_nodes") ? { replicas: plan.compute_nodes } : undefined);
  },
  delete: uninstallCluster,
});

export const clusterList = ocm.list(cluster, {
  description: "Finds the clusters that this account can see.",
  schema: { search },
  async *list(context) {
    for (const found of await listClusters(context, context.config.search)) {
      yield { name: found.name, state: { ...found, ...sharedAttributes(found) } };
    }
  },
});
