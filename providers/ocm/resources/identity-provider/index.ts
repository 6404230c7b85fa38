import { atLeastOneOf, isUnknown, matches, t } from "terrasmith";
import { stringAt } from "../../../shared/http/json.js";
import type { RequestContext } from "../../api/connection.js";
import {
  createIdentityProvider,
  findIdentityProvider,
  getIdentityProvider,
  type IdentityProviderId,
  listUsers,
  removeIdentityProvider,
  setPassword,
} from "../../api/identity-providers.js";
import { idOf } from "../../api/requests.js";
import { reportExisting } from "../../common/already-exists.js";
import { childTimeouts, clusterId } from "../../common/child.js";
import { waitUntilReady } from "../../common/cluster/waits.js";
import { ocm } from "../../provider.js";
import { decodeKind, encodeKind } from "./json.js";
import { kindAttributes } from "./kinds.js";

async function parse(context: RequestContext & { readonly id: string }): Promise<IdentityProviderId> {
  const [cluster, nameOrId, extra] = context.id.split(",").map((part) => part.trim());
  if (!cluster || !nameOrId || extra) {
    throw new Error('The import ID must be "cluster,id" or "cluster,name".');
  }
  const found = await findIdentityProvider(context, cluster, nameOrId);
  if (!found) {
    throw new Error(`Cluster ${cluster} has no identity provider with the id or name "${nameOrId}".`);
  }
  return { cluster, id: idOf(found) };
}

/** Replacing a provider that has several users would remove the others, so it is not taken over. */
async function onlyUser(context: RequestContext, provider: IdentityProviderId): Promise<string> {
  const users = await listUsers(context, provider);
  if (users.length <= 1) return users[0]?.username ?? "";
  throw new Error(
    `Identity provider ${provider.id} has ${users.length} users, and this resource manages one.`,
  );
}

export const identityProvider = ocm.resource("identity_provider", {
  description: "A way for users to log in to a cluster. Any change but an htpasswd password replaces it.",
  schema: {
    cluster: clusterId.replace(),
    id: t.string().computed().stable().describe("Unique identifier of the identity provider."),
    name: t
      .string()
      .replace()
      .keepIfOmitted()
      .check(
        matches(
          /^[0-9a-z]+([-_][0-9a-z]+)*$/i,
          "letters and digits, with single hyphens or underscores between",
        ),
      )
      .describe("The name that the login page shows."),
    ...kindAttributes,
  },
  checks: [atLeastOneOf("htpasswd", "ldap", "openid")],
  identity: ["cluster", "id"],
  import: { form: "cluster,id", parse },
  timeouts: { ...childTimeouts, update: "10m" },
  claim: ({ cluster, name }) => `identity provider ${cluster}/${name}`,

  validate({ config, warn }) {
    const [used, ...ignored] = (["htpasswd", "ldap", "openid"] as const).filter(
      (kind) => config[kind] && !isUnknown(config[kind]),
    );
    for (const kind of ignored) {
      warn(`${kind} is ignored when ${used} is set. Give it an identity provider of its own.`, {
        path: kind,
      });
    }
  },

  async create(context) {
    const { cluster, name } = context.plan;
    await waitUntilReady(context, cluster);
    const id = await createIdentityProvider(context, cluster, { name, ...encodeKind(context.plan) }).catch(
      reportExisting(`Identity provider "${name}"`, `${cluster},${name}`),
    );
    return { id };
  },
  async read(context) {
    const { state } = context;
    const json = await getIdentityProvider(context, state);
    if (json === undefined) return undefined;
    const kind = decodeKind(json, state);
    if (context.importing && kind.htpasswd) kind.htpasswd.username ??= await onlyUser(context, state);
    return { name: stringAt(json, "name"), ...kind };
  },
  async update(context) {
    const { plan, state } = context;
    if (!plan.htpasswd) return;
    await setPassword(context, state, plan.htpasswd);
  },
  delete: (context) => removeIdentityProvider(context, context.state),
});
