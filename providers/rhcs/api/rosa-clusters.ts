import { path, shape } from "terrasmith/http";
import { postCluster } from "../../shared/ocm/api/clusters.js";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { list, quoted } from "../../shared/ocm/api/requests.js";
import { idOnly, text } from "../../shared/ocm/api/shapes.js";
import { type RosaCluster, rosaClusterShape, type Settings, settingsShape } from "./rosa-cluster-json.js";

export function getRosaCluster({ client }: RequestContext, id: string): Promise<RosaCluster | undefined> {
  return client.find(path`/clusters/${id}`, { shape: rosaClusterShape });
}

export function requireRosaCluster({ client }: RequestContext, id: string): Promise<RosaCluster> {
  return client.get(path`/clusters/${id}`, { shape: rosaClusterShape });
}

export function listRosaClusters(
  context: RequestContext,
  filter: string | undefined,
): Promise<RosaCluster[]> {
  const search = `product.id = 'rosa'${filter ? ` and (${filter})` : ""}`;
  return list(context, "/clusters", rosaClusterShape, { search });
}

interface NewCluster {
  readonly settings: Settings & { readonly name: string };
  readonly admin: { readonly username: string; readonly hashed_password: string } | undefined;
  readonly logForwarders: readonly object[] | undefined;
}

export function createRosaCluster(
  context: RequestContext,
  { settings, admin, logForwarders }: NewCluster,
): Promise<RosaCluster> {
  const body = {
    kind: "Cluster",
    product: { kind: "Product", id: "rosa" },
    cloud_provider: { kind: "CloudProvider", id: "aws" },
    ...settingsShape.write(settings),
    htpasswd: admin && { users: { items: [admin] } },
    control_plane: logForwarders?.length ? { log_forwarders: { items: logForwarders } } : undefined,
  };
  return postCluster(context, settings.name, body, rosaClusterShape);
}

/** Sends the settings that are given, and gives the cluster as it then is. */
export function patchRosaCluster(
  { client }: RequestContext,
  id: string,
  settings: Settings,
): Promise<RosaCluster> {
  const body = { kind: "Cluster", ...settingsShape.write(settings) };
  return client.patch(path`/clusters/${id}`, body, { shape: rosaClusterShape });
}

/** The releases that a new cluster can have, each with the channels that it is in. */
export function listReleases(
  context: RequestContext,
  { hosted, channelGroup }: { hosted: boolean; channelGroup: string },
): Promise<{ release: string; channels: string[] }[]> {
  const search = `enabled = 't' and ${offeredField(hosted)} = 't' and channel_group = ${quoted(channelGroup)}`;
  const channels = shape.list(shape.string()).default([]).at("available_channels");
  return list(context, "/versions", shape.object({ release: text.at("raw_id"), channels }), { search });
}

/** Whether this kind of cluster can run a version, which is given by its id. */
export async function isOffered({ client }: RequestContext, id: string, hosted: boolean): Promise<boolean> {
  const offered = shape.object({ offered: shape.boolean().optional().at(offeredField(hosted)) });
  return (await client.find(path`/versions/${id}`, { shape: offered }))?.offered ?? false;
}

function offeredField(hosted: boolean): string {
  return hosted ? "hosted_control_plane_enabled" : "rosa_enabled";
}

/** The domains that OCM adds to `no_proxy` in a cluster without egress. */
export async function listDirectDomains({ client }: RequestContext, id: string): Promise<string[]> {
  const domains = shape.list(shape.string()).default([]).at("no_proxy_default_domains");
  const found = shape.object({ egress: shape.object({ domains }).at("aws", "zero_egress") });
  const query = { fetch_service_inquiries: true };
  return (await client.get(path`/clusters/${id}`, { query, shape: found })).egress.domains;
}

export function listLogForwarderIds(context: RequestContext, id: string): Promise<string[]> {
  return list(context, path`/clusters/${id}/control_plane/log_forwarders`, idOnly);
}
