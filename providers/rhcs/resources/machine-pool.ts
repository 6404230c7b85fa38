import { between, conflictsWith, type Draft, type Plan, ProviderError } from "terrasmith";
import { shape } from "terrasmith/http";
import type { Cluster } from "../../shared/ocm/api/cluster-model.js";
import { requireCluster } from "../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { id } from "../../shared/ocm/api/shapes.js";
import { isOlderRelease } from "../../shared/ocm/api/version.js";
import { waitUntilReady } from "../../shared/ocm/common/waits.js";
import { type MachinePool, taintList } from "../api/pools.js";
import { poolAttributes, poolFields, validateSize, validateSpotPrice } from "../common/pools/attributes.js";
import {
  classicPools,
  machinesOf,
  optionsOf,
  settingsOf,
  spreadAttributes,
} from "../common/pools/classic.js";
import { assertAdoptable, type Wanted } from "../common/pools/lifecycle.js";
import { rhcs } from "../provider.js";

const schema = {
  ...poolAttributes,
  ...spreadAttributes,
  machine_type: poolFields.machineType.immutable().keepIfOmitted(),
  autoscaling_enabled: poolFields.autoscales.optional(),
  min_replicas: poolFields.minReplicas.optional(),
  max_replicas: poolFields.maxReplicas.optional(),
  multi_availability_zone: spreadAttributes.multi_availability_zone
    .optional()
    .computed()
    .immutable()
    .keepIfOmitted(true),
  availability_zone: poolFields.zone.optional().computed().immutable().keepIfOmitted(""),
  subnet_id: poolFields.subnet.optional().computed().immutable().keepIfOmitted(""),
  disk_size: poolFields.diskSize
    .optional()
    .computed()
    .nullable()
    .immutable()
    .keepIfOmitted()
    .check(between(128, 16_384)),
  use_spot_instances: poolFields.spot.optional().immutable().keepIfOmitted(),
  max_spot_price: poolFields.spotPrice.optional().immutable().keepIfOmitted(),
  aws_additional_security_group_ids: poolFields.securityGroups.optional().immutable().keepIfOmitted(),
  aws_tags: poolFields.tags.optional().immutable().keepIfOmitted(),
};

type Settings = Plan<typeof schema>;

function wantedOf(plan: Settings): Wanted {
  const { replicas, autoscaling_enabled, min_replicas, max_replicas, labels, taints } = plan;
  return {
    replicas,
    autoscaling: autoscaling_enabled ? { min_replicas, max_replicas } : undefined,
    labels,
    taints,
  };
}

const sizeOf = ({ replicas, autoscaling }: Wanted): object => ({
  replicas,
  autoscaling: autoscaling && { kind: "MachinePoolAutoscaling", ...autoscaling },
});

/** Refuses a pool that does not fit its cluster's zones. Gives the zone to ask for, if any. */
function zoneFor(cluster: Cluster, config: Draft<typeof schema>): string | undefined {
  const { availability_zone: zone, subnet_id: subnet, multi_availability_zone: isSpread } = config;
  const zones = cluster.availability_zones ?? [];
  const refuse = (path: string, problem: string): never => {
    throw new ProviderError(`${path} ${problem}.`, { path });
  };
  if (cluster.hosted) refuse("cluster", "is a hosted one, whose pools are rhcs_hcp_machine_pool");
  if (isSpread === true && !cluster.multi_az)
    refuse("multi_availability_zone", "needs a cluster with multi_az");
  if (typeof zone === "string" && zone !== "") {
    return zones.includes(zone)
      ? zone
      : refuse("availability_zone", `must be one of the cluster's: ${zones.join(", ")}`);
  }
  if (!cluster.multi_az || zone || subnet) return undefined;
  if (isSpread !== undefined && isSpread !== true) return zones[0];
  for (const name of ["replicas", "min_replicas", "max_replicas"] as const) {
    const count = config[name];
    if (typeof count === "number" && count % 3 !== 0)
      refuse(name, "must be a multiple of 3 in a pool with three zones");
  }
  return undefined;
}

/** The limit depends on the version that the cluster runs now. */
async function assertDiskSize(context: RequestContext, { cluster, disk_size }: Settings): Promise<void> {
  if (disk_size === undefined) return;
  const { release } = await requireCluster(context, cluster);
  if (disk_size <= 1024 || !isOlderRelease(release, "4.14.0")) return;
  throw new ProviderError("disk_size must be at most 1024 before OpenShift 4.14.", { path: "disk_size" });
}

