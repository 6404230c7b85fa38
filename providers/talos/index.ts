import { bootstrap } from "./bootstrap.js";
import { genConfig } from "./gen-config.js";
import { ephemeralKubeconfig, kubeconfig } from "./kubeconfig.js";
import { machineConfigurationApply } from "./machine-configuration-apply.js";
import { patchConfig } from "./patch-config.js";
import { talos } from "./provider.js";

export default talos.plugin([
  genConfig,
  machineConfigurationApply,
  bootstrap,
  kubeconfig,
  ephemeralKubeconfig,
  patchConfig,
]);
