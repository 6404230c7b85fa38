import { recordAt, stringAt, stringsAt } from "../../simulator/json.js";
import { gates, versions } from "./catalog.js";
import { orNotFound, Refusal, refuseUnless } from "./errors.js";
import {
  type ClusterRecord,
  clusterOf,
  type Json,
  newId,
  readyClusterOf,
  type Settings,
  type UpgradeRecord,
} from "./model.js";
import { isHosted } from "./rosa-rules.js";
import { page, type RouteRequest, type Routes } from "./router.js";

const leadTime = 5 * 60_000;

export const versionOf = (cluster: ClusterRecord) => versions.find(({ id }) => id === cluster.versionId);

export function switchVersion(
  cluster: ClusterRecord,
  to: { release?: string | undefined; group?: string | undefined },
): void {
  const { release = versionOf(cluster)?.raw_id, group = versionOf(cluster)?.channel_group } = to;
  const version = versions.find(({ raw_id, channel_group }) => raw_id === release && channel_group === group);
  refuseUnless(version, `Version '${release}' is not in channel group '${group}'`);
  cluster.versionId = version.id;
}

/** The wait for `next_run` is skipped. The service removes a policy once it has been carried out. */
export function advanceUpgrades(cluster: ClusterRecord, settings: Settings): void {
  for (const [id, upgrade] of cluster.upgrades) {
    if (upgrade.state === "scheduled" && !settings.holdUpgrades) upgrade.state = "started";
    if (upgrade.state !== "started" || Date.now() - upgrade.since < settings.upgradeTime) continue;
    if (settings.upgradeError) upgrade.state = "failed";
    else {
      switchVersion(cluster, { release: stringAt(upgrade.body, "version") });
      cluster.upgrades.delete(id);
    }
  }
}

/** Refuses a policy that cannot be carried out from the version `running`, of the cluster or one of its pools. */
export function checkPolicy(cluster: ClusterRecord, body: unknown, running: unknown): void {
  const release = stringAt(body, "version") ?? "";
  refuseUnless(stringAt(body, "schedule_type") === "manual", "Only manual upgrades are simulated");
  refuseUnless(
    Date.parse(stringAt(body, "next_run") ?? "") >= Date.now() + leadTime,
    "Attribute 'next_run' must be at least 5 minutes from now",
  );
  refuseUnless(
    stringsAt(running, "available_upgrades").includes(release),
    `Version '${release}' is not an available upgrade for cluster '${cluster.id}'`,
  );
  const missing = gates.filter(
    ({ id, version_raw_id_prefix: prefix, sts_only }) =>
      (!sts_only || recordAt(cluster.body, "aws", "sts")) &&
      release.startsWith(prefix) &&
      !stringAt(running, "raw_id")?.startsWith(prefix) &&
      !cluster.agreedGates.has(id),
  );
  if (missing.length > 0) throw new Refusal(400, "There are missing version gate agreements", missing);
}

function schedule({ service, body, query }: RouteRequest, id: string, kind: Json): unknown {
  const cluster = readyClusterOf(service, id);
  refuseUnless(
    [...cluster.upgrades.values()].every((other) => other.body.schedule_type === "automatic"),
    `Cluster '${id}' already has an upgrade policy`,
  );
  checkPolicy(cluster, body, versionOf(cluster));

  const policy = { ...recordAt(body), ...kind, id: newId(), cluster_id: id };
  if (query.get("dryRun") !== "true") {
    cluster.upgrades.set(policy.id, { body: policy, since: Date.now(), state: "scheduled" });
  }
  return policy;
}

function stateOf({ service }: RouteRequest, { state: value }: UpgradeRecord): Json {
  const description = value === "failed" ? service.settings.upgradeError : `Upgrade ${value}.`;
  return { kind: "UpgradePolicyState", value, description };
}

/** A hosted cluster has its policies at another path, and each holds its own state. */
function policyRoutes(hosted: boolean): Routes {
  const path = `/clusters/*/${hosted ? "control_plane/" : ""}upgrade_policies`;
  const kind = hosted ? "ControlPlaneUpgradePolicy" : "UpgradePolicy";
  const policiesOf = ({ service }: RouteRequest, id: string): ClusterRecord["upgrades"] => {
    const { body, upgrades } = clusterOf(service, id);
    refuseUnless(isHosted(body) === hosted, `Cluster '${id}' has no policies of kind '${kind}'`);
    return upgrades;
  };
  const policyOf = (request: RouteRequest, cluster: string, id: string): UpgradeRecord =>
    orNotFound(policiesOf(request, cluster).get(id), `Upgrade policy '${id}'`);
  const show = (request: RouteRequest, upgrade: UpgradeRecord): Json =>
    hosted ? { ...upgrade.body, state: stateOf(request, upgrade) } : upgrade.body;

  return {
    [`GET ${path}`]: (request, id) =>
      page(
        request,
        kind,
        [...policiesOf(request, id).values()].map((upgrade) => show(request, upgrade)),
      ),
    [`POST ${path}`]: (request, id) => {
      policiesOf(request, id);
      return schedule(request, id, { kind, upgrade_type: hosted ? "ControlPlane" : "OSD" });
    },
    [`GET ${path}/*`]: (request, cluster, id) => show(request, policyOf(request, cluster, id)),
    [`DELETE ${path}/*`]: (request, cluster, id) => {
      refuseUnless(policyOf(request, cluster, id).state !== "started", "The upgrade has already started");
      policiesOf(request, cluster).delete(id);
    },
  };
}

export const upgradeRoutes: Routes = {
  ...policyRoutes(false),
  ...policyRoutes(true),
  "GET /clusters/*/upgrade_policies/*/state": (request, cluster, id) =>
    stateOf(
      request,
      orNotFound(clusterOf(request.service, cluster).upgrades.get(id), `Upgrade policy '${id}'`),
    ),
  "POST /clusters/*/gate_agreements": ({ service, body }, cluster) => {
    const gate = gates.find(({ id }) => id === stringAt(body, "version_gate", "id"));
    clusterOf(service, cluster).agreedGates.add(orNotFound(gate, "Version gate").id);
    return { kind: "VersionGateAgreement", id: newId(), version_gate: gate };
  },
};
