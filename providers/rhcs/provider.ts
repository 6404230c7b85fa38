import { type Config, type Context, provider, t, url } from "terrasmith";
import { pemCertificates } from "../shared/net/pem.js";
import type { Credentials } from "../shared/ocm/api/authenticator.js";
import { readToken } from "../shared/ocm/api/token.js";
import { signIn, token, trimmed } from "../shared/ocm/common/sign-in.js";
import { signOnFor } from "./api/sign-on.js";

const schema = {
  url: t
    .string()
    .default("https://api.openshift.com")
    .env("RHCS_URL")
    .check(url())
    .describe(
      "URL of the API server. For FedRAMP, `https://api.openshiftusgov.com`. A path in it is ignored.",
    ),
  token_url: t
    .string()
    .optional()
    .env("RHCS_TOKEN_URL")
    .check((given) => (given === "" ? undefined : url().test(given)))
    .describe("URL of the OpenID token endpoint. By default Red Hat's, or FedRAMP's if `url` is there."),
  token: token
    .env("RHCS_TOKEN")
    .describe("An access token, a refresh or offline token, or a pull-secret token."),
  refresh_token: token
    .env("RHCS_REFRESH_TOKEN")
    .describe("A refresh token, such as that of `rosa login`. It renews an access token in `token`."),
  client_id: trimmed
    .env("RHCS_CLIENT_ID")
    .describe(
      "With `client_secret`, the ID of a service account. Alone, the client that a refresh token was issued to, " +
        "such as `ocm-cli` or FedRAMP's `console-dot`.",
    ),
  client_secret: trimmed
    .sensitive()
    .env("RHCS_CLIENT_SECRET")
    .describe("Client secret of a service account."),
  trusted_cas: t
    .string()
    .optional()
    .env("RHCS_TRUSTED_CAS")
    .check(pemCertificates)
    .describe("PEM text of the certificate authorities to trust, in place of those that Node trusts."),
  insecure: t.boolean().optional().describe("Skips the checks of servers' certificates and names."),
};

/** The provider, through which its types are declared. */
export const rhcs = provider("rhcs", {
  description: "Manages Red Hat OpenShift Service on AWS (ROSA) through OpenShift Cluster Manager (OCM).",
  schema,
  configure({ config, warn, redact }) {
    const { tokenUrl, clientId } = signOnFor(config.url);
    const settings = { ...config, token_url: config.token_url || tokenUrl };
    const publicClient = config.client_id || clientId;
    return signIn({ config: settings, redact }, { ...credentialsOf(config, warn), publicClient });
  },
});

function credentialsOf(config: Config<typeof schema>, warn: Context["warn"]): Credentials {
  const { token, refresh_token: refresh, client_id: id, client_secret: secret } = config;
  if (secret && !id) warn("client_secret is ignored unless client_id is set.");

  const credentials = {
    token: token ? readToken(token) : undefined,
    secondToken: refresh ? readToken(refresh) : undefined,
    client: id && secret ? { id, secret } : undefined,
  };
  if (Object.values(credentials).some(Boolean)) return { ...credentials, variable: "RHCS_TOKEN" };
  throw new Error(
    "The rhcs provider has no credentials. Set both client_id and client_secret (RHCS_CLIENT_ID and " +
      "RHCS_CLIENT_SECRET), or token (RHCS_TOKEN), or refresh_token (RHCS_REFRESH_TOKEN).",
  );
}
