import { minLength, ProviderError, t } from "terrasmith";
import { defaultServices, parseService, type Service, serviceForms } from "../api/public-ip/service.js";
import { staticId } from "../common/static-id.js";
import { enos } from "../provider.js";

const variable = "ENOS_PUBLIC_IP_SERVICES";
const addresses = t.list(t.string()).computed();

export const environment = enos.withoutClient.dataSource("environment", {
  description:
    "The public addresses of the machine where Terraform runs, as outside services see them. " +
    "Use them to open a firewall to this machine alone.",
  schema: {
    id: staticId,
    services: t
      .list(t.string().check((text) => (parseService(text) ? undefined : `must be ${serviceForms}`)))
      .optional()
      .check(minLength(1))
      .describe(
        "Whom to ask: URLs that answer with the caller's address, and DNS queries such as " +
          `\`dns://SERVER/NAME?type=TXT;class=CH\`. By default those in \`${variable}\`, or else those of ` +
          "OpenDNS, Google, Cloudflare and AWS.",
      ),
    public_ip_address: t
      .string()
      .computed()
      .deprecated("A machine can have several. Use public_ip_addresses.")
      .describe("The first of `public_ip_addresses`."),
    public_ip_addresses: addresses.describe("The IPv4 addresses, and then the IPv6 addresses."),
    public_ipv4_addresses: addresses.nullable().describe("The IPv4 addresses, or null if there are none."),
    public_ipv6_addresses: addresses.nullable().describe("The IPv6 addresses, or null if there are none."),
  },

  async read({ config, signal, log }) {
    const { findPublicAddresses } = await import("../api/public-ip/addresses.js");
    const { v4, v6, failures } = await findPublicAddresses(servicesOf(config.services), signal);
    const all = [...v4, ...v6];
    const [first] = all;
    if (first === undefined) {
      throw new ProviderError(
        `No service told this machine's public address.\n${failures.join("\n")}\n` +
          `Name one that it can reach in services or ${variable}.`,
      );
    }
    for (const failure of failures) log.debug(failure);
    // Modules test these lists against null, which is what the origin gives for none.
    return {
      public_ip_address: first,
      public_ip_addresses: all,
      public_ipv4_addresses: v4.length > 0 ? v4 : undefined,
      public_ipv6_addresses: v6.length > 0 ? v6 : undefined,
    };
  },
});

function servicesOf(configured: readonly string[] | undefined): Service[] {
  const texts = configured ?? process.env[variable]?.match(/[^\s,]+/g) ?? defaultServices;
  return texts.map((text, index) => {
    const service = parseService(text);
    if (service) return service;
    throw new ProviderError(`Entry ${index + 1} of ${variable} must be ${serviceForms}.`);
  });
}
