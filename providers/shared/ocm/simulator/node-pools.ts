// The pools of a hosted cluster, and their upgrades.
import { at, listAt, numberAt, recordAt, stringAt, stringMapAt, stringsAt } from "../../simulator/json.js";
import { versions } from "./catalog.js";
import { collectionRoutes, itemsOf } from "./collections.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { checkNodes, inheritedTags } from "./machine-pools.js";
import {
  type ClusterRecord,
  clusterOf,
  type Json,
  namePattern,
  newId,
  readyClusterOf,
  type Service,
} from "./model.js";
import { page, type Routes } from "./router.js";
import { checkPolicy, versionOf } from "./upgrades.js";

const fewest = (pool: Json): number =>
  numberAt(pool, "replicas") ?? numberAt(pool, "autoscaling", "min_replica") ?? -1;
const rank = (id: unknown): number => versions.findIndex((version) => version.id === id);

function checkWorkloadsCanRun(pools: Json[]): void {
  const untainted = pools.filter((pool) => listAt(pool, "taints").length === 0);
  refuseUnless(
    untainted.reduce((sum, pool) => sum + fewest(pool), 0) >= 2,
    "A hosted cluster needs at least 2 nodes without taints",
  );
}

/** A pool is offered no release that is later than its control plane's. */
function shownVersion(id: unknown, cluster: ClusterRecord): Json {
  const version = versions[rank(id)];
  refuseUnless(
    version && rank(id) <= rank(cluster.versionId),
    `Version '${id}' is not available for a node pool`,
  );
  const limit = version.available_upgrades.indexOf(versionOf(cluster)?.raw_id ?? "");
  const isBeyond = limit < 0 && id !== cluster.versionId;
  return {
    ...version,
    available_upgrades: version.available_upgrades.slice(0, isBeyond ? undefined : limit + 1),
  };
}

function complete(pool: Json, cluster: ClusterRecord): Json {
  const subnets = stringsAt(cluster.body, "aws", "subnet_ids");
  const zones = stringsAt(cluster.body, "nodes", "availability_zones");
  return {
    kind: "NodePool",
    auto_repair: true,
    availability_zone: zones[subnets.indexOf(String(pool.subnet)) % zones.length],
    node_drain_grace_period: { value: 0, unit: "minutes" },
    image_type: "Default",
    ...pool,
    version: shownVersion(at(pool, "version", "id") ?? cluster.versionId, cluster),
    status: { current_replicas: fewest(pool), message: "" },
    aws_node_pool: {
      instance_profile: `${cluster.name}-worker`,
      ec2_metadata_http_tokens: "optional",
      root_volume: { size: 300 },
      ...recordAt(pool, "aws_node_pool"),
      tags: { ...inheritedTags(cluster.body), ...stringMapAt(pool, "aws_node_pool", "tags") },
    },
  };
}

/** Spreads a new cluster's compute nodes over one pool for each zone. */
export function addDefaultNodePools(cluster: ClusterRecord): void {
  const { body } = cluster;
  const zones = stringsAt(body, "nodes", "availability_zones").length || 1;
  const subnets = stringsAt(body, "aws", "subnet_ids").slice(0, zones);
  for (const [index, subnet] of subnets.entries()) {
    const id = subnets.length === 1 ? "workers" : `workers-${index}`;
    const replicas = Math.ceil((numberAt(body, "nodes", "compute") ?? 2) / subnets.length);
    const aws_node_pool = { instance_type: at(body, "nodes", "compute_machine_type", "id") };
    itemsOf(cluster, "node_pools").set(id, complete({ id, subnet, replicas, aws_node_pool }, cluster));
  }
}

const policiesOf = (cluster: ClusterRecord, pool: unknown): Map<string, Json> =>
  itemsOf(cluster, `node_pools/${pool}/upgrade_policies`);

