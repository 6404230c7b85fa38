import { cloudProviders, groups, machineTypes, versions } from "./data-sources/catalog.js";
import { ocm } from "./provider.js";
import { cluster, clusterList } from "./resources/cluster.js";
import { clusterRosaClassic, clusterRosaClassicList } from "./resources/cluster-rosa-classic/index.js";
import { groupMembership } from "./resources/group-membership.js";
import { identityProvider } from "./resources/identity-provider/index.js";
import { machinePool } from "./resources/machine-pool/index.js";

export default ocm.plugin([
  cluster,
  clusterRosaClassic,
  machinePool,
  identityProvider,
  groupMembership,
  cloudProviders,
  versions,
  machineTypes,
  groups,
  clusterList,
  clusterRosaClassicList,
]);
