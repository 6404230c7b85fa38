import { kubeconfigLookup, lookUpKubeconfig } from "../common/kubeconfig-schema.js";
import { talos } from "../provider.js";

export const kubeconfig = talos.dataSource("kubeconfig", {
  description:
    "An administrator's kubeconfig from a control plane node. The node issues a new key on every read, " +
    "and the key is stored in state.",
  ...kubeconfigLookup,
  timeouts: { read: "10m" },
  read: lookUpKubeconfig,
});
