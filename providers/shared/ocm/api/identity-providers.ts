import { type Infer, path, shape } from "terrasmith/http";
import { removeWithCluster } from "./clusters.js";
import type { RequestContext } from "./connection.js";
import { list } from "./requests.js";
import { id, idOnly, someText, text, unread } from "./shapes.js";

export interface IdentityProviderId {
  readonly cluster: string;
  readonly id: string;
}

const collectionPath = (cluster: string): string => path`/clusters/${cluster}/identity_providers`;
const memberPath = ({ cluster, id }: IdentityProviderId): string => collectionPath(cluster) + path`/${id}`;
const usersPath = (provider: IdentityProviderId): string => `${memberPath(provider)}/htpasswd_users`;

const names = shape.list(shape.string()).optional();

const settingsShape = shape.object({
  name: shape.string().optional(),
  type: someText,
  mapping_method: someText,
  htpasswd: shape.object({ username: someText }).optional(),
  github: shape
    .object({ client_id: someText, hostname: someText, organizations: names, teams: names })
    .optional(),
  gitlab: shape.object({ client_id: someText, url: someText }).optional(),
  google: shape.object({ client_id: someText, hosted_domain: someText }).optional(),
  ldap: shape
    .object({
      url: someText,
      bind_dn: someText,
      insecure: shape.boolean().optional(),
      attributes: shape
        .object({ id: names, email: names, name: names, preferred_username: names })
        .default({}),
    })
    .optional(),
  open_id: shape
    .object({
      issuer: someText,
      client_id: someText,
      extra_scopes: names,
      extra_authorize_parameters: shape.map(shape.string()).default({}),
      claims: shape
        .object({ email: names, groups: names, name: names, preferred_username: names })
        .default({}),
    })
    .optional(),
});

const listedUsers = shape.object({
  users: shape
    .list(shape.object({ username: text }))
    .default([])
    .at("htpasswd", "users", "items"),
});

const listedShape = shape.object({ id, settings: settingsShape.at() });

/** What OCM tells of an identity provider. It leaves out the secrets, and may leave out more. */
export type IdentityProviderSettings = Infer<typeof settingsShape>;

/** What tells one source of identities from another of the same name. */
function sourceOf(settings: IdentityProviderSettings): (string | undefined)[] {
  const { type, htpasswd, ldap, open_id, github, gitlab, google } = settings;
  const application = open_id ?? github ?? gitlab ?? google;
  return [type, htpasswd?.username, ldap?.url, open_id?.issuer, application?.client_id];
}

export function getIdentityProvider(
  { client }: RequestContext,
  provider: IdentityProviderId,
): Promise<IdentityProviderSettings | undefined> {
  return client.find(memberPath(provider), { shape: settingsShape });
}

export async function findIdentityProvider(
  context: RequestContext,
  cluster: string,
  nameOrId: string,
): Promise<Infer<typeof listedShape> | undefined> {
  const all = await list(context, collectionPath(cluster), listedShape);
  return all.find(({ id }) => id === nameOrId) ?? all.find(({ settings }) => settings.name === nameOrId);
}

/** Resolves with the id that the service gave it. */
export function createIdentityProvider(
  context: RequestContext,
  cluster: string,
  fields: { name: string },
): Promise<string> {
  const body = { kind: "IdentityProvider", ...fields };
  return context.client.post(collectionPath(cluster), body, {
    shape: idOnly,
    async findCreated() {
      const found = await findIdentityProvider(context, cluster, fields.name);
      const sent = sourceOf(settingsShape.read(body));
      const isSame =
        found && sourceOf(found.settings).every((part, at) => part === undefined || part === sent[at]);
      if (!isSame) return undefined;
      const users = listedUsers.read(body).users;
      const present = users.length > 0 ? await listUsers(context, { cluster, id: found.id }) : [];
      return users.every((user) => present.some(({ username }) => username === user.username))
        ? found.id
        : undefined;
    },
  });
}

export function removeIdentityProvider(context: RequestContext, provider: IdentityProviderId): Promise<void> {
  return removeWithCluster(context, provider.cluster, memberPath(provider));
}

export interface User {
  readonly id: string;
  readonly username: string;
}

export async function listUsers(context: RequestContext, provider: IdentityProviderId): Promise<User[]> {
  return list(context, usersPath(provider), shape.object({ id, username: text }));
}

/** Adds the user if it is not among `users`, which are by default asked for. */
export async function setPassword(
  context: RequestContext,
  provider: IdentityProviderId,
  { username, password }: { username: string; password: string },
  users?: readonly User[],
): Promise<void> {
  const user = (users ?? (await listUsers(context, provider))).find((user) => user.username === username);
  if (user) await context.client.patch(usersPath(provider) + path`/${user.id}`, { password }, unread);
  else await context.client.post(usersPath(provider), { username, password }, unread);
}

export async function removeUser(
  { client }: RequestContext,
  provider: IdentityProviderId,
  user: User,
): Promise<void> {
  await client.delete(usersPath(provider) + path`/${user.id}`, unread);
}
