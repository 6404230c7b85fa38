// What `ocm_cluster` and `rhcs_cluster` ask of OCM, in one chunk. Two of a plan's three starts need none of it.
export { installCluster } from "./create.js";
export { uninstallCluster } from "./delete.js";
export { planCluster } from "./plan.js";
export { readCluster } from "./read.js";
export { refuseIfProtected } from "./replacement.js";
export { updateCluster } from "./update.js";
