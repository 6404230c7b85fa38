import {
  atLeast,
  type DeleteContext,
  minLength,
  oneOf,
  type Plan,
  type PlanContext,
  ProviderError,
  privateValue,
  t,
} from "terrasmith";
import { getCluster, resolveCluster } from "../api/clusters.js";
import type { Connection } from "../api/connection.js";
import { isRefused } from "../api/errors.js";
import {
  createMachinePool,
  getMachinePool,
  isLastPool,
  listMachinePools,
  type MachinePool,
  patchMachinePool,
  removeMachinePool,
} from "../api/machine-pools.js";
import { reportExisting } from "../common/already-exists.js";
import {
  autoscalingAttributes,
  configuredBounds,
  rangeOf,
  reportedAutoscaling,
  validateAutoscaling,
} from "../common/autoscaling.js";
import { childTimeouts, clusterForReplacement, clusterId } from "../common/child.js";
import { dnsLabel, identifier } from "../common/cluster/attributes.js";
import { waitUntilReady } from "../common/cluster/waits.js";
import {
  assertMachineType,
  assertNodeCounts,
  cannotReplace,
  Replacements,
  withClient,
} from "../common/replacements.js";
import { ocm } from "../provider.js";

const taint = t.object({
  key: t.string().check(minLength(1)).describe("The taint's key."),
  value: t.string().optional().describe("The taint's value."),
  effect: t
    .string()
    .check(oneOf(["NoSchedule", "PreferNoSchedule", "NoExecute"]))
    .describe("What happens to pods that do not tolerate it."),
});

const schema = {
  cluster: clusterId.replace(),
  id: t.string().computed().stable().describe("Identifier of the pool, which is its name."),
  name: t.string().replace().check(dnsLabel).describe("Name of the pool."),
  machine_type: identifier
    .replace()
    .keepIfOmitted()
    .describe("Machine type, such as `r5.xlarge`. See `ocm_machine_types`."),
  replicas: t
    .integer()
    .optional()
    .keepIfOmitted()
    .check(atLeast(0))
    .describe("Number of nodes. Needed unless the pool autoscales."),
  ...autoscalingAttributes,
  labels: t.map(t.string()).optional().describe("Kubernetes labels of the nodes."),
  taints: t.set(taint).optional().describe("Kubernetes taints of the nodes."),
};

type Pool = Plan<typeof schema>;

/**
 * Marks a pool that this provider created or imported. The origin had no labels or taints, so on a pool from
 * its state they were set elsewhere, and are left alone until they are configured.
 */
const managesAll = privateValue("manages_labels_and_taints", t.boolean());

function sizeOf(pool: Pool): Pick<MachinePool, "replicas" | "autoscaling"> {
  return { replicas: pool.replicas, autoscaling: rangeOf(pool) };
}

const replacements = new Replacements<{ cluster: string; name?: string | undefined }, "cluster" | "name">([
  "cluster",
  "name",
]);

/** Refuses a replacement that OCM would not create, or whose old pool it would not delete. */
async function checkReplacement(context: PlanContext<typeof schema, Connection>): Promise<void> {
  const service = await withClient(context);
  const old = service && replacements.replacedBy(service, context);
  if (!old) return;
  const { config } = context;
  const cluster = await clusterForReplacement(service, config.cluster);
  await assertMachineType(service, "machine_type", config.machine_type, cluster?.cloud_provider);
  assertNodeCounts(
    { replicas: config.replicas, ...configuredBounds(config) },
    { multiAz: cluster?.multi_az, fewest: 0 },
  );
  if (cluster?.state !== "ready") return;

  const pools = await listMachinePools(service, cluster.id);
  const replaced = cluster.id === old.cluster ? old.name : undefined;
  const taken = pools.find(({ id }) => id === config.name && id !== replaced);
  if (taken) throw cannotReplace("name", `Cluster ${cluster.id} already has a machine pool "${taken.id}".`);
  if (!replaced || !isLastPool(pools, replaced)) return;
  const cause = `OCM keeps machine pool "${replaced}" while no other can run the cluster's workloads.`;
  if (config.name === replaced) throw new ProviderError(`${cause} Add another pool before you replace it.`);
  context.warn(`${cause} Without create_before_destroy it will stay, and only leave the state.`);
}

