import { t } from "terrasmith";
import { DEFAULT_HEALTH_TIMEOUT, healthSchema, waitUntilHealthy } from "../common/cluster-health.js";
import { checkKnownCredentials } from "../common/node-address.js";
import { talos } from "../provider.js";

export const clusterHealth = talos.dataSource("cluster_health", {
  description:
    "Waits until the listed nodes are healthy, for other resources to depend on. It is read on every plan, " +
    "and says which check fails on which node.",
  schema: { id: t.string().computed().describe("Always `cluster_health`."), ...healthSchema },
  timeouts: { read: DEFAULT_HEALTH_TIMEOUT },
  validate: ({ config }) => checkKnownCredentials(config, { forUse: false }),
  async read(context) {
    await waitUntilHealthy(context.config, context);
    return { id: "cluster_health" };
  },
});
