// What the ROSA cluster types ask of OCM, in one chunk. Two of a plan's three starts need none of it.
export { refuseIfProtected } from "../../../shared/ocm/common/cluster/replacement.js";
export { createCluster } from "./create.js";
export { deleteCluster } from "./delete.js";
export { planCluster } from "./plan.js";
export { clusterIdOf, listClusters, lookUpCluster, readCluster } from "./read.js";
export { updateCluster } from "./update.js";
