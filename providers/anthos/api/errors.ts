/** The kubeconfig is missing, or does not describe the wanted context. */
export class KubeconfigError extends Error {}
