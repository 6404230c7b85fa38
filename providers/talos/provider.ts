import { provider } from "terrasmith";

export const talos = provider("talos", {
  description:
    "Takes Talos Linux nodes from blank to a working kubeconfig. It has no settings: " +
    "each resource names its own node and credentials.",
});