/** As with a cluster, the wait for `next_run` is skipped, and a policy goes once it has been carried out. */
function advance(pool: Json, cluster: ClusterRecord, { settings }: Service): void {
  let id = at(pool, "version", "id");
  for (const policy of policiesOf(cluster, pool.id).values()) {
    if (settings.holdUpgrades || at(policy, "state", "value") === "failed") continue;
    const isOver = Date.now() - Date.parse(String(policy.creation_timestamp)) >= settings.upgradeTime;
    policy.state = { value: isOver ? "failed" : "started", description: settings.upgradeError };
    if (!isOver || settings.upgradeError) continue;
    id = String(id).replace(/\d+\.\d+\.\d+/, String(policy.version));
    policiesOf(cluster, pool.id).delete(String(policy.id));
  }
  pool.version = shownVersion(rank(id) <= rank(cluster.versionId) ? id : cluster.versionId, cluster);
}

function poolOf(service: Service, clusterId: string, id: string): [ClusterRecord, Json] {
  const cluster = clusterOf(service, clusterId);
  const pool = orNotFound(itemsOf(cluster, "node_pools").get(id), `NodePool '${id}'`);
  advance(pool, cluster, service);
  return [cluster, pool];
}

function policyOf(service: Service, clusterId: string, pool: string, id: string): Json {
  return orNotFound(policiesOf(poolOf(service, clusterId, pool)[0], pool).get(id), `Upgrade policy '${id}'`);
}

const policies = "/clusters/*/node_pools/*/upgrade_policies";

export const nodePoolRoutes: Routes = {
  ...collectionRoutes("node_pools", {
    kind: "NodePool",
    hostedOnly: true,
    editable:
      `replicas autoscaling labels taints auto_repair tuning_configs kubelet_configs node_drain_grace_period
      aws_node_pool`.split(/\s+/),
    merge(pool, { aws_node_pool, ...patch }) {
      refuseUnless(
        at(aws_node_pool, "instance_type") === at(pool, "aws_node_pool", "instance_type"),
        "Attribute 'aws_node_pool.instance_type' is mandatory, and cannot be changed",
      );
      return { ...pool, replicas: undefined, autoscaling: undefined, ...patch };
    },
    accept(pool, others, cluster) {
      refuseUnless(namePattern.test(String(pool.id)), `Node pool name '${pool.id}' is not valid`);
      refuseUnless(stringAt(pool, "subnet"), "Attribute 'subnet' is mandatory");
      const most = numberAt(pool, "replicas") ?? numberAt(pool, "autoscaling", "max_replica") ?? -1;
      checkNodes(cluster, pool, at(pool, "aws_node_pool", "instance_type"), [fewest(pool), most]);
      for (const kind of ["tuning_configs", "kubelet_configs"]) {
        const names = [...itemsOf(cluster, kind).values()].map(({ name }) => name);
        refuseUnless(
          stringsAt(pool, kind).every((name) => names.includes(name)),
          `One of '${kind}' does not exist`,
        );
      }
      checkWorkloadsCanRun([...others, pool]);
      return complete(pool, cluster);
    },
    release: (_pool, others) => checkWorkloadsCanRun(others),
    advance,
  }),
  [`GET ${policies}`]: (request, cluster, pool) =>
    page(
      request,
      "NodePoolUpgradePolicy",
      policiesOf(poolOf(request.service, cluster, pool)[0], pool).values(),
    ),
  [`POST ${policies}`]: ({ service, body, query }, cluster_id, node_pool_id) => {
    const [cluster, pool] = poolOf(service, readyClusterOf(service, cluster_id).id, node_pool_id);
    const scheduled = policiesOf(cluster, node_pool_id);
    refuseUnless(scheduled.size === 0, `Node pool '${node_pool_id}' already has an upgrade policy`);
    checkPolicy(cluster, body, pool.version);
    const id = newId();
    const creation_timestamp = new Date().toISOString();
    const policy = {
      ...recordAt(body),
      id,
      cluster_id,
      node_pool_id,
      creation_timestamp,
      state: { value: "scheduled" },
    };
    if (query.get("dryRun") !== "true") scheduled.set(id, policy);
    return policy;
  },
  [`GET ${policies}/*`]: ({ service }, cluster, pool, id) => policyOf(service, cluster, pool, id),
  [`DELETE ${policies}/*`]: ({ service }, cluster, pool, id) => {
    refuseUnless(
      at(policyOf(service, cluster, pool, id), "state", "value") !== "started",
      "The upgrade has already started",
    );
    policiesOf(clusterOf(service, cluster), pool).delete(id);
  },
};
