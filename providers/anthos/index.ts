import { anthos } from "./provider.js";
import { clusterMembership } from "./resources/cluster-membership/index.js";
import { connectAgent } from "./resources/gke-connect-agent/index.js";

export default anthos.plugin([clusterMembership, connectAgent]);
