// What the resource and the data source of a classic cluster's pools share.
import { t } from "terrasmith";
import type { Cluster } from "../../../shared/ocm/api/cluster-model.js";
import { isLastPool } from "../../../shared/ocm/api/machine-pools.js";
import { type MachinePool, machinePools } from "../../api/pools.js";
import { ownTags } from "./attributes.js";
import { Pools } from "./lifecycle.js";

export const classicPools = new Pools(machinePools, /^worker$/, isLastPool);

const several = t.list(t.string()).computed().nullable().stable().keepIfOmitted();

export const spreadAttributes = {
  multi_availability_zone: t
    .boolean()
    .describe("Whether the pool is spread over all of the cluster's zones."),
  availability_zones: several.describe("The zones of a pool that has several."),
  subnet_ids: several.describe("The subnets of a pool that has several."),
};

/** Where the pool is and what it is made of. As in the origin, a single zone or subnet is `""` where there are several. */
export function machinesOf(pool: MachinePool) {
  const { availability_zones: zones, subnets = [] } = pool;
  const only = (items: string[]): string => (items.length === 1 ? items.join() : "");
  return {
    id: pool.id,
    name: pool.id,
    machine_type: pool.instance_type,
    disk_size: pool.disk_size,
    multi_availability_zone: zones && zones.length !== 1 && subnets.length !== 1,
    availability_zone: zones && only(zones),
    availability_zones: zones?.length === 1 ? null : zones,
    subnet_id: pool.subnets && only(subnets),
    subnet_ids: subnets.length === 1 ? null : subnets,
  };
}

/** What a configuration may leave out although the pool has it, so a resource reads it only in an import. */
export function optionsOf({ spot, security_groups, tags }: MachinePool, cluster: Cluster) {
  return {
    use_spot_instances: spot && true,
    max_spot_price: spot?.max_price || undefined,
    aws_additional_security_group_ids: security_groups,
    aws_tags: ownTags(tags, cluster),
  };
}

/** What can be changed. */
export function settingsOf({ replicas, autoscaling, labels, taints }: MachinePool) {
  return {
    replicas: autoscaling ? null : replicas,
    autoscaling_enabled: autoscaling && true,
    ...autoscaling,
    labels: Object.keys(labels).length > 0 ? labels : null,
    taints: taints.length > 0 ? taints : null,
  };
}
