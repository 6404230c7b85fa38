import { privateValue, t } from "terrasmith";
import { resolveCluster } from "../../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../../shared/ocm/api/connection.js";
import {
  controlPlane,
  hasStopped,
  listUpgrades,
  wholeCluster,
} from "../../../shared/ocm/api/upgrade-policies.js";
import { isOlderRelease } from "../../../shared/ocm/api/version.js";
import { recordOwnership, visibleProperties } from "../../../shared/ocm/common/cluster/properties.js";
import { clusterReplacements } from "../../../shared/ocm/common/cluster/replacement.js";
import { describeState, type HandlerContext } from "../../../shared/ocm/common/waits.js";
import type { RosaCluster } from "../../api/rosa-cluster-json.js";
import { getRosaCluster, listRosaClusters, requireRosaCluster } from "../../api/rosa-clusters.js";
import { reported, reportedInFull } from "./report.js";
import type { ClusterContext, Values } from "./values.js";
import { releaseOf } from "./versions.js";

/** What the last refresh saw that the cluster can be upgraded to, so that a plan needs no request of its own. */
export const availableUpgrades = privateValue("available_upgrades", t.list(t.string()));

interface Reading extends ClusterContext {
  readonly state: Values & { readonly id: string };
  readonly importing: boolean;
}

export async function readCluster(context: Reading, hosted: boolean) {
  const { state, privateState, importing } = context;
  const cluster = await getRosaCluster(context, state.id);
  if (!cluster) return undefined;
  if (importing) assertKind(cluster, hosted);
  // Without the reason: it may quote a write-only password, which a refresh does not have and so cannot mask.
  if (["error", "uninstalling"].includes(cluster.state))
    context.warn(describeState({ ...cluster, reason: "" }));
  if (importing && !state.properties) recordOwnership(privateState, undefined);
  availableUpgrades.set(privateState, cluster.available_upgrades?.slice());

  const found = await reportedInFull(context, cluster, importing ? undefined : state);
  const delete_protection = found.delete_protection ?? state.delete_protection;
  clusterReplacements.note(context, { ...cluster, delete_protection });
  return {
    ...found,
    properties: visibleProperties(privateState, found.properties, state.properties),
    version: (await hasLapsed(context, cluster, releaseOf(state.version))) ? cluster.release : undefined,
  };
}

function assertKind({ id, product = "rosa", hosted: isHosted = false }: RosaCluster, hosted: boolean): void {
  if (product === "rosa" && isHosted === hosted) return;
  const type = product === "rosa" ? `rhcs_cluster_rosa_${isHosted ? "hcp" : "classic"}` : "rhcs_cluster";
  throw new Error(`Cluster ${id} is of another kind. Manage it with ${type}.`);
}

/** Whether the upgrade that was asked for has failed or been cancelled, so that the next plan must ask again. */
async function hasLapsed(
  context: HandlerContext,
  cluster: RosaCluster,
  asked: string | undefined,
): Promise<boolean> {
  if (cluster.state !== "ready" || !isOlderRelease(cluster.release, asked)) return false;
  const upgrades = await listUpgrades(context, (cluster.hosted ? controlPlane : wholeCluster)(cluster.id));
  return upgrades.every((upgrade) => upgrade.release !== asked || hasStopped(upgrade));
}

/** The id of the cluster that has this id, name or external id. Only an id can be a word that starts with a digit. */
export async function clusterIdOf(context: RequestContext, given: string): Promise<string> {
  const text = given.trim();
  return /^\d\w*$/.test(text) ? text : resolveCluster(context, text);
}

/** The `read` of a data source. */
export async function lookUpCluster(context: HandlerContext & { readonly config: { readonly id: string } }) {
  const { id } = context.config;
  const cluster = await requireRosaCluster(context, await clusterIdOf(context, id));
  return { ...(await reportedInFull(context, cluster)), id, fips: cluster.settings.fips ?? false };
}

/** The `list` of a list resource. */
export async function* listClusters(
  context: RequestContext & { readonly config: { readonly search?: string } },
  hosted: boolean,
) {
  for (const cluster of await listRosaClusters(context, context.config.search?.trim())) {
    if ((cluster.hosted ?? false) !== hosted) continue;
    const found = reported(cluster);
    // A configuration that is generated from this may have only one of the two.
    yield {
      name: cluster.name,
      state: { ...found, channel_group: found.channel ? undefined : found.channel_group },
    };
  }
}
