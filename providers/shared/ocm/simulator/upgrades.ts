import { recordAt, stringAt } from "../../simulator/json.js";
import { gates, versions } from "./catalog.js";
import { orNotFound, Refusal, refuseUnless } from "./errors.js";
import {
  type ClusterRecord,
  clusterOf,
  newId,
  readyClusterOf,
  type Service,
  type Settings,
  type UpgradeRecord,
} from "./model.js";
import { page, type Routes } from "./router.js";

const leadTime = 5 * 60_000;

const versionOf = (cluster: ClusterRecord) => versions.find(({ id }) => id === cluster.versionId);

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
    if (upgrade.state === "scheduled") upgrade.state = "started";
    if (upgrade.state !== "started" || Date.now() - upgrade.since < settings.upgradeTime) continue;
    if (settings.upgradeError) upgrade.state = "failed";
    else {
      switchVersion(cluster, { release: stringAt(upgrade.body, "version") });
      cluster.upgrades.delete(id);
    }
  }
}

function upgradeOf(service: Service, cluster: string, id: string): UpgradeRecord {
  return orNotFound(clusterOf(service, cluster).upgrades.get(id), `Upgrade policy '${id}'`);
}

export const upgradeRoutes: Routes = {
  "GET /clusters/*/upgrade_policies": (request, id) =>
    page(
      request,
      "UpgradePolicy",
      [...clusterOf(request.service, id).upgrades.values()].map(({ body }) => body),
    ),
  "POST /clusters/*/upgrade_policies": ({ service, body }, id) => {
    const cluster = readyClusterOf(service, id);
    const release = stringAt(body, "version") ?? "";
    refuseUnless(stringAt(body, "schedule_type") === "manual", "Only manual upgrades are simulated");
    refuseUnless(
      Date.parse(stringAt(body, "next_run") ?? "") >= Date.now() + leadTime,
      "Attribute 'next_run' must be at least 5 minutes from now",
    );
    refuseUnless(cluster.upgrades.size === 0, `Cluster '${id}' already has an upgrade policy`);
    refuseUnless(
      versionOf(cluster)?.available_upgrades.includes(release),
      `Version '${release}' is not an available upgrade for cluster '${id}'`,
    );
    const missing = gates.filter(
      ({ id, version_raw_id_prefix: prefix, sts_only }) =>
        (!sts_only || recordAt(cluster.body, "aws", "sts")) &&
        release.startsWith(prefix) &&
        !cluster.versionId.includes(prefix) &&
        !cluster.agreedGates.has(id),
    );
    if (missing.length > 0) throw new Refusal(400, "There are missing version gate agreements", missing);

    const policy = { upgrade_type: "OSD", ...recordAt(body), kind: "UpgradePolicy", id: newId() };
    cluster.upgrades.set(policy.id, { body: policy, since: Date.now(), state: "scheduled" });
    return policy;
  },
  "GET /clusters/*/upgrade_policies/*/state": ({ service }, cluster, id) => {
    const value = upgradeOf(service, cluster, id).state;
    const description = value === "failed" ? service.settings.upgradeError : `Upgrade ${value}.`;
    return { kind: "UpgradePolicyState", value, description };
  },
  "DELETE /clusters/*/upgrade_policies/*": ({ service }, cluster, id) => {
    refuseUnless(upgradeOf(service, cluster, id).state !== "started", "The upgrade has already started");
    clusterOf(service, cluster).upgrades.delete(id);
  },
  "POST /clusters/*/gate_agreements": ({ service, body }, cluster) => {
    const gate = gates.find(({ id }) => id === stringAt(body, "version_gate", "id"));
    clusterOf(service, cluster).agreedGates.add(orNotFound(gate, "Version gate").id);
    return { kind: "VersionGateAgreement", id: newId(), version_gate: gate };
  },
};
