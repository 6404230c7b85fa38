// The attributes that say how to reach the cluster. As in the origin, a plan fills them in from variables.
import { delimiter } from "node:path";
import { type Draft, t } from "terrasmith";
import { pemCertificates } from "../../../shared/net/pem.js";

const text = t.string().optional().computed().nullable();
const trimmed = text.normalize((value) => value.trim());
const certificates = text.check((value) => (value === "" ? undefined : pemCertificates(value)));
const or = (variable: string): string => ` By default \`${variable}\`.`;

const variables = {
  host: "KUBE_HOST",
  tls_server_name: "KUBE_TLS_SERVER_NAME",
  cluster_ca_certificate: "KUBE_CLUSTER_CA_CERT_DATA",
  proxy_url: "KUBE_PROXY_URL",
  token: "KUBE_TOKEN",
  username: "KUBE_USER",
  password: "KUBE_PASSWORD",
  client_certificate: "KUBE_CLIENT_CERT_DATA",
  client_key: "KUBE_CLIENT_KEY_DATA",
  config_path: "KUBE_CONFIG_PATH",
  config_context: "KUBE_CTX",
  config_context_auth_info: "KUBE_CTX_AUTH_INFO",
  config_context_cluster: "KUBE_CTX_CLUSTER",
};

export const connection = {
  host: trimmed.describe(`The URL of the API server.${or(variables.host)}`),
  insecure: t
    .boolean()
    .optional()
    .computed()
    .nullable()
    .describe(`Whether to skip the check of its certificate.${or("KUBE_INSECURE")}`),
  tls_server_name: trimmed.describe(`The name to expect in its certificate.${or(variables.tls_server_name)}`),
  cluster_ca_certificate: certificates.describe(
    `The authorities to trust, as PEM.${or(variables.cluster_ca_certificate)}`,
  ),
  proxy_url: trimmed.redact().describe(`A proxy, unless the kubeconfig names one.${or(variables.proxy_url)}`),
  token: trimmed.sensitive().describe(`A bearer token.${or(variables.token)}`),
  username: trimmed.describe(`A user for basic authentication.${or(variables.username)}`),
  password: text.sensitive().describe(`That user's password.${or(variables.password)}`),
  client_certificate: certificates.describe(
    `A client certificate, as PEM.${or(variables.client_certificate)}`,
  ),
  client_key: text.sensitive().describe(`Its key, as PEM.${or(variables.client_key)}`),
  exec: t
    .object({
      api_version: t.string().describe("Such as `client.authentication.k8s.io/v1beta1`."),
      command: t.string().describe("The program."),
      args: t.list(t.string()).optional().describe("Its arguments."),
      env: t.map(t.string()).optional().redact().describe("Variables to add to its environment."),
    })
    .optional()
    .describe(
      "A credential plugin. Unlike a stored token, it gives a fresh credential to each refresh and destroy.",
    ),
  config_path: trimmed.describe(
    `A kubeconfig file, which the settings above overrule.${or(variables.config_path)}`,
  ),
  config_paths: t
    .list(t.string())
    .optional()
    .computed()
    .nullable()
    .describe(
      "Kubeconfig files to merge, unless `config_path` is set. With neither that nor `host`, `KUBE_CONFIG_PATHS` by default.",
    ),
  config_context: trimmed.describe(
    `A context in place of the kubeconfig's current one.${or(variables.config_context)}`,
  ),
  config_context_auth_info: trimmed.describe(
    `A user in place of the context's.${or(variables.config_context_auth_info)}`,
  ),
  config_context_cluster: trimmed.describe(
    `A cluster in place of the context's.${or(variables.config_context_cluster)}`,
  ),
};

type Defaults = Partial<Record<keyof typeof variables, string | null>> & {
  insecure?: boolean;
  config_paths?: string[] | null;
};

/** The planned value of each setting that is not configured. */
export function connectionDefaults(config: Draft<typeof connection>): Defaults {
  const { env } = process;
  const configured = new Map(Object.entries(config));
  const texts: Defaults = Object.fromEntries(
    Object.entries(variables)
      .filter(([name]) => configured.get(name) === undefined)
      .map(([name, variable]) => [name, env[variable] || null]),
  );
  // The origin stores null when this variable is set, and never reads it. It must not redirect what worked there.
  const paths = env.KUBE_CONFIG_PATHS?.split(delimiter).filter(Boolean) ?? [];
  const isNamed = Boolean(config.host ?? texts.host) || Boolean(config.config_path ?? texts.config_path);
  return {
    ...texts,
    ...(config.insecure === undefined && {
      insecure: /^(true|1|on)$/i.test(env.KUBE_INSECURE?.trim() ?? ""),
    }),
    ...(config.config_paths === undefined && { config_paths: isNamed && paths.length > 0 ? null : paths }),
  };
}
