import { atLeastOneOf, isUnknown, t } from "terrasmith";
import type { RequestContext } from "../../../shared/ocm/api/connection.js";
import {
  findIdentityProvider,
  getIdentityProvider,
  type IdentityProviderId,
  listUsers,
  setPassword,
} from "../../../shared/ocm/api/identity-providers.js";
import { clusterForReplacement, clusterId } from "../../../shared/ocm/common/child.js";
import {
  addIdentityProvider,
  identityProviderBasics,
  loginName,
} from "../../../shared/ocm/common/identity-provider.js";
import { cannotReplace, Replacements, withClient } from "../../../shared/ocm/common/replacements.js";
import { ocm } from "../../provider.js";
import { decodeKind, encodeKind } from "./json.js";
import { kindAttributes } from "./kinds.js";

/** Replacing a provider that has several users would remove the others, so it is not taken over. */
async function onlyUser(context: RequestContext, provider: IdentityProviderId): Promise<string> {
  const users = await listUsers(context, provider);
  if (users.length <= 1) return users[0]?.username ?? "";
  throw new Error(
    `Identity provider ${provider.id} has ${users.length} users, and this resource manages one.`,
  );
}

const replacements = new Replacements<{ cluster: string; name?: string | undefined }, "cluster" | "name">([
  "cluster",
  "name",
]);

/** OCM's rule for an htpasswd password. It is left to OCM where a refusal costs nothing. */
const passwordRules = [/^[ -~]{14,}$/, /[A-Z]/, /[a-z]/, /[^A-Za-z]/];

export const identityProvider = ocm.resource("identity_provider", {
  description: "A way for users to log in to a cluster. Any change but an htpasswd password replaces it.",
  schema: {
    cluster: clusterId.replace(),
    id: t.string().computed().stable().describe("Unique identifier of the identity provider."),
    name: loginName.replace(),
    ...kindAttributes,
  },
  checks: [atLeastOneOf("htpasswd", "ldap", "openid")],
  ...identityProviderBasics,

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
  async plan(context) {
    const service = await withClient(context);
    const old = service && replacements.replacedBy(service, context);
    if (!old) return;
    const { name, htpasswd } = context.config;
    const password = isUnknown(htpasswd) ? undefined : htpasswd?.password;
    if (typeof password === "string" && !passwordRules.every((rule) => rule.test(password))) {
      throw cannotReplace(
        ["htpasswd", "password"],
        "htpasswd.password needs 14 or more ASCII characters, with upper case, lower case and a digit or symbol.",
      );
    }
    const cluster = await clusterForReplacement(service, context.config.cluster);
    if (
      cluster?.state !== "ready" ||
      typeof name !== "string" ||
      (cluster.id === old.cluster && name === old.name)
    )
      return;
    if (await findIdentityProvider(service, cluster.id, name)) {
      throw cannotReplace("name", `Cluster ${cluster.id} already has an identity provider "${name}".`);
    }
  },

  create: async (context) => ({
    id: await addIdentityProvider(context, context.plan, encodeKind(context.plan)),
  }),
  async read(context) {
    const { state } = context;
    const settings = await getIdentityProvider(context, state);
    if (settings === undefined) return undefined;
    replacements.note(context, state);
    const kind = decodeKind(settings, state);
    if (context.importing && kind.htpasswd) kind.htpasswd.username ??= await onlyUser(context, state);
    return { name: settings.name, ...kind };
  },
  async update(context) {
    const { plan, state } = context;
    if (!plan.htpasswd) return;
    await setPassword(context, state, plan.htpasswd);
  },
});
