import { isDeepStrictEqual } from "node:util";
import { atLeast, minLength, oneOf, type Plan, ProviderError, t } from "terrasmith";
import {
  createMachinePool,
  getMachinePool,
  type MachinePool,
  patchMachinePool,
  removeMachinePool,
} from "../api/machine-pools.js";
import {
  autoscalingAttributes,
  observeAutoscaling,
  rangeOf,
  validateAutoscaling,
} from "../common/autoscaling.js";
import { childTimeouts, clusterId } from "../common/child.js";
import { dnsLabel, identifier } from "../common/cluster/attributes.js";
import { waitUntilReady } from "../common/cluster/waits.js";
import { withImportAdvice } from "../common/import-advice.js";
import { plainId } from "../common/spelling.js";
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
  machine_type: identifier.replace().describe("Machine type, such as `r5.xlarge`. See `ocm_machine_types`."),
  replicas: t
    .integer()
    .optional()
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
const managesAll = "manages_labels_and_taints";

function sizeOf(pool: Pool): Pick<MachinePool, "replicas" | "autoscaling"> {
  return { replicas: pool.replicas, autoscaling: rangeOf(pool) };
}

export const machinePool = ocm.resource("machine_pool", {
  description: "A group of identical compute nodes in a cluster.",
  schema,
  identity: ["cluster", "id"],
  timeouts: { ...childTimeouts, update: "10m" },

  validate({ config }) {
    validateAutoscaling(config, { name: "replicas", value: config.replicas });
    if (config.replicas === undefined && !config.autoscaling_enabled) {
      throw new ProviderError("replicas is required unless autoscaling_enabled is true.", {
        path: "replicas",
      });
    }
  },
  async create(context) {
    const { cluster, name: id, machine_type, labels, taints } = context.plan;
    await waitUntilReady(context, cluster);
    const pool = { id, instance_type: plainId(machine_type), ...sizeOf(context.plan), labels, taints };
    await withImportAdvice(createMachinePool(context, cluster, pool), {
      what: `Machine pool "${id}"`,
      type: "ocm_machine_pool",
      importId: `${cluster},${id}`,
    });
    context.privateState.set(managesAll, true);
    return { id };
  },
  async read(context) {
    const { state, privateState } = context;
    const pool = await getMachinePool(context, state.cluster, state.id);
    if (!pool) return undefined;
    if (state.name === undefined) privateState.set(managesAll, true);
    const showsAll = privateState.get(managesAll) === true;
    return {
      cluster: state.cluster,
      id: state.id,
      name: state.id,
      machine_type: pool.instance_type ?? state.machine_type ?? "",
      replicas: pool.autoscaling ? undefined : (pool.replicas ?? state.replicas),
      ...observeAutoscaling(pool.autoscaling, state),
      labels: showsAll || state.labels ? pool.labels : undefined,
      taints: showsAll || state.taints ? pool.taints : undefined,
    };
  },
  async update(context) {
    const { plan, state } = context;
    // The service replaces each of these whole, and keeps one that is left out.
    await patchMachinePool(context, state.cluster, {
      id: state.id,
      ...sizeOf(plan),
      labels: isDeepStrictEqual(plan.labels, state.labels) ? undefined : (plan.labels ?? {}),
      taints: isDeepStrictEqual(plan.taints, state.taints) ? undefined : (plan.taints ?? []),
    });
  },
  delete: (context) => removeMachinePool(context, context.state.cluster, context.state.id),
});
