import { at, listAt, numberAt, recordAt, stringAt } from "../../simulator/json.js";
import { machineTypes } from "./catalog.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { type ClusterRecord, clusterOf, type Json, namePattern, readyClusterOf } from "./model.js";
import { isHosted } from "./rosa-rules.js";
import { page, type Routes } from "./router.js";

const editable = ["kind", "id", "replicas", "autoscaling", "labels", "taints"];
const effects = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/** The pool that a new cluster's compute nodes form. */
export function workerPoolOf(body: Json): Json {
  return {
    kind: "MachinePool",
    id: "worker",
    ...placementOf(body),
    instance_type: at(body, "nodes", "compute_machine_type", "id"),
    replicas: at(body, "nodes", "compute"),
    autoscaling: at(body, "nodes", "autoscale_compute"),
  };
}

function checkWorkloadsCanRun(pools: Map<string, Json>): void {
  const size = (pool: Json): number =>
    numberAt(pool, "replicas") ?? numberAt(pool, "autoscaling", "min_replicas") ?? 0;
  refuseUnless(
    [...pools.values()].some((pool) => size(pool) >= 2 && listAt(pool, "taints").length === 0),
    "At least 2 compute nodes without taints must stay in one machine pool",
  );
}

/** The tags that every node of a cluster has. */
export const inheritedTags = (body: Json): Json => ({
  "red-hat-managed": "true",
  ...recordAt(body, "aws", "tags"),
});

/** The rules that pools of both kinds have. */
export function checkNodes(
  cluster: ClusterRecord,
  pool: Json,
  type: unknown,
  [min, max]: [number, number],
): void {
  refuseUnless(
    (pool.replicas === undefined) !== (pool.autoscaling === undefined),
    "Exactly one of 'replicas' and 'autoscaling' is required",
  );
  refuseUnless(min >= 0 && max >= min, "The number of replicas is not valid");
  refuseUnless(
    machineTypes.some(
      ({ id, cloud_provider }) =>
        id === type && cloud_provider.id === at(cluster.body, "cloud_provider", "id"),
    ),
    `Machine type '${type}' is not supported`,
  );
  refuseUnless(
    listAt(pool, "taints").every((taint) => at(taint, "key") && effects.includes(`${at(taint, "effect")}`)),
    "A taint needs a key and a known effect",
  );
}

/** What the service chooses for a pool that does not say. */
function placementOf(body: Json, pool: Json = {}): Json {
  const zones = listAt(body, "nodes", "availability_zones");
  const subnets = listAt(body, "aws", "subnet_ids");
  const [subnet] = listAt(pool, "subnets");
  return {
    availability_zones: subnet ? [zones[Math.max(subnets.indexOf(subnet), 0) % zones.length]] : zones,
    subnets: pool.availability_zones || subnets.length === 0 ? undefined : subnets.slice(0, zones.length),
    root_volume: { aws: { size: 300 } },
  };
}

function save(cluster: ClusterRecord, id: string, pool: Json): Json {
  const replicas = numberAt(pool, "replicas");
  const min = replicas ?? numberAt(pool, "autoscaling", "min_replicas") ?? -1;
  const max = replicas ?? numberAt(pool, "autoscaling", "max_replicas") ?? -1;
  checkNodes(cluster, pool, pool.instance_type, [min, max]);
  const saved: Json = { ...placementOf(cluster.body, pool), ...pool, kind: "MachinePool", id };
  refuseUnless(
    !cluster.body.multi_az ||
      listAt(saved, "availability_zones").length === 1 ||
      (min % 3 === 0 && max % 3 === 0),
    "Multi-AZ clusters require a multiple of 3 replicas",
  );
  if (pool.aws)
    saved.aws = {
      ...recordAt(pool, "aws"),
      tags: { ...inheritedTags(cluster.body), ...recordAt(pool, "aws", "tags") },
    };
  checkWorkloadsCanRun(new Map(cluster.pools).set(id, saved));
  cluster.pools.set(id, saved);
  if (id === "worker") {
    cluster.body.nodes = {
      ...recordAt(cluster.body, "nodes"),
      compute: replicas,
      autoscale_compute: pool.autoscaling,
    };
  }
  return saved;
}

const poolOf = (cluster: ClusterRecord, id: string): Json =>
  orNotFound(cluster.pools.get(id), `Machine pool '${id}'`);

export const machinePoolRoutes: Routes = {
  "GET /clusters/*/machine_pools": (request, id) =>
    page(request, "MachinePool", clusterOf(request.service, id).pools.values()),
  "POST /clusters/*/machine_pools": ({ service, body }, clusterId) => {
    const cluster = readyClusterOf(service, clusterId);
    const id = stringAt(body, "id") ?? "";
    refuseUnless(!isHosted(cluster.body), "A hosted cluster has node pools instead");
    refuseUnless(namePattern.test(id), `Machine pool name '${id}' is not valid`);
    refuseUnless(!cluster.pools.has(id), `Machine pool '${id}' already exists`);
    return save(cluster, id, { ...recordAt(body) });
  },
  "GET /clusters/*/machine_pools/*": ({ service }, cluster, id) => poolOf(clusterOf(service, cluster), id),
  "PATCH /clusters/*/machine_pools/*": ({ service, body }, clusterId, id) => {
    const cluster = readyClusterOf(service, clusterId);
    const patch = recordAt(body) ?? {};
    const fixed = Object.keys(patch).find((key) => !editable.includes(key));
    refuseUnless(!fixed, `Attribute '${fixed}' is not allowed to be updated`);
    const resized = "replicas" in patch || "autoscaling" in patch;
    const oldSize = resized && { replicas: undefined, autoscaling: undefined };
    return save(cluster, id, { ...poolOf(cluster, id), ...oldSize, ...patch });
  },
  "DELETE /clusters/*/machine_pools/*": ({ service }, clusterId, id) => {
    poolOf(clusterOf(service, clusterId), id);
    const { pools } = readyClusterOf(service, clusterId);
    checkWorkloadsCanRun(new Map([...pools].filter(([other]) => other !== id)));
    pools.delete(id);
  },
};
