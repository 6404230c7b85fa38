import { t } from "terrasmith";
import { clusterKubeconfigSchema, issueKubeconfig } from "../common/cluster-kubeconfig.js";
import { validateAccess } from "../common/node-address.js";
import { talos } from "../provider.js";

export const clusterKubeconfigSource = talos.dataSource("cluster_kubeconfig", {
  description:
    "An administrator's kubeconfig from a control plane node. The node issues a new key on every read, so " +
    "whatever uses it changes in every plan. The resource of the same name keeps one.",
  schema: {
    ...clusterKubeconfigSchema,
    wait: t
      .boolean()
      .optional()
      .deprecated("It does nothing. To wait for the cluster, use talos_cluster_health.")
      .describe("Ignored."),
  },
  timeouts: { read: "10m" },
  validate: validateAccess,
  read: (context) => issueKubeconfig(context.config, context),
});
