import { path, shape } from "terrasmith/http";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { list } from "./requests.js";
import { idOnly, unread } from "./shapes.js";

export interface Membership {
  readonly cluster: string;
  readonly group: string;
  readonly id: string;
}

const memberPath = ({ cluster, group, id }: Membership): string =>
  path`/clusters/${cluster}/groups/${group}/users/${id}`;

export async function listGroups(context: RequestContext, cluster: string): Promise<string[]> {
  return list(context, path`/clusters/${cluster}/groups`, idOnly);
}

function findMember({ client }: RequestContext, membership: Membership): Promise<object | undefined> {
  return client.find(memberPath(membership), { shape: shape.object({}) });
}

export async function isMember(context: RequestContext, membership: Membership): Promise<boolean> {
  return (await findMember(context, membership)) !== undefined;
}

export async function addMember(context: RequestContext, membership: Membership): Promise<void> {
  const { cluster, group, id } = membership;
  const body = { kind: "User", id };
  await context.client.post(path`/clusters/${cluster}/groups/${group}/users`, body, {
    ...unread,
    findCreated: () => findMember(context, membership),
  });
}

export function removeMember(context: RequestContext, membership: Membership): Promise<void> {
  return removeWithCluster(context, membership.cluster, memberPath(membership));
}
