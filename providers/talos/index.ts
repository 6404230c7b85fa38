import { ephemeralKubeconfig, kubeconfig } from "./data-sources/kubeconfig.js";
import { patchConfig } from "./functions/patch-config.js";
import { talos } from "./provider.js";
import { bootstrap } from "./resources/bootstrap/index.js";
import { genConfig } from "./resources/gen-config/index.js";
import { machineConfigurationApply } from "./resources/machine-configuration-apply/index.js";

export default talos.plugin([
  genConfig,
  machineConfigurationApply,
  bootstrap,
  kubeconfig,
  ephemeralKubeconfig,
  patchConfig,
]);
