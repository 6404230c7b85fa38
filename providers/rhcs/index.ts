import { cloudProviders, groups, machineTypes, versions } from "./data-sources/catalog.js";
import { clusterRosaClassicData } from "./data-sources/cluster-rosa-classic.js";
import { clusterRosaHcpData } from "./data-sources/cluster-rosa-hcp.js";
import { hcpMachinePoolData } from "./data-sources/hcp-machine-pool.js";
import { imageMirrorList } from "./data-sources/image-mirrors.js";
import { info } from "./data-sources/info.js";
import { logForwarderList } from "./data-sources/log-forwarders.js";
import { machinePoolData } from "./data-sources/machine-pool.js";
import { rosaHcpOperatorRoles, rosaOperatorRoles } from "./data-sources/operator-roles.js";
import { classicPolicies, hcpPolicies } from "./data-sources/policies.js";
import { trustedIpAddresses } from "./data-sources/trusted-ip-addresses.js";
import { rhcs } from "./provider.js";
import { breakGlassCredential } from "./resources/break-glass-credential.js";
import { cluster } from "./resources/cluster.js";
import { clusterAutoscaler } from "./resources/cluster-autoscaler.js";
import { clusterRosaClassic, clusterRosaClassicList } from "./resources/cluster-rosa-classic.js";
import { clusterRosaHcp, clusterRosaHcpList } from "./resources/cluster-rosa-hcp.js";
import { clusterWait } from "./resources/cluster-wait.js";
import { defaultIngress } from "./resources/default-ingress.js";
import { dnsDomain } from "./resources/dns-domain.js";
import { groupMembership } from "./resources/group-membership.js";
import { hcpClusterAutoscaler } from "./resources/hcp-cluster-autoscaler.js";
import { hcpDefaultIngress } from "./resources/hcp-default-ingress.js";
import { hcpMachinePool } from "./resources/hcp-machine-pool/index.js";
import { identityProvider } from "./resources/identity-provider/index.js";
import { imageMirror } from "./resources/image-mirror.js";
import { kubeletConfig } from "./resources/kubeletconfig.js";
import { logForwarder } from "./resources/log-forwarder.js";
import { machinePool } from "./resources/machine-pool.js";
import { rosaOcmRoleLink } from "./resources/rosa-ocm-role-link.js";
import { rosaOidcConfig } from "./resources/rosa-oidc-config.js";
import { rosaOidcConfigInput } from "./resources/rosa-oidc-config-input.js";
import { tuningConfig } from "./resources/tuning-config.js";

export default rhcs.plugin([
  cluster,
  clusterRosaClassic,
  clusterRosaHcp,
  clusterWait,
  clusterRosaClassicData,
  clusterRosaHcpData,
  clusterRosaClassicList,
  clusterRosaHcpList,
  machinePool,
  hcpMachinePool,
  clusterAutoscaler,
  hcpClusterAutoscaler,
  kubeletConfig,
  tuningConfig,
  imageMirror,
  logForwarder,
  defaultIngress,
  hcpDefaultIngress,
  dnsDomain,
  identityProvider,
  groupMembership,
  breakGlassCredential,
  rosaOidcConfig,
  rosaOidcConfigInput,
  rosaOcmRoleLink,
  cloudProviders,
  groups,
  machineTypes,
  versions,
  hcpMachinePoolData,
  machinePoolData,
  imageMirrorList,
  info,
  logForwarderList,
  rosaOperatorRoles,
  rosaHcpOperatorRoles,
  classicPolicies,
  hcpPolicies,
  trustedIpAddresses,
]);
