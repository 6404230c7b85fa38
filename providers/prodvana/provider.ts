import { ProviderError, provider, t } from "terrasmith";
import { pemCertificates } from "../shared/net/pem.js";
import { type Endpoint, endpointForms, parseEndpoint } from "./api/endpoint.js";

const defaultDomain = "runprodvana.com";

export const prodvana = provider("prodvana", {
  description: "Links Kubernetes and Amazon ECS clusters to Prodvana as runtimes.",
  schema: {
    org_slug: t
      .string()
      .optional()
      .env("PVN_ORG_SLUG")
      .check(shapedLike(/^[\w-]*$/, "the first label of the organisation's address, such as my-org"))
      .describe("The organisation: `my-org` in `my-org.runprodvana.com`. Needed unless `endpoint` is set."),
    api_token: t
      .string()
      .optional()
      .sensitive()
      .env("PVN_API_TOKEN")
      .check(shapedLike(/^[!-~]*$/, "the token alone, without spaces or line breaks inside it"))
      .describe("An API token of the organisation. Needed unless `endpoint` is set."),
    base_domain: t
      .string()
      .optional()
      .env("PVN_BASE_DOMAIN")
      .check(shapedLike(/^[\w.-]*$/, `a domain name such as ${defaultDomain}; endpoint takes a port`))
      .describe(`The domain of the service, \`${defaultDomain}\` by default.`),
    endpoint: t
      .string()
      .optional()
      .env("PVN_APISERVER_URL")
      .check((text) => (text === "" || parseEndpoint(text) ? undefined : `must be ${endpointForms}`))
      .describe(
        "The API server as `host` or `host:port`, in place of `<org_slug>.grpc.<base_domain>:443`. TLS is always used.",
      ),
    ca_certificate: t
      .string()
      .optional()
      .env("PVN_CA_CERTIFICATE")
      .check((text) => (text === "" ? undefined : pemCertificates(text)))
      .describe("PEM certificates to trust for the API server, in place of the system's."),
  },

  async configure({ config, redact }) {
    const endpoint = locate(config);
    const token = config.api_token?.trim();
    if (!token && !config.endpoint) {
      throw new ProviderError("Prodvana needs an API token. Set api_token or PVN_API_TOKEN.", {
        path: "api_token",
      });
    }
    const onSecret = (secret: string): void => {
      if (secret) redact(secret);
    };
    onSecret(token ?? "");
    const { ProdvanaClient } = await import("./api/client.js");
    return new ProdvanaClient({ ...endpoint, token, ca: config.ca_certificate, onSecret });
  },
});

function shapedLike(pattern: RegExp, form: string): (text: string) => string | undefined {
  return (text) => (pattern.test(text.trim()) ? undefined : `must be ${form}`);
}

export function locate(config: { endpoint?: string; org_slug?: string; base_domain?: string }): Endpoint {
  const slug = config.org_slug?.trim();
  if (!slug && !config.endpoint) {
    throw new ProviderError("Prodvana needs to know the organisation. Set org_slug or PVN_ORG_SLUG.", {
      path: "org_slug",
    });
  }
  const address = config.endpoint || `${slug}.grpc.${config.base_domain?.trim() || defaultDomain}`;
  const endpoint = parseEndpoint(address);
  if (!endpoint) throw new ProviderError(`The API server's address must be ${endpointForms}.`);
  return endpoint;
}
