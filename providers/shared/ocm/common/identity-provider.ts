// What the identity providers of both providers share. Their kinds have different attributes.
import { matches, t } from "terrasmith";
import { resolveCluster } from "../api/clusters.js";
import type { RequestContext } from "../api/connection.js";
import {
  createIdentityProvider,
  findIdentityProvider,
  type IdentityProviderId,
  removeIdentityProvider,
} from "../api/identity-providers.js";
import { reportExisting } from "./already-exists.js";
import { childTimeouts } from "./child.js";
import { type HandlerContext, waitUntilReady } from "./waits.js";

export const loginName = t
  .string()
  .keepIfOmitted()
  .check(
    matches(/^[0-9a-z]+([-_][0-9a-z]+)*$/i, "letters and digits, with single hyphens or underscores between"),
  )
  .describe("The name that the login page shows.");

async function parse(context: RequestContext & { readonly id: string }): Promise<IdentityProviderId> {
  const [parent, nameOrId, extra] = context.id.split(",").map((part) => part.trim());
  if (!parent || !nameOrId || extra) {
    throw new Error('The import ID must be "cluster,id" or "cluster,name".');
  }
  const cluster = await resolveCluster(context, parent);
  const found = await findIdentityProvider(context, cluster, nameOrId);
  if (!found) {
    throw new Error(`Cluster ${cluster} has no identity provider with the id or name "${nameOrId}".`);
  }
  return { cluster, id: found.id };
}

/** How the resource is found, claimed and deleted. */
export const identityProviderBasics = {
  identity: ["cluster", "id"] as const,
  import: { form: "cluster,id", parse },
  timeouts: { ...childTimeouts, update: "10m" },
  claim: ({ cluster, name }: { cluster: string; name: string }) => `identity provider ${cluster}/${name}`,
  delete: (context: RequestContext & { readonly state: IdentityProviderId }) =>
    removeIdentityProvider(context, context.state),
};

/** Waits for the cluster, adds the identity provider and gives its id. */
export async function addIdentityProvider(
  context: HandlerContext,
  { cluster, name }: { cluster: string; name: string },
  settings: object,
): Promise<string> {
  await waitUntilReady(context, cluster);
  return createIdentityProvider(context, cluster, { name, ...settings }).catch(
    reportExisting(`Identity provider "${name}"`, `${cluster},${name}`),
  );
}
