import { etcdSnapshot } from "./actions/etcd-snapshot/index.js";
import { reboot } from "./actions/reboot/index.js";
import { clientConfigurationSource } from "./data-sources/client-configuration.js";
import { clusterHealth } from "./data-sources/cluster-health.js";
import { clusterKubeconfigSource } from "./data-sources/cluster-kubeconfig.js";
import { imageFactoryExtensionsVersions } from "./data-sources/image-factory-extensions-versions.js";
import { imageFactoryOverlaysVersions } from "./data-sources/image-factory-overlays-versions.js";
import { imageFactoryUrls } from "./data-sources/image-factory-urls.js";
import { imageFactoryVersions } from "./data-sources/image-factory-versions.js";
import { kubeconfig } from "./data-sources/kubeconfig.js";
import { machineConfigurationSource } from "./data-sources/machine-configuration.js";
import { machineDisks } from "./data-sources/machine-disks/index.js";
import { ephemeralClientConfiguration } from "./ephemeral/client-configuration.js";
import { ephemeralClusterHealth } from "./ephemeral/cluster-health.js";
import { ephemeralClusterKubeconfig } from "./ephemeral/cluster-kubeconfig.js";
import { ephemeralKubeconfig } from "./ephemeral/kubeconfig.js";
import { ephemeralMachineConfiguration } from "./ephemeral/machine-configuration.js";
import { ephemeralMachineSecrets } from "./ephemeral/machine-secrets.js";
import { patchConfig } from "./functions/patch-config.js";
import { talos } from "./provider.js";
import { bootstrap } from "./resources/bootstrap/index.js";
import { cluster } from "./resources/cluster/index.js";
import { clusterKubeconfig } from "./resources/cluster-kubeconfig.js";
import { genConfig } from "./resources/gen-config/index.js";
import { imageFactorySchematic } from "./resources/image-factory-schematic/index.js";
import { machine } from "./resources/machine/index.js";
import { machineBootstrap } from "./resources/machine-bootstrap.js";
import { machineConfigurationApply } from "./resources/machine-configuration-apply/index.js";
import { machineSecretsResource } from "./resources/machine-secrets/index.js";

export default talos.plugin([
  machineSecretsResource,
  machineConfigurationSource,
  clientConfigurationSource,
  ephemeralMachineSecrets,
  ephemeralMachineConfiguration,
  ephemeralClientConfiguration,
  ephemeralClusterKubeconfig,
  genConfig,
  machineConfigurationApply,
  machineBootstrap,
  clusterKubeconfig,
  clusterKubeconfigSource,
  bootstrap,
  kubeconfig,
  ephemeralKubeconfig,
  patchConfig,
  imageFactorySchematic,
  imageFactoryVersions,
  imageFactoryExtensionsVersions,
  imageFactoryOverlaysVersions,
  imageFactoryUrls,
  clusterHealth,
  ephemeralClusterHealth,
  machineDisks,
  machine,
  cluster,
  etcdSnapshot,
  reboot,
]);
