import { cloudProviders } from "./cloud-providers.js";
import { cluster, clusterList } from "./cluster.js";
import { clusterRosaClassic, clusterRosaClassicList } from "./cluster-rosa-classic.js";
import { groupMembership } from "./group-membership.js";
import { groups } from "./groups.js";
import { identityProvider } from "./identity-provider.js";
import { machinePool } from "./machine-pool.js";
import { machineTypes } from "./machine-types.js";
import { ocm } from "./provider.js";
import { versions } from "./versions.js";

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
