import { type Config, type Context, provider, t, url } from "terrasmith";
import { pemCertificates } from "../shared/net/pem.js";
import type { Credentials } from "../shared/ocm/api/authenticator.js";
import { readToken } from "../shared/ocm/api/token.js";
import { signIn, token, trimmed } from "../shared/ocm/common/sign-in.js";
import { oneLine } from "../shared/ocm/common/spelling.js";

const schema = {
  url: t
    .string()
    .default("https://api.openshift.com")
    .env("OCM_URL")
    .check(url())
    .describe("URL of the API server. A path in it is ignored."),
  token_url: t
    .string()
    .default("https://sso.redhat.com/auth/realms/redhat-external/protocol/openid-connect/token")
    .check(url())
    .describe("URL of the OpenID token endpoint."),
  token: token
    .env("OCM_TOKEN")
    .describe("An access token, a refresh or offline token, or a pull-secret token."),
  client_id: trimmed.describe(
    "With `client_secret`, the ID of a service account. Alone, the client that a refresh token was issued to, " +
      "such as `ocm-cli`.",
  ),
  client_secret: trimmed.sensitive().describe("Client secret of a service account."),
  user: trimmed.describe("User name. Needs `password`."),
  password: t.string().optional().normalize(oneLine).sensitive().describe("The user's password."),
  trusted_cas: t
    .string()
    .optional()
    .check(pemCertificates)
    .describe("PEM text of the certificate authorities to trust, in place of those that Node trusts."),
  insecure: t.boolean().optional().describe("Skips the checks of servers' certificates and names."),
};

export const ocm = provider("ocm", {
  description: "Manages OpenShift clusters through OpenShift Cluster Manager (OCM).",
  schema,
  configure: (context) => signIn(context, credentialsOf(context.config, context.warn)),
});

function credentialsOf(config: Config<typeof schema>, warn: Context["warn"]): Credentials {
  const { token, client_id: id, client_secret: secret, user, password } = config;
  if (secret && !id) warn("client_secret is ignored unless client_id is set.");
  if (!user !== !password) warn("user and password are ignored unless both are set.");

  const credentials = {
    token: token ? readToken(token) : undefined,
    client: id && secret ? { id, secret } : undefined,
    login: user && password ? { user, password } : undefined,
  };
  if (Object.values(credentials).some(Boolean)) return { ...credentials, publicClient: id || undefined };
  throw new Error(
    "The ocm provider has no credentials. Set token or OCM_TOKEN, or both client_id and client_secret, " +
      "or both user and password.",
  );
}
