import { search } from "../../shared/ocm/common/search.js";
import { classicAttributes, classicChecks } from "../common/cluster/classic.js";
import { listClusters, rosaChecks, rosaHandlers } from "../common/cluster/handlers.js";
import { fromOcm } from "../common/cluster/moves.js";
import { rhcs } from "../provider.js";

export const clusterRosaClassic = rhcs.resource("cluster_rosa_classic", {
  description: "A Red Hat OpenShift Service on AWS (ROSA) cluster, with its control plane in your account.",
  subcategory: "Clusters",
  schema: classicAttributes,
  checks: [...rosaChecks, ...classicChecks],
  identity: ["id"],
  // The size is left out: `ocm` stores the pool's present one, whether or not it was configured.
  moveFrom: fromOcm(({ id, properties, aws_account_id }) => ({ id, properties, aws_account_id })),
  ...rosaHandlers(false),
});

export const clusterRosaClassicList = rhcs.list(clusterRosaClassic, {
  description: "Finds the classic ROSA clusters that this account can see.",
  schema: { search },
  list: (context) => listClusters(context, false),
});
