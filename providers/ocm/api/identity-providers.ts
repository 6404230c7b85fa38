import { at, stringAt } from "../../shared/http/json.js";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { createOnce, get, idOf, list, path, send } from "./requests.js";

export interface IdentityProviderId {
  readonly cluster: string;
  readonly id: string;
}

const collectionPath = (cluster: string): string => path`/clusters/${cluster}/identity_providers`;
const memberPath = ({ cluster, id }: IdentityProviderId): string => collectionPath(cluster) + path`/${id}`;
const usersPath = (provider: IdentityProviderId): string => `${memberPath(provider)}/htpasswd_users`;

/** What tells one source of identities from another of the same name. */
const sources = [
  ["htpasswd", "username"],
  ["ldap", "url"],
  ["open_id", "issuer"],
  ["open_id", "client_id"],
  ["type"],
];

export function getIdentityProvider(context: RequestContext, provider: IdentityProviderId): Promise<unknown> {
  return get(context, memberPath(provider));
}

export async function findIdentityProvider(
  context: RequestContext,
  cluster: string,
  nameOrId: string,
): Promise<unknown> {
  const all = await list(context, collectionPath(cluster));
  return all.find((item) => at(item, "id") === nameOrId) ?? all.find((item) => at(item, "name") === nameOrId);
}

/** Resolves with the id that the service gave it. */
export function createIdentityProvider(
  context: RequestContext,
  cluster: string,
  fields: { name: string },
): Promise<string> {
  const body = { kind: "IdentityProvider", ...fields };
  return createOnce(
    context,
    async () => idOf(await send(context, { method: "POST", path: collectionPath(cluster), body })),
    async () => {
      const found = await findIdentityProvider(context, cluster, fields.name);
      const isSame = sources.every((field) => [undefined, at(body, ...field)].includes(at(found, ...field)));
      return found && isSame ? idOf(found) : undefined;
    },
  );
}

export function removeIdentityProvider(context: RequestContext, provider: IdentityProviderId): Promise<void> {
  return removeWithCluster(context, provider.cluster, memberPath(provider));
}

export async function listUsers(
  context: RequestContext,
  provider: IdentityProviderId,
): Promise<{ id: string; username: string }[]> {
  const users = await list(context, usersPath(provider));
  return users.map((user) => ({ id: idOf(user), username: stringAt(user, "username") ?? "" }));
}

/** Adds the user again if somebody has removed it. */
export async function setPassword(
  context: RequestContext,
  provider: IdentityProviderId,
  { username, password }: { username: string; password: string },
): Promise<void> {
  const user = (await listUsers(context, provider)).find((user) => user.username === username);
  if (user) {
    await send(context, {
      method: "PATCH",
      path: usersPath(provider) + path`/${user.id}`,
      body: { password },
    });
  } else await send(context, { method: "POST", path: usersPath(provider), body: { username, password } });
}
