import { search } from "../../shared/ocm/common/search.js";
import { listClusters, rosaChecks, rosaHandlers } from "../common/cluster/handlers.js";
import { hostedAttributes, hostedChecks } from "../common/cluster/hosted.js";
import { rhcs } from "../provider.js";

export const clusterRosaHcp = rhcs.resource("cluster_rosa_hcp", {
  description: "A Red Hat OpenShift Service on AWS (ROSA) cluster, with a control plane that Red Hat hosts.",
  subcategory: "Clusters",
  schema: hostedAttributes,
  checks: [...rosaChecks, ...hostedChecks],
  identity: ["id"],
  ...rosaHandlers(true),
});

export const clusterRosaHcpList = rhcs.list(clusterRosaHcp, {
  description: "Finds the ROSA clusters with hosted control planes that this account can see.",
  schema: { search },
  list: (context) => listClusters(context, true),
});
