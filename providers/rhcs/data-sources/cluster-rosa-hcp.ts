import { computedFrom } from "terrasmith";
import { hostedAttributes } from "../common/cluster/hosted.js";
import { lookUpAttributes, lookUpCluster } from "../common/cluster/look-up.js";
import { rhcs } from "../provider.js";

export const clusterRosaHcpData = rhcs.dataSource("cluster_rosa_hcp", {
  description:
    "Looks up a ROSA cluster with a hosted control plane. What only its resource knows, such as the size of its first pools, is null.",
  subcategory: "Clusters",
  schema: {
    ...computedFrom(hostedAttributes),
    ...lookUpAttributes,
    registry_config: hostedAttributes.registry_config
      .computed()
      .nullable()
      .describe("Limits on image registries."),
  },
  read: lookUpCluster,
});
