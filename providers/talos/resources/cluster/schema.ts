import { t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { address, addressSchema } from "../../common/node-address.js";

export const schema = {
  id: t.string().computed().stable().describe("The node that the cluster was bootstrapped or imported on."),
  ...addressSchema,
  ...eitherClientConfiguration,
  control_plane_nodes: t
    .list(address)
    .optional()
    .computed()
    .describe(
      "The nodes whose etcd and kubelet a create waits for, `node` among them. By default `node` alone.",
    ),
  kubernetes_version: t
    .string()
    .normalize((version) => `v${version.trim().replace(/^v/i, "")}`)
    .check((version) =>
      /^v1\.\d+\.\d+(-[\w.]+)?$/.test(version) ? undefined : 'must be a version such as "v1.35.2"',
    )
    .describe(
      "A change upgrades Kubernetes, by one minor version at most. Set `ignore_kubernetes_upgrade_drift` on each " +
        "`talos_machine`, so that only this resource does. A new cluster starts at the version in its machine configurations.",
    ),
};
