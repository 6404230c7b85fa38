import type { Plan } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { isOlderRelease, versionId } from "../../../shared/ocm/api/version.js";
import { type HandlerContext, waitUntilReady } from "../../../shared/ocm/common/waits.js";
import { type NodePool, taintList } from "../../api/pools.js";
import { attributesOf, hostedPools, instancesOf, settingsOf } from "../../common/pools/hosted.js";
import { assertAdoptable, ifDifferent, type Wanted } from "../../common/pools/lifecycle.js";
import { rhcs } from "../../provider.js";
import { schema, validate } from "./schema.js";
import { assertUpgradable, hasLapsed, upgradePool } from "./upgrade.js";

type Settings = Plan<typeof schema>;
type Applying = HandlerContext & { readonly plan: Settings };

function wantedOf({ replicas, autoscaling, labels, taints }: Settings): Wanted {
  const { enabled, min_replicas, max_replicas } = autoscaling;
  return { replicas, autoscaling: enabled ? { min_replicas, max_replicas } : undefined, labels, taints };
}

const sizeOf = ({ replicas, autoscaling }: Wanted): object => ({
  replicas,
  autoscaling: autoscaling && {
    min_replica: autoscaling.min_replicas,
    max_replica: autoscaling.max_replicas,
  },
});

const minutes = (value: number | undefined): object | undefined =>
  value === undefined ? undefined : { value, unit: "minutes" };

function encode(plan: Settings, { channel_group = "stable" }: Cluster): object {
  const { aws_node_pool: aws, version: release } = plan;
  const { capacity_reservation_id: id, capacity_reservation_preference: preference } = aws;
  return {
    ...sizeOf(wantedOf(plan)),
    subnet: plan.subnet_id,
    auto_repair: plan.auto_repair,
    labels: plan.labels,
    taints: plan.taints && taintList.write(plan.taints),
    tuning_configs: plan.tuning_configs,
    kubelet_configs: plan.kubelet_configs ? [plan.kubelet_configs] : undefined,
    version: release ? { id: versionId({ release, channelGroup: channel_group }), channel_group } : undefined,
    image_type: aws.image_type,
    node_drain_grace_period: minutes(aws.node_drain_grace_period),
    aws_node_pool: {
      kind: "AWSNodePool",
      instance_type: aws.instance_type,
      tags: aws.tags,
      additional_security_group_ids: aws.additional_security_group_ids,
      ec2_metadata_http_tokens: aws.ec2_metadata_http_tokens ?? "optional",
      root_volume: aws.disk_size && { size: aws.disk_size },
      capacity_reservation: id || preference ? { id: id || undefined, preference } : undefined,
      spot_market_options: aws.use_spot_instances ? { max_price: aws.max_spot_price?.toString() } : undefined,
    },
  };
}

/**
 * Brings the pool as it is now to the plan. `asked` is the version that was last applied, and `remember` stores the
 * new one, so that putting it back cancels the upgrade even if the rest fails.
 */
async function edit(context: Applying, asked?: string, remember?: (values: { version: string }) => void) {
  const { plan } = context;
  const child = { cluster: plan.cluster, id: plan.name };
  const { pool, cluster } = await hostedPools.require(context, child);
  const release = plan.version;
  // Naming the release that runs takes back only an upgrade that this resource asked for.
  if (release && release !== asked && (release !== pool.release || isOlderRelease(release, asked))) {
    await upgradePool(context, cluster, pool, { release, acknowledged: plan.upgrade_acknowledgements_for });
    remember?.({ version: release });
  }
  const wanted = wantedOf(plan);
  const drain = ifDifferent(pool.node_drain_grace_period, plan.aws_node_pool.node_drain_grace_period);
  // OCM refuses a PATCH without the instance type, although that cannot change.
  const aws_node_pool = { kind: "AWSNodePool", instance_type: plan.aws_node_pool.instance_type };
  const edited = await hostedPools.edit(
    context,
    plan.cluster,
    pool,
    wanted,
    { ...sizeOf(wanted), aws_node_pool },
    {
      auto_repair: ifDifferent(pool.auto_repair, plan.auto_repair),
      tuning_configs: ifDifferent(pool.tuning_configs, plan.tuning_configs ?? []),
      kubelet_configs: ifDifferent(pool.kubelet_configs, plan.kubelet_configs ? [plan.kubelet_configs] : []),
      node_drain_grace_period: minutes(drain),
    },
  );
  return settingsOf(edited);
}

/** Takes over a pool that came with the cluster. */
async function adopt(context: Applying) {
  const { cluster: parent, name, subnet_id, aws_node_pool } = context.plan;
  const { pool, cluster } = await hostedPools.require(context, { cluster: parent, id: name });
  const { node_drain_grace_period, ...fixed } = aws_node_pool;
  assertAdoptable(name, { subnet_id }, { subnet_id: pool.subnet });
  assertAdoptable(name, fixed, { ...instancesOf(pool, cluster), tags: pool.aws.tags }, "aws_node_pool");
  const found: NodePool = {
    ...pool,
    node_drain_grace_period: node_drain_grace_period ?? pool.node_drain_grace_period,
  };
  return { ...attributesOf(found), ...(await edit(context)) };
}

export const hcpMachinePool = rhcs.resource("hcp_machine_pool", {
  description:
    "A group of identical compute nodes in one subnet of a hosted cluster. " +
    "One named `workers`, or such as `workers-0`, takes over that default pool.",
  schema,
  ...hostedPools.basics,
  validate,

  async plan(context) {
    const { config, state } = context;
    const { aws_node_pool: aws, version } = config;
    const id = aws instanceof Object && "instance_type" in aws ? aws.instance_type : undefined;
    await hostedPools.checkReplacement(context, { path: "instance_type", id });
    if (state && context.refreshed && typeof version === "string" && version && version !== state.version) {
      await assertUpgradable(context, state, version);
    }
  },
  async create(context) {
    const { plan } = context;
    const cluster = await waitUntilReady(context, plan.cluster);
    if (hostedPools.defaults.test(plan.name)) return adopt(context);
    if (plan.aws_node_pool.use_spot_instances && !cluster.termination_queue) {
      context.warn(
        "Spot nodes are not drained before AWS takes them, unless the cluster has a spot_termination_queue_url.",
      );
    }
    return attributesOf(
      await hostedPools.add(context, { cluster: plan.cluster, id: plan.name }, encode(plan, cluster)),
    );
  },
  async read(context) {
    const { state, importing } = context;
    const found = await hostedPools.refresh(context, state);
    if (!found) return undefined;
    const { pool, cluster } = found;
    const version = (await hasLapsed(context, state, pool)) ? pool.release : undefined;
    return { ...attributesOf(pool, importing ? cluster : undefined), version };
  },
  update: (context) => edit(context, context.state.version, context.checkpoint),
});
