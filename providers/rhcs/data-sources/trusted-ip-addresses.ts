import { t } from "terrasmith";
import { shape } from "terrasmith/http";
import { list } from "../../shared/ocm/api/requests.js";
import { id } from "../../shared/ocm/api/shapes.js";
import { rhcs } from "../provider.js";

const address = t.object({
  id: t.string().describe("The address."),
  enabled: t.boolean().describe("Whether it is in use."),
});

export const trustedIpAddresses = rhcs.dataSource("trusted_ip_addresses", {
  description: "The addresses from which Red Hat's engineers reach clusters.",
  subcategory: "Networking",
  schema: {
    items: t.list(address).computed().describe("The addresses."),
    total: t.integer().computed().describe("How many there are."),
  },
  async read(context) {
    const item = shape.object({ id, enabled: shape.boolean().default(false) });
    const items = await list(context, "/trusted_ip_addresses", item);
    return { items, total: items.length };
  },
});
