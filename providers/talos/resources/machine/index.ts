import { conflictsWith, exactlyOneOf } from "terrasmith";
import { claimOf } from "../../common/node/claim.js";
import { validateNode } from "../../common/node/schema.js";
import { parseAddress } from "../../common/node-address.js";
import { talos } from "../../provider.js";
import { schema } from "./schema.js";

const handlers = (): Promise<typeof import("./handlers.js")> => import("./handlers.js");

// Nothing here forces replacement and a create checkpoints nothing: Terraform would answer either with a destroy,
// which may reset the node.
export const machine = talos.resource("machine", {
  description:
    "Keeps a node at a machine configuration and a version of Talos. Control plane nodes change one at a time, " +
    "and an upgrade that was interrupted goes on with the next apply. It can reset the node on destroy.",
  schema,
  import: {
    form: "node[,endpoint]",
    parse({ id }) {
      const address = parseAddress(id);
      return address && { ...address, id: address.node };
    },
  },
  moveFrom: [
    {
      type: "talos_machine_configuration_apply",
      convert: async ({ state }) => (await handlers()).fromConfigurationApply(state),
    },
  ],
  checks: [
    exactlyOneOf("client_configuration", "client_configuration_wo"),
    exactlyOneOf("machine_configuration", "machine_configuration_wo"),
    conflictsWith("kubeconfig", "kubeconfig_wo"),
  ],
  timeouts: { create: "25m", update: "90m", delete: "10m" },
  claim: claimOf,

  validate: validateNode,
  plan: async (context) => (await handlers()).plan(context),
  planDestroy: async (context) =>
    (await import("../../common/node/preview-destroy.js")).previewDestroy(context.state, context),
  create: async (context) => (await handlers()).apply(context, undefined),
  read: async (context) => (await handlers()).read(context),
  update: async (context) => (await handlers()).apply(context, context.state),
  delete: async (context) =>
    (await import("../../common/node/destroy.js")).destroyNode(context.state, context),
});
