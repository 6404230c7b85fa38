import { at, stringAt } from "../../shared/http/json.js";
import { removeWithCluster } from "./clusters.js";
import { type Call, createOnce, get, idOf, list, path, send } from "./requests.js";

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

export function getIdentityProvider(call: Call, provider: IdentityProviderId): Promise<unknown> {
  return get(call, memberPath(provider));
}

export async function findIdentityProvider(call: Call, cluster: string, nameOrId: string): Promise<unknown> {
  const all = await list(call, collectionPath(cluster));
  return all.find((item) => at(item, "id") === nameOrId) ?? all.find((item) => at(item, "name") === nameOrId);
}

/** Resolves with the id that the service gave it. */
export function createIdentityProvider(
  call: Call,
  cluster: string,
  fields: { name: string },
): Promise<string> {
  const body = { kind: "IdentityProvider", ...fields };
  return createOnce(
    call,
    async () => idOf(await send(call, { method: "POST", path: collectionPath(cluster), body })),
    async () => {
      const found = await findIdentityProvider(call, cluster, fields.name);
      const isSame = sources.every((field) => [undefined, at(body, ...field)].includes(at(found, ...field)));
      return found && isSame ? idOf(found) : undefined;
    },
  );
}

export function removeIdentityProvider(call: Call, provider: IdentityProviderId): Promise<void> {
  return removeWithCluster(call, provider.cluster, memberPath(provider));
}

export async function listUsers(
  call: Call,
  provider: IdentityProviderId,
): Promise<{ id: string; username: string }[]> {
  const users = await list(call, usersPath(provider));
  return users.map((user) => ({ id: idOf(user), username: stringAt(user, "username") ?? "" }));
}

/** Adds the user again if somebody has removed it. */
export async function setPassword(
  call: Call,
  provider: IdentityProviderId,
  { username, password }: { username: string; password: string },
): Promise<void> {
  const user = (await listUsers(call, provider)).find((user) => user.username === username);
  if (user) {
    await send(call, { method: "PATCH", path: usersPath(provider) + path`/${user.id}`, body: { password } });
  } else await send(call, { method: "POST", path: usersPath(provider), body: { username, password } });
}