function encode(plan: Settings, zone: string | undefined): object {
  const aws = {
    spot_market_options: plan.use_spot_instances
      ? { kind: "AWSSpotMarketOptions", max_price: plan.max_spot_price }
      : undefined,
    additional_security_group_ids: plan.aws_additional_security_group_ids,
    tags: plan.aws_tags,
  };
  return {
    ...sizeOf(wantedOf(plan)),
    instance_type: plan.machine_type,
    labels: plan.labels,
    taints: plan.taints && taintList.write(plan.taints),
    availability_zones: zone ? [zone] : undefined,
    subnets: plan.subnet_id ? [plan.subnet_id] : undefined,
    root_volume: plan.disk_size && { aws: { size: plan.disk_size } },
    aws: Object.values(aws).some(Boolean) ? { kind: "AWSMachinePool", ...aws } : undefined,
  };
}

/** `written` says whether autoscaling that is off is `false` or null. */
function reportedSettings(pool: MachinePool, written: Partial<Settings>) {
  const off = written.autoscaling_enabled === undefined ? undefined : false;
  return { ...settingsOf(pool), autoscaling_enabled: pool.autoscaling ? true : off };
}

async function update(context: RequestContext & { plan: Settings }) {
  const { plan } = context;
  const { pool } = await classicPools.require(context, { cluster: plan.cluster, id: plan.name });
  const wanted = wantedOf(plan);
  return reportedSettings(await classicPools.edit(context, plan.cluster, pool, wanted, sizeOf(wanted)), plan);
}

/** Takes over the pool that came with the cluster. */
async function adopt(context: RequestContext & { plan: Settings }) {
  const { plan } = context;
  const { pool, cluster } = await classicPools.require(context, { cluster: plan.cluster, id: plan.name });
  const found = { ...machinesOf(pool), ...optionsOf(pool, cluster), aws_tags: pool.tags };
  const fixed = Object.entries(plan).filter(([name]) => name in found);
  assertAdoptable(plan.name, Object.fromEntries(fixed), found);
  return { ...machinesOf(pool), ...(await update(context)) };
}

export const machinePool = rhcs.resource("machine_pool", {
  description:
    "A group of identical compute nodes in a classic cluster. One named `worker` takes over the cluster's default pool.",
  schema,
  checks: [conflictsWith("availability_zone", "subnet_id")],
  ...classicPools.basics,
  moveFrom: [
    { type: "ocm_machine_pool", convert: ({ state }) => shape.object({ cluster: id, id }).read(state) },
  ],

  validate({ config }) {
    const { replicas, autoscaling_enabled: enabled, min_replicas: min, max_replicas: max } = config;
    validateSize(
      { replicas, enabled, min, max },
      { enabled: "autoscaling_enabled", bounds: "min_replicas and max_replicas" },
    );
    validateSpotPrice(config);
    const isPlaced = [config.availability_zone, config.subnet_id].some(
      (id) => typeof id === "string" && id !== "",
    );
    if (isPlaced && config.multi_availability_zone === true) {
      throw new ProviderError("multi_availability_zone cannot be true in a pool with one zone or subnet.", {
        path: "multi_availability_zone",
      });
    }
  },
  async plan(context) {
    const { config } = context;
    const cluster = await classicPools.checkReplacement(context, {
      path: "machine_type",
      id: config.machine_type,
    });
    if (cluster) zoneFor(cluster, config);
  },
  async create(context) {
    const { plan } = context;
    const cluster = await waitUntilReady(context, plan.cluster);
    if (classicPools.defaults.test(plan.name)) return adopt(context);
    const zone = zoneFor(cluster, plan);
    await assertDiskSize(context, plan);
    return machinesOf(
      await classicPools.add(context, { cluster: plan.cluster, id: plan.name }, encode(plan, zone)),
    );
  },
  async read(context) {
    const { state, importing } = context;
    const found = await classicPools.refresh(context, state);
    if (!found) return undefined;
    const { pool, cluster } = found;
    return {
      ...machinesOf(pool),
      ...(importing && optionsOf(pool, cluster)),
      ...reportedSettings(pool, state),
    };
  },
  update,
});
