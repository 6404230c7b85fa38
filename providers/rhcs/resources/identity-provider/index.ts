import { exactlyOneOf, isUnknown, oneOf, ProviderError, t, type UpdateContext } from "terrasmith";
import { shape } from "terrasmith/http";
import { requireCluster } from "../../../shared/ocm/api/clusters.js";
import type { Connection } from "../../../shared/ocm/api/connection.js";
import {
  getIdentityProvider,
  listUsers,
  removeUser,
  setPassword,
} from "../../../shared/ocm/api/identity-providers.js";
import { id, someText } from "../../../shared/ocm/api/shapes.js";
import { clusterForReplacement } from "../../../shared/ocm/common/child.js";
import {
  addIdentityProvider,
  identityProviderBasics,
  loginName,
} from "../../../shared/ocm/common/identity-provider.js";
import { withClient } from "../../../shared/ocm/common/replacements.js";
import { chosenId, cluster } from "../../common/children.js";
import { rhcs } from "../../provider.js";
import { encodeKind, ldapAttributes } from "./json.js";
import { kindAttributes } from "./kinds.js";

const schema = {
  cluster,
  id: chosenId,
  name: loginName.immutable(),
  mapping_method: t
    .string()
    .default("claim")
    .immutable()
    .keepIfOmitted("claim")
    .check(oneOf(["claim", "add", "generate", "lookup"]))
    .describe("How an identity becomes a user at its first login."),
  ...kindAttributes,
};

/** Of the state of `ocm_identity_provider`, what cannot be read from the service. */
const inOcm = shape.object({
  cluster: id,
  id,
  htpasswd: shape
    .object({ username: shape.string(), password: someText })
    .transform((user) => ({ users: [user] }))
    .optional(),
  ldap: shape.object({ bind_password: someText, ca: someText }).optional(),
  openid: shape.object({ client_secret: someText, ca: someText }).optional(),
});

/** Adds users before it removes any, since OCM keeps the last one. */
async function update(context: UpdateContext<typeof schema, Connection, "cluster" | "id">): Promise<void> {
  const { plan, state } = context;
  if (!plan.htpasswd) return;
  const stored = new Map(state.htpasswd?.users.map((user) => [user.username, user]));
  const present = await listUsers(context, state);
  for (const { username, password, password_wo, password_wo_version } of plan.htpasswd.users) {
    const old = stored.get(username);
    stored.delete(username);
    if (old && old.password === password && old.password_wo_version === password_wo_version) continue;
    await setPassword(context, state, { username, password: password ?? password_wo ?? "" }, present);
  }
  for (const user of present) if (stored.has(user.username)) await removeUser(context, state, user);
}

export const identityProvider = rhcs.resource("identity_provider", {
  description: "A way for users to log in to a cluster.",
  subcategory: "Access",
  schema,
  checks: [exactlyOneOf("htpasswd", "github", "gitlab", "google", "ldap", "openid")],
  ...identityProviderBasics,
  moveFrom: [{ type: "ocm_identity_provider", convert: ({ state }) => inOcm.read(state) }],

  validate({ config: { google, mapping_method } }) {
    if (!google || isUnknown(google) || google.hosted_domain) return;
    if (isUnknown(mapping_method) || mapping_method === "lookup") return;
    throw new ProviderError(
      'google.hosted_domain is required unless mapping_method is "lookup", or anyone with a Google account could log in.',
      { path: ["google", "hosted_domain"] },
    );
  },
  async plan(context) {
    const service = context.replacing && (await withClient(context));
    if (service) await clusterForReplacement(service, context.config.cluster);
  },
  async create(context) {
    const { plan } = context;
    // Hashing many passwords takes a while, so a wrong cluster is reported first.
    await requireCluster(context, plan.cluster);
    const settings = { mapping_method: plan.mapping_method, ...(await encodeKind(plan)) };
    const id = await addIdentityProvider(context, plan, settings);
    return {
      id,
      ldap: plan.ldap && { insecure: plan.ldap.insecure ?? false, attributes: ldapAttributes(plan.ldap) },
    };
  },
  async read(context) {
    const { state, importing } = context;
    const settings = await getIdentityProvider(context, state);
    if (!settings) return undefined;
    const { name, mapping_method, type, htpasswd, github, gitlab, google, ldap, open_id } = settings;
    if (!htpasswd && type !== "HTPasswdIdentityProvider" && (type || !state.htpasswd)) {
      return { name, mapping_method, github, gitlab, google, ldap, openid: open_id };
    }
    const present = (await listUsers(context, state)).map(({ username }) => username);
    const own =
      importing && !state.htpasswd ? present : (state.htpasswd?.users ?? []).map((user) => user.username);
    const users = own.filter((username) => present.includes(username)).map((username) => ({ username }));
    return { name, mapping_method, htpasswd: { users } };
  },
  update,
});
