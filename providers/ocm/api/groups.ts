import { removeWithCluster } from "./clusters.js";
import { type Call, createOnce, get, idOf, list, path, send } from "./requests.js";

export interface Membership {
  readonly cluster: string;
  readonly group: string;
  readonly id: string;
}

const memberPath = ({ cluster, group, id }: Membership): string =>
  path`/clusters/${cluster}/groups/${group}/users/${id}`;

export async function listGroups(call: Call, cluster: string): Promise<string[]> {
  return (await list(call, path`/clusters/${cluster}/groups`)).map(idOf);
}

export async function isMember(call: Call, membership: Membership): Promise<boolean> {
  return (await get(call, memberPath(membership))) !== undefined;
}

export async function addMember(call: Call, membership: Membership): Promise<void> {
  const { cluster, group, id } = membership;
  const body = { kind: "User", id };
  await createOnce(
    call,
    () => send(call, { method: "POST", path: path`/clusters/${cluster}/groups/${group}/users`, body }),
    () => get(call, memberPath(membership)),
  );
}

export function removeMember(call: Call, membership: Membership): Promise<void> {
  return removeWithCluster(call, membership.cluster, memberPath(membership));
}
