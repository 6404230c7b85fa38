// The smaller objects inside a cluster: its ingress, autoscaler, configs, mirrors, log forwarders and credentials.
import { at, listAt, numberAt, recordAt, stringAt, stringsAt } from "../../simulator/json.js";
import { collectionRoutes, itemsOf, refuseTwin } from "./collections.js";
import { orNotFound, refuseUnless } from "./errors.js";
import { type ClusterRecord, clusterOf, type Json, newId, readyClusterOf } from "./model.js";
import { addDefaultNodePools } from "./node-pools.js";
import { isHosted } from "./rosa-rules.js";
import type { Routes } from "./router.js";

const forwarders = "control_plane/log_forwarders";

const autoscalerDefaults = {
  kind: "ClusterAutoscaler",
  max_pod_grace_period: 600,
  pod_priority_threshold: -10,
  max_node_provision_time: "15m",
  resource_limits: { max_nodes_total: 180 },
};

/** Gives a new cluster what comes with it. */
export function furnish(cluster: ClusterRecord): void {
  const { body } = cluster;
  const id = newId().slice(0, 4);
  const policies = {
    route_wildcard_policy: "WildcardsDisallowed",
    route_namespace_ownership_policy: "Strict",
  };
  const ingress = { kind: "Ingress", id, default: true, listening: "external", load_balancer_type: "nlb" };
  itemsOf(cluster, "ingresses").set(id, { ...ingress, ...(!isHosted(body) && policies) });
  if (!isHosted(body)) return;
  addDefaultNodePools(cluster);
  itemsOf(cluster, "autoscaler").set("", autoscalerDefaults);
  for (const forwarder of listAt(body, "control_plane", "log_forwarders", "items")) {
    const id = newId();
    itemsOf(cluster, forwarders).set(
      id,
      withGroupVersions({ ...recordAt(forwarder), kind: "LogForwarder", id }),
    );
  }
}

const withGroupVersions = (forwarder: Json): Json => ({
  ...forwarder,
  groups: listAt(forwarder, "groups").map((group) => ({ version: "1", ...recordAt(group) })),
});

/** Refuses to delete a config that a pool names. */
function refuseIfUsed(kind: string): (config: Json, others: Json[], cluster: ClusterRecord) => void {
  return ({ name }, _others, cluster) => {
    const pools = [...itemsOf(cluster, "node_pools").values()];
    refuseUnless(
      !pools.some((pool) => listAt(pool, kind).includes(name)),
      `'${name}' is in use by a node pool`,
    );
  };
}

const autoscalerOf = (cluster: ClusterRecord): Json =>
  orNotFound(itemsOf(cluster, "autoscaler").get(""), "Autoscaler");

function saveAutoscaler(cluster: ClusterRecord, base: Json, body: unknown): Json {
  const autoscaler = { ...base, ...recordAt(body) };
  itemsOf(cluster, "autoscaler").set("", autoscaler);
  return autoscaler;
}

