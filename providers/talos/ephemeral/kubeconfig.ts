import { kubeconfigLookup, lookUpKubeconfig } from "../common/kubeconfig-schema.js";
import { talos } from "../provider.js";

export const ephemeralKubeconfig = talos.ephemeral("kubeconfig", {
  description: "An administrator's kubeconfig from a control plane node, which no plan or state file holds.",
  ...kubeconfigLookup,
  timeouts: { open: "10m" },
  open: lookUpKubeconfig,
});
