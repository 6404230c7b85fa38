import { t } from "terrasmith";
import { clusterId } from "../../shared/ocm/common/child.js";
import { logForwarders } from "../api/log-forwarders.js";
import { chosenId } from "../common/children.js";
import { forwarderAttributes } from "../common/log-forwarder.js";
import { rhcs } from "../provider.js";

const { s3, cloudwatch, applications, groups } = forwarderAttributes;

const forwarder = t.object({
  id: chosenId,
  cluster_id: t.string().describe("Identifier of the cluster."),
  s3: s3.optional(),
  cloudwatch: cloudwatch.optional(),
  applications: applications.optional(),
  groups: groups.optional(),
});

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

export const logForwarderList = rhcs.dataSource("log_forwarders", {
  description: "The log forwarders of a hosted cluster.",
  subcategory: "Logs",
  schema: { cluster: clusterId, items: t.list(forwarder).computed().describe("The forwarders.") },
  async read(context) {
    const { cluster } = context.config;
    const items = (await logForwarders.list(context, cluster)).map((item) => ({
      ...item,
      cluster_id: cluster,
      applications: unlessEmpty(item.applications),
      groups: unlessEmpty(item.groups),
    }));
    return { items };
  },
});
