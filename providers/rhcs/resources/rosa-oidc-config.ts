import { messageOf, ProviderError, sameIgnoring, t, url } from "terrasmith";
import { type Infer, path, shape } from "terrasmith/http";
import type { RequestContext } from "../../shared/ocm/api/connection.js";
import { quoted } from "../../shared/ocm/api/requests.js";
import { id, someText, text, unread } from "../../shared/ocm/api/shapes.js";
import { polling } from "../../shared/ocm/common/waits.js";
import { chosenId } from "../common/children.js";
import { createUnnamed } from "../common/unnamed.js";
import { rhcs } from "../provider.js";

const oidcConfig = shape.object({
  id,
  managed: shape.boolean().default(false),
  issuer_url: shape.string(),
  secret_arn: someText,
  created: someText.at("creation_timestamp"),
});
type OidcConfig = Infer<typeof oidcConfig>;

const find = ({ client }: RequestContext, id: string): Promise<OidcConfig | undefined> =>
  client.find(path`/oidc_configs/${id}`, { shape: oidcConfig });

const reported = (config: OidcConfig) => ({
  ...config,
  oidc_endpoint_url: config.issuer_url.replace(/^https:\/\//, ""),
});

function getThumbprint({ client }: RequestContext, oidc_config_id: string): Promise<string> {
  const options = { shape: shape.within("thumbprint", id), idempotent: true };
  return client.post("/aws_inquiries/oidc_thumbprint", { oidc_config_id }, options);
}

/** A cluster whose issuer is gone can no longer get AWS credentials. */
async function assertUnused({ client }: RequestContext, { id, issuer_url }: OidcConfig): Promise<void> {
  const { items } = await client.get("/clusters", {
    query: { search: `aws.sts.oidc_endpoint_url = ${quoted(issuer_url)}` },
    shape: shape.object({
      total: shape.integer(),
      items: shape.list(shape.object({ name: text })).default([]),
    }),
  });
  if (items.length === 0) return;
  const names = items.map(({ name }) => `"${name}"`).join(", ");
  throw new Error(`OIDC configuration ${id} is still in use, by ${names}. Destroy those clusters first.`);
}

const ownParts = ["issuer_url", "secret_arn", "installer_role_arn"] as const;

export const rosaOidcConfig = rhcs.resource("rosa_oidc_config", {
  description: "An OpenID issuer through which clusters' operators assume IAM roles.",
  subcategory: "AWS access",
  schema: {
    id: chosenId,
    managed: t
      .boolean()
      .immutable()
      .describe("Whether Red Hat hosts the issuer. If not, the next three are needed."),
    issuer_url: t
      .string()
      .optional()
      .computed()
      .immutable()
      .check(url({ schemes: ["https"] }))
      .equals(sameIgnoring({ suffix: "/" }))
      .describe("The issuer's URL."),
    secret_arn: t
      .string()
      .optional()
      .immutable()
      .keepIfOmitted()
      .describe("The secret with its private key."),
    installer_role_arn: t
      .string()
      .optional()
      .immutable()
      .unreadable()
      .describe("A role that may read that secret."),
    oidc_endpoint_url: t.string().computed().stable().describe("The issuer's URL without `https://`."),
    thumbprint: t
      .string()
      .computed()
      .stable()
      .keepIfOmitted("")
      .describe("What AWS IAM knows its authority by."),
  },
  identity: ["id"],
  lock: () => "OIDC configurations",

  validate({ config }) {
    for (const name of ownParts) {
      if (config.managed === true && typeof config[name] === "string") {
        throw new ProviderError(`${name} cannot be set when managed is true.`, { path: name });
      }
      if (config.managed === false && config[name] === undefined) {
        throw new ProviderError(`${name} is required when managed is false.`, { path: name });
      }
    }
  },
  async create(context) {
    const { managed, issuer_url, secret_arn, installer_role_arn } = context.plan;
    const created = await createUnnamed(context, {
      what: "The OIDC configuration",
      path: "/oidc_configs",
      body: { managed, issuer_url, secret_arn, installer_role_arn },
      item: oidcConfig,
      isAlike: (other) => (managed ? other.managed : other.secret_arn === secret_arn),
    });
    context.checkpoint(reported(created));
    const ask = (): Promise<string> => getThumbprint(context, created.id);
    const thumbprint = await context.waitFor("the issuer's thumbprint", ask, {
      ...polling,
      timeout: 300_000,
    });
    return { ...reported(created), thumbprint };
  },
  async read(context) {
    const found = await find(context, context.state.id);
    if (!found) return undefined;
    // An issuer that is down must not stop every plan, nor blank what AWS trusts it by.
    const thumbprint = await getThumbprint(context, found.id).catch((error: unknown) => {
      if (!context.state.thumbprint || context.signal.aborted) throw error;
      context.warn(`The thumbprint of ${found.issuer_url} was not refreshed.\n${messageOf(error)}`);
      return undefined;
    });
    return { ...reported(found), thumbprint };
  },
  async delete(context) {
    const found = await find(context, context.state.id);
    if (!found) return;
    await assertUnused(context, found);
    await context.client.delete(path`/oidc_configs/${found.id}`, unread);
  },
});
