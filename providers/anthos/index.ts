import { clusterMembership } from "./cluster-membership.js";
import { connectAgent } from "./connect-agent.js";
import { anthos } from "./provider.js";

export default anthos.plugin([clusterMembership, connectAgent]);
