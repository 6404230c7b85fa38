// What the data source and the ephemeral resource `talos_client_configuration` share.
import { t } from "terrasmith";
import { clusterName } from "./schema.js";

const addresses = t.list(t.string().nullable()).optional();

export const talosconfigSchema = {
  cluster_name: clusterName,
  endpoints: addresses.describe(
    "The addresses that talosctl connects to, usually of the control plane nodes.",
  ),
  nodes: addresses.describe("The nodes that talosctl asks about when it is not told which."),
  talos_config: t.string().computed().sensitive().describe("The talosconfig, as YAML."),
};