/** The last pool goes only with its cluster. An error would stop Terraform from ever destroying that. */
async function deletePool(
  context: DeleteContext<typeof schema, Connection, "cluster" | "id">,
): Promise<void> {
  const { cluster, id } = context.state;
  try {
    await removeMachinePool(context, cluster, id);
  } catch (error) {
    const isReady = isRefused(error) && (await getCluster(context, cluster))?.state === "ready";
    if (!isReady || !isLastPool(await listMachinePools(context, cluster), id)) throw error;
    context.warn(
      `Machine pool "${id}" left the state, but OCM keeps it while no other can run the cluster's workloads.\n` +
        `It goes with the cluster. To manage it again, import "${cluster},${id}".`,
    );
  }
}

export const machinePool = ocm.resource("machine_pool", {
  description: "A group of identical compute nodes in a cluster.",
  schema,
  identity: ["cluster", "id"],
  import: {
    form: "cluster,id",
    async parse(context) {
      const [cluster, id, extra] = context.id.split(",").map((part) => part.trim());
      return cluster && id && !extra ? { cluster: await resolveCluster(context, cluster), id } : undefined;
    },
  },
  timeouts: { ...childTimeouts, update: "10m" },
  // OCM judges a change to one pool by the others, since one must stay able to run workloads.
  lock: ({ cluster }) => cluster,
  claim: ({ cluster, name }) => `pool ${cluster}/${name}`,

  validate({ config }) {
    validateAutoscaling(config, { name: "replicas", value: config.replicas });
    if (config.replicas === undefined && !config.autoscaling_enabled) {
      throw new ProviderError("replicas is required unless autoscaling_enabled is true.", {
        path: "replicas",
      });
    }
  },
  plan: checkReplacement,
  async create(context) {
    const { cluster, name: id, machine_type, labels, taints } = context.plan;
    await waitUntilReady(context, cluster);
    const pool = { id, instance_type: machine_type, ...sizeOf(context.plan), labels, taints };
    await createMachinePool(context, cluster, pool).catch(
      reportExisting(`Machine pool "${id}"`, `${cluster},${id}`),
    );
    managesAll.set(context.privateState, true);
    return { id };
  },
  async read(context) {
    const { state, privateState } = context;
    const pool = await getMachinePool(context, state.cluster, state.id);
    if (!pool) return undefined;
    replacements.note(context, state);
    if (context.importing) managesAll.set(privateState, true);
    const showsAll = managesAll.get(privateState);
    return {
      name: state.id,
      machine_type: pool.instance_type,
      replicas: pool.autoscaling ? null : pool.replicas,
      ...reportedAutoscaling(pool.autoscaling, state),
      labels: showsAll || state.labels ? pool.labels : undefined,
      taints: showsAll || state.taints ? pool.taints : undefined,
    };
  },
  async update(context) {
    const { plan, state, changed } = context;
    // The service replaces each of these whole, and keeps one that is left out.
    await patchMachinePool(context, state.cluster, {
      id: state.id,
      ...sizeOf(plan),
      labels: changed("labels") ? (plan.labels ?? {}) : undefined,
      taints: changed("taints") ? (plan.taints ?? []) : undefined,
    });
    // Read back, so that a change which OCM ignored is an error.
    const pool = await getMachinePool(context, state.cluster, state.id);
    return (
      pool && {
        ...(pool.autoscaling ?? { replicas: pool.replicas }),
        labels: changed("labels") ? pool.labels : undefined,
        taints: changed("taints") ? pool.taints : undefined,
      }
    );
  },
  delete: deletePool,
});
