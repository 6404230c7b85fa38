import { at, booleanAt, recordAt, stringAt } from "../../simulator/json.js";
import { defaultVersionId, versions } from "./catalog.js";
import { furnish } from "./cluster-parts.js";
import { completeCluster, editCluster } from "./cluster-rules.js";
import { itemsOf } from "./collections.js";
import { refuseUnless } from "./errors.js";
import { workerPoolOf } from "./machine-pools.js";
import {
  type ClusterRecord,
  clusterOf,
  enterState,
  namePattern,
  newId,
  readyClusterOf,
  type Service,
} from "./model.js";
import { inquiries, isHosted, shownFields } from "./rosa-rules.js";
import { page, type Routes } from "./router.js";
import { advanceUpgrades, switchVersion, versionOf } from "./upgrades.js";

export function addCluster(service: Service, request: unknown): ClusterRecord {
  const name = stringAt(request, "name") ?? "";
  const versionId = stringAt(request, "version", "id") ?? defaultVersionId;
  refuseUnless(namePattern.test(name) && name.length <= 54, `Cluster name '${name}' is not valid`);
  refuseUnless(
    [...service.clusters.values()].every((other) => other.name !== name),
    `Cluster '${name}' already exists`,
  );
  refuseUnless(
    versions.some(({ id, enabled }) => enabled && id === versionId),
    `Version '${versionId}' is not supported`,
  );
  const body = completeCluster(request);
  const cluster: ClusterRecord = {
    id: newId(),
    name,
    state: "pending",
    since: Date.now(),
    versionId,
    protected: false,
    body,
    pools: new Map(isHosted(body) ? [] : [["worker", workerPoolOf(body)]]),
    identityProviders: new Map(),
    groups: new Map(["dedicated-admins", "cluster-admins"].map((group) => [group, new Set()])),
    upgrades: new Map(),
    agreedGates: new Set(),
  };
  switchChannel(cluster, request);
  furnish(cluster);
  service.clusters.set(cluster.id, cluster);
  return cluster;
}

/** A channel such as `stable-4.16` and a channel group each decide the other. */
function switchChannel(cluster: ClusterRecord, request: unknown): void {
  const channel = stringAt(request, "channel");
  const group = stringAt(request, "version", "channel_group");
  refuseUnless(!channel || !group, "A channel and a channel group cannot be used together");
  refuseUnless(
    !channel || versionOf(cluster)?.available_channels.includes(channel),
    `Channel '${channel}' is not available for version '${cluster.versionId}'`,
  );
  switchVersion(cluster, { group: channel?.split("-")[0] ?? group });
  const { channel_group, raw_id = "" } = versionOf(cluster) ?? {};
  if (channel || group || !cluster.body.channel) {
    cluster.body.channel = channel ?? `${channel_group}-${raw_id.split(".", 2).join(".")}`;
  }
}

/** Nothing runs in the background: each request first catches up with the clock. */
export function advance({ clusters, settings }: Service): void {
  for (const cluster of clusters.values()) {
    const lacksRoles = settings.missingRoles && recordAt(cluster.body, "aws", "sts");
    if (cluster.state === "pending") cluster.state = lacksRoles ? "waiting" : "installing";
    if (cluster.state === "waiting" && !lacksRoles) enterState(cluster, "installing");
    const age = Date.now() - cluster.since;
    if (cluster.state === "installing" && age >= settings.installTime) {
      cluster.error = settings.installError;
      enterState(cluster, cluster.error ? "error" : "ready");
    }
    if (cluster.state === "uninstalling" && age >= settings.uninstallTime) clusters.delete(cluster.id);
    advanceUpgrades(cluster, settings);
  }
}

function show(service: Service, cluster: ClusterRecord, inquire = false): unknown {
  const { settings, oidcUrl } = service;
  const { id, name, state, body, error } = cluster;
  const installed = !["pending", "waiting", "installing", "error"].includes(state);
  const sts = recordAt(body, "aws", "sts");
  const nodes = at(body, "nodes", "compute") ?? at(body, "nodes", "autoscale_compute", "min_replicas");
  const issuer = itemsOf(service, "oidc_configs").get(stringAt(sts, "oidc_config", "id") ?? "")?.issuer_url;
  const hidden = { account_id: undefined, access_key_id: undefined, secret_access_key: undefined };
  return {
    kind: "Cluster",
    id,
    name,
    state,
    ...body,
    ...shownFields(body),
    aws: body.aws && {
      ...recordAt(body, "aws"),
      ...(settings.echoAwsKeys ? {} : hidden),
      ...(inquire && inquiries(body)),
      sts: sts && { ...sts, oidc_endpoint_url: issuer ?? `${oidcUrl}/${id}` },
    },
    api: { ...recordAt(body, "api"), url: installed ? `https://api.${name}.example.com:6443` : undefined },
    console: installed ? { url: `https://console.apps.${name}.example.com` } : undefined,
    version: versionOf(cluster),
    delete_protection: { enabled: cluster.protected },
    status: {
      state,
      current_compute: installed && !settings.holdNodes ? nodes : 0,
      ...(error && { provision_error_code: "OCM3999", provision_error_message: error }),
    },
  };
}

export const clusterRoutes: Routes = {
  "GET /clusters": (request) =>
    page(
      request,
      "Cluster",
      [...request.service.clusters.values()].map((cluster) => show(request.service, cluster)),
    ),
  "POST /clusters": ({ service, body }) => show(service, addCluster(service, body)),
  "GET /clusters/*": ({ service, query }, id) =>
    show(service, clusterOf(service, id), query.get("fetch_service_inquiries") === "true"),
  "PATCH /clusters/*": ({ service, body }, id) => {
    const cluster = readyClusterOf(service, id);
    const edited = { ...cluster, body: editCluster(cluster.body, body, service.settings) };
    switchChannel(edited, body);
    return show(service, Object.assign(cluster, edited));
  },
  "DELETE /clusters/*": ({ service }, id) => {
    const cluster = clusterOf(service, id);
    refuseUnless(!cluster.protected, `Delete protection is enabled on cluster '${id}'`);
    if (cluster.state !== "uninstalling") enterState(cluster, "uninstalling");
    else refuseUnless(!service.settings.refuseSecondDelete, `Cluster '${id}' is already uninstalling`);
  },
  "GET /clusters/*/delete_protection": ({ service }, id) => ({ enabled: clusterOf(service, id).protected }),
  "PATCH /clusters/*/delete_protection": ({ service, body }, id) => {
    const enabled = booleanAt(body, "enabled");
    refuseUnless(enabled !== undefined, "Attribute 'enabled' is mandatory");
    clusterOf(service, id).protected = enabled;
    return { enabled };
  },
};
