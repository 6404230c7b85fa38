import { listClusters } from "../../shared/ocm/api/clusters.js";
import { clusterAttributes } from "../../shared/ocm/common/cluster/attributes.js";
import { anyCloud, awsKeys, dedicatedHandlers } from "../../shared/ocm/common/cluster/dedicated.js";
import { sharedAttributes } from "../../shared/ocm/common/cluster/read.js";
import { search } from "../../shared/ocm/common/search.js";
import { ocm } from "../provider.js";

export const cluster = ocm.resource("cluster", {
  description: "A managed OpenShift cluster: OpenShift Dedicated, or ROSA without STS.",
  schema: {
    ...clusterAttributes,
    ...awsKeys,
    product: anyCloud.product.replace(),
    cloud_provider: anyCloud.cloud_provider.replace(),
    ccs_enabled: anyCloud.ccs_enabled.replace(),
  },
  identity: ["id"],
  ...dedicatedHandlers,
});

export const clusterList = ocm.list(cluster, {
  description: "Finds the clusters that this account can see.",
  schema: { search },
  async *list(context) {
    for (const found of await listClusters(context, context.config.search)) {
      yield { name: found.name, state: { ...found, ...sharedAttributes(found) } };
    }
  },
});
