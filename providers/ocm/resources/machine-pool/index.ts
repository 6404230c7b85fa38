import { type Plan, ProviderError, privateValue, t } from "terrasmith";
import { resolveCluster } from "../../../shared/ocm/api/clusters.js";
import {
  createMachinePool,
  getMachinePool,
  type MachinePool,
  patchMachinePool,
} from "../../../shared/ocm/api/machine-pools.js";
import { reportExisting } from "../../../shared/ocm/common/already-exists.js";
import { rangeOf, reportedAutoscaling, validateAutoscaling } from "../../../shared/ocm/common/autoscaling.js";
import { childTimeouts } from "../../../shared/ocm/common/child.js";
import { waitUntilReady } from "../../../shared/ocm/common/waits.js";
import { ocm } from "../../provider.js";
import { checkReplacement, deletePool, replacements } from "./removal.js";
import { schema } from "./schema.js";

type Pool = Plan<typeof schema>;

/**
 * Marks a pool that this provider created or imported. The origin had no labels or taints, so on a pool from
 * its state they were set elsewhere, and are left alone until they are configured.
 */
const managesAll = privateValue("manages_labels_and_taints", t.boolean());

function sizeOf(pool: Pool): Pick<MachinePool, "replicas" | "autoscaling"> {
  return { replicas: pool.replicas, autoscaling: rangeOf(pool) };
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
