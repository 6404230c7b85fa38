// Collections of objects that differ only in their rules, such as a cluster's tuning configs.
import { recordAt } from "../../simulator/json.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { type ClusterRecord, clusterOf, type Json, newId, readyClusterOf, type Service } from "./model.js";
import { isHosted } from "./rosa-rules.js";
import { page, type Routes } from "./router.js";

const stores = new WeakMap<object, Map<string, Map<string, Json>>>();

/** The objects of a cluster or, given the service, of the organization. `name` is the collection's path. */
export function itemsOf(owner: ClusterRecord | Service, name: string): Map<string, Json> {
  const key = "clusters" in owner ? owner.clusters : owner;
  const store = stores.get(key) ?? new Map<string, Map<string, Json>>();
  const items = store.get(name) ?? new Map<string, Json>();
  stores.set(key, store.set(name, items));
  return items;
}

export interface Rules {
  readonly kind: string;
  readonly hostedOnly?: boolean;
  /** The members that a PATCH may have. */
  readonly editable: readonly string[];
  /** Whether the service has no DELETE for one. */
  readonly permanent?: boolean;
  /** Refuses a new or edited object, or gives it with what the service adds. */
  accept(item: Json, others: Json[], cluster: ClusterRecord): Json;
  /** Lays a PATCH over an object. By default each member is replaced whole. */
  merge?(item: Json, patch: Json): Json;
  /** May refuse to delete an object. */
  release?(item: Json, others: Json[], cluster: ClusterRecord): void;
  /** Catches an object up with the clock before it is shown. */
  advance?(item: Json, cluster: ClusterRecord, service: Service): void;
}

export function collectionRoutes(name: string, rules: Rules): Routes {
  const { kind, editable, merge = (item, patch) => ({ ...item, ...patch }) } = rules;
  const path = `/clusters/*/${name}`;
  const allOf = (cluster: ClusterRecord): Map<string, Json> => {
    refuseUnless(!rules.hostedOnly || isHosted(cluster.body), `Only a hosted cluster has '${name}'`);
    return itemsOf(cluster, name);
  };
  const oneOf = (cluster: ClusterRecord, id: string): Json =>
    orNotFound(allOf(cluster).get(id), `${kind} '${id}'`);
  const without = (cluster: ClusterRecord, id: unknown): Json[] =>
    [...allOf(cluster).values()].filter((other) => other.id !== id);
  function save(cluster: ClusterRecord, item: Json): Json {
    const accepted = { ...rules.accept(item, without(cluster, item.id), cluster), kind };
    allOf(cluster).set(String(item.id), accepted);
    return accepted;
  }
  function current(service: Service, id: string): ClusterRecord {
    const cluster = clusterOf(service, id);
    for (const item of allOf(cluster).values()) rules.advance?.(item, cluster, service);
    return cluster;
  }

  return {
    [`GET ${path}`]: (request, cluster) =>
      page(request, kind, allOf(current(request.service, cluster)).values()),
    [`GET ${path}/*`]: ({ service }, cluster, id) => oneOf(current(service, cluster), id),
    [`POST ${path}`]: ({ service, body }, clusterId) => {
      const cluster = readyClusterOf(service, clusterId);
      const item = { id: newId(), ...recordAt(body) };
      refuseUnless(!allOf(cluster).has(item.id), `${kind} '${item.id}' already exists`);
      return save(cluster, item);
    },
    [`PATCH ${path}/*`]: ({ service, body }, clusterId, id) => {
      const cluster = readyClusterOf(service, clusterId);
      const patch = recordAt(body) ?? {};
      const fixed = Object.keys(patch).find((key) => !["kind", "id", ...editable].includes(key));
      refuseUnless(!fixed, `Attribute '${fixed}' is not allowed to be updated`);
      return save(cluster, { ...merge(oneOf(cluster, id), patch), id });
    },
    [`DELETE ${path}/*`]: ({ service }, clusterId, id) => {
      const item = oneOf(clusterOf(service, clusterId), id);
      const cluster = readyClusterOf(service, clusterId);
      refuseUnless(!rules.permanent, `${kind} '${id}' cannot be deleted`);
      rules.release?.(item, without(cluster, id), cluster);
      allOf(cluster).delete(id);
    },
  };
}

/** Refuses an object that agrees with another in this member. */
export function refuseTwin(item: Json, others: Json[], member: string): void {
  refuseUnless(
    others.every((other) => other[member] !== item[member]),
    `One with the ${member} '${item[member]}' already exists`,
  );
}
