import { computedFrom } from "terrasmith";
import { classicAttributes } from "../common/cluster/classic.js";
import { lookUpAttributes, lookUpCluster } from "../common/cluster/look-up.js";
import { rhcs } from "../provider.js";

export const clusterRosaClassicData = rhcs.dataSource("cluster_rosa_classic", {
  description:
    "Looks up a classic ROSA cluster. What only its resource knows, such as the size of its first pool, is null.",
  subcategory: "Clusters",
  schema: { ...computedFrom(classicAttributes), ...lookUpAttributes },
  read: lookUpCluster,
});
