// Loads the YAML parser and node:child_process, so import it on first use.
export { ClusterAccess, type Credentials } from "./cluster-access.js";
export { type Kubeconfig, loadKubeconfig, parseKubeconfig } from "./kubeconfig.js";
