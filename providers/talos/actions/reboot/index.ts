import { conflictsWith, exactlyOneOf, known, minLength, t } from "terrasmith";
import { eitherClientConfiguration } from "../../common/client-configuration.js";
import { address, validateAccess } from "../../common/node-address.js";
import { eitherKubeconfig, rebootMode } from "../../common/rollout/schema.js";
import { talos } from "../../provider.js";

export const reboot = talos.action("reboot", {
  description:
    "Reboots nodes one after another, which applies their staged changes. Each starts when the last is back and " +
    "etcd is healthy, and a node that does not come back stops the rest.",
  schema: {
    nodes: t
      .list(address)
      .check(minLength(1))
      .describe("The nodes, in order. One may have a port only when it is its own endpoint."),
    endpoint: address
      .optional()
      .describe("The host to connect to, which forwards to each node. By default the node itself."),
    ...eitherClientConfiguration,
    reboot_mode: rebootMode,
    drain: t
      .boolean()
      .default(true)
      .describe("Whether each node is cordoned and drained first, and uncordoned after."),
    ...eitherKubeconfig,
  },
  checks: [
    exactlyOneOf("client_configuration", "client_configuration_wo"),
    conflictsWith("kubeconfig", "kubeconfig_wo"),
  ],
  timeouts: { invoke: "2h" },

  validate({ config, warn }) {
    if (!known(config, "nodes")) return;
    for (const node of config.nodes) validateAccess({ config: { ...config, node }, warn });
  },

  plan({ config, warn }) {
    warn(
      known(config, "nodes")
        ? `These nodes will reboot, one after another: ${config.nodes.join(", ")}.`
        : "Nodes will reboot, one after another.",
    );
  },

  async invoke(context) {
    const { rebootInTurn } = await import("./in-turn.js");
    await rebootInTurn(context.config, context.progress, context);
  },
});