export const clusterPartRoutes: Routes = {
  "GET /clusters/*/autoscaler": ({ service }, id) => autoscalerOf(clusterOf(service, id)),
  "POST /clusters/*/autoscaler": ({ service, body }, id) => {
    const cluster = readyClusterOf(service, id);
    refuseUnless(
      itemsOf(cluster, "autoscaler").size === 0,
      `An autoscaler for cluster '${id}' already exists`,
    );
    return saveAutoscaler(cluster, autoscalerDefaults, body);
  },
  "PATCH /clusters/*/autoscaler": ({ service, body }, id) => {
    const cluster = readyClusterOf(service, id);
    return saveAutoscaler(cluster, autoscalerOf(cluster), body);
  },
  "DELETE /clusters/*/autoscaler": ({ service }, id) => {
    autoscalerOf(clusterOf(service, id));
    const cluster = readyClusterOf(service, id);
    refuseUnless(!isHosted(cluster.body), "The autoscaler of a hosted cluster cannot be deleted");
    itemsOf(cluster, "autoscaler").clear();
  },

  ...collectionRoutes("ingresses", {
    kind: "Ingress",
    permanent: true,
    editable:
      `listening route_selectors excluded_namespaces route_wildcard_policy route_namespace_ownership_policy
      cluster_routes_hostname cluster_routes_tls_secret_ref load_balancer_type component_routes`.split(/\s+/),
    merge: (ingress, patch) => ({
      ...ingress,
      ...patch,
      component_routes: { ...recordAt(ingress, "component_routes"), ...recordAt(patch, "component_routes") },
    }),
    accept(ingress, _others, { body }) {
      refuseUnless(
        !isHosted(body) || !at(ingress, "component_routes", "oauth"),
        "A hosted cluster has no OAuth route",
      );
      return ingress;
    },
  }),

  ...collectionRoutes("kubelet_configs", {
    kind: "KubeletConfig",
    editable: ["pod_pids_limit"],
    accept(config, others, { body }) {
      refuseUnless(
        (numberAt(config, "pod_pids_limit") ?? 0) >= 4096,
        "Attribute 'pod_pids_limit' is too low",
      );
      refuseUnless(isHosted(body) || others.length === 0, "A kubelet config for this cluster already exists");
      refuseTwin(config, others, "name");
      return { name: `kubelet-${config.id}`, ...config };
    },
    release: refuseIfUsed("kubelet_configs"),
  }),

  ...collectionRoutes("tuning_configs", {
    kind: "TuningConfig",
    hostedOnly: true,
    editable: ["spec"],
    accept(config, others) {
      refuseUnless(config.name && recordAt(config, "spec"), "Attributes 'name' and 'spec' are mandatory");
      refuseTwin(config, others, "name");
      return config;
    },
    release: refuseIfUsed("tuning_configs"),
  }),

  ...collectionRoutes("image_mirrors", {
    kind: "ImageMirror",
    hostedOnly: true,
    editable: ["type", "mirrors"],
    accept(mirror, others) {
      refuseUnless(
        mirror.source && stringsAt(mirror, "mirrors").length > 0,
        "A source and a mirror are mandatory",
      );
      refuseTwin(mirror, others, "source");
      const now = new Date().toISOString();
      return { creation_timestamp: now, ...mirror, last_update_timestamp: now };
    },
  }),

  ...collectionRoutes(forwarders, {
    kind: "LogForwarder",
    hostedOnly: true,
    editable: ["s3", "cloudwatch", "applications", "groups"],
    accept(forwarder, others) {
      refuseUnless(
        !forwarder.s3 !== !forwarder.cloudwatch,
        "Exactly one of 's3' and 'cloudwatch' is required",
      );
      refuseUnless(
        others.every(({ s3 }) => !s3 !== !forwarder.s3),
        "A log forwarder of this kind already exists",
      );
      return withGroupVersions(forwarder);
    },
  }),

  ...collectionRoutes("break_glass_credentials", {
    kind: "BreakGlassCredential",
    hostedOnly: true,
    permanent: true,
    editable: [],
    accept(credential, others, { body }) {
      refuseUnless(at(body, "external_auth_config", "enabled"), "The cluster has no external authentication");
      refuseTwin(
        credential,
        others.filter(({ status }) => status !== "expired"),
        "username",
      );
      const expiration_timestamp = new Date(Date.now() + 86_400_000).toISOString();
      return { username: newId(), expiration_timestamp, ...credential, status: "created" };
    },
    advance(credential) {
      const isOver = Date.parse(stringAt(credential, "expiration_timestamp") ?? "") < Date.now();
      credential.status = isOver ? "expired" : "issued";
      credential.kubeconfig = isOver
        ? undefined
        : `kind: Config\nusers:\n- user: { token: key-${credential.id} }\n`;
    },
  }),
};
