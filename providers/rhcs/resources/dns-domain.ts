import { t } from "terrasmith";
import { path, shape } from "terrasmith/http";
import { id, someText, unread } from "../../shared/ocm/api/shapes.js";
import { createUnnamed } from "../common/unnamed.js";
import { rhcs } from "../provider.js";

const domain = shape.object({
  id,
  cluster_arch: shape.string().default("classic"),
  created: someText.at("reserved_at_timestamp"),
});

export const dnsDomain = rhcs.resource("dns_domain", {
  description: "Reserves a base domain, for a cluster in a shared VPC.",
  subcategory: "Networking",
  schema: {
    id: t.string().computed().stable().describe("The domain, for a cluster's `base_dns_domain`."),
    cluster_arch: t
      .string()
      .optional()
      .immutable()
      .unreadable()
      .describe("The kind of cluster that it is for: `classic`, which is OCM's default, or `hcp`."),
  },
  identity: ["id"],
  lock: () => "DNS domains",

  async create(context) {
    const { cluster_arch } = context.plan;
    const { id } = await createUnnamed(context, {
      what: "The DNS domain",
      path: "/dns_domains",
      body: { kind: "DNSDomain", cluster_arch },
      item: domain,
      query: { search: "user_defined = 'true'" },
      isAlike: (other) => other.cluster_arch === (cluster_arch ?? "classic"),
    });
    return { id };
  },
  read: ({ client, state }) => client.find(path`/dns_domains/${state.id}`, { shape: domain }),
  delete: ({ client, state }) => client.delete(path`/dns_domains/${state.id}`, unread),
});
