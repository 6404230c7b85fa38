import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { createOnce, get, idOf, list, path, send } from "./requests.js";

export interface Membership {
  readonly cluster: string;
  readonly group: string;
  readonly id: string;
}

const memberPath = ({ cluster, group, id }: Membership): string =>
  path`/clusters/${cluster}/groups/${group}/users/${id}`;

export async function listGroups(context: RequestContext, cluster: string): Promise<string[]> {
  return (await list(context, path`/clusters/${cluster}/groups`)).map(idOf);
}

export async function isMember(context: RequestContext, membership: Membership): Promise<boolean> {
  return (await get(context, memberPath(membership))) !== undefined;
}

export async function addMember(context: RequestContext, membership: Membership): Promise<void> {
  const { cluster, group, id } = membership;
  const body = { kind: "User", id };
  await createOnce(
    context,
    () => send(context, { method: "POST", path: path`/clusters/${cluster}/groups/${group}/users`, body }),
    () => get(context, memberPath(membership)),
  );
}

export function removeMember(context: RequestContext, membership: Membership): Promise<void> {
  return removeWithCluster(context, membership.cluster, memberPath(membership));
}
