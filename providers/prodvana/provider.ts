import { matches, ProviderError, provider, t } from "terrasmith";
import { pemCertificates } from "../shared/net/pem.js";
import { type Endpoint, endpointForms, parseEndpoint } from "./api/endpoint.js";

const defaultDomain = "runprodvana.com";
const trimmed = t.string().normalize((text) => text.trim());

export const prodvana = provider("prodvana", {
  description: "Manages Prodvana's applications, release channels, container registries and runtimes.",
  schema: {
    org_slug: trimmed
      .optional()
      .env("PVN_ORG_SLUG")
      .check(matches(/^[\w-]*$/, "the first label of the organisation's address, such as my-org"))
      .describe("The organisation: `my-org` in `my-org.runprodvana.com`. Needed unless `endpoint` is set."),
    api_token: trimmed
      .optional()
      .sensitive()
      .env("PVN_API_TOKEN")
      .check(matches(/^[!-~]*$/, "the token alone, without spaces or line breaks inside it"))
      .describe("An API token of the organisation. Needed unless `endpoint` is set."),
    base_domain: trimmed
      .optional()
      .env("PVN_BASE_DOMAIN")
      .check(matches(/^[\w.-]*$/, `a domain name such as ${defaultDomain}; endpoint takes a port`))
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
      .describe("PEM certificates to trust for the API server, in place of those that Node trusts."),
  },

  async configure({ config, redact }) {
    const endpoint = locate(config);
    const token = config.api_token;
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

/** The API server's address, from the provider's settings. */
export function locate(config: { endpoint?: string; org_slug?: string; base_domain?: string }): Endpoint {
  const slug = config.org_slug;
  if (!slug && !config.endpoint) {
    throw new ProviderError("Prodvana needs to know the organisation. Set org_slug or PVN_ORG_SLUG.", {
      path: "org_slug",
    });
  }
  const address = config.endpoint || `${slug}.grpc.${config.base_domain || defaultDomain}`;
  const endpoint = parseEndpoint(address);
  if (!endpoint) throw new ProviderError(`The API server's address must be ${endpointForms}.`);
  return endpoint;
}
