import { t } from "terrasmith";
import { listGroups } from "../../shared/ocm/api/groups.js";
import { clusterId } from "../../shared/ocm/common/child.js";
import { ocm } from "../provider.js";

const group = t.object({
  id: t.string().computed().describe("Identifier, for the `group` of a membership."),
  name: t.string().computed().describe("Name, which is the same as the identifier."),
});

export const groups = ocm.dataSource("groups", {
  description: "A cluster's groups of administrators.",
  schema: { cluster: clusterId, items: t.list(group).computed().describe("The groups.") },
  async read(context) {
    const ids = await listGroups(context, context.config.cluster);
    return { items: ids.map((id) => ({ id, name: id })) };
  },
});
