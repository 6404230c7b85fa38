import { exactlyOneOf, isUnknown, known, ProviderError, Unknown } from "terrasmith";
import { bootstrapLock } from "../../common/bootstrap.js";
import { decodeCredentials } from "../../common/client-configuration.js";
import {
  checkKnownCredentials,
  parseAddress,
  sameAddress,
  validateAccess,
} from "../../common/node-address.js";
import { talos } from "../../provider.js";
import { schema } from "./schema.js";

const handlers = (): Promise<typeof import("./handlers.js")> => import("./handlers.js");

export const cluster = talos.resource("cluster", {
  description:
    "Starts etcd on one control plane node, and upgrades Kubernetes part by part and node by node. A cluster that " +
    "runs already is adopted. No edit bootstraps again, and destroying it leaves the cluster running.",
  schema,
  import: {
    form: "node[,endpoint]",
    parse({ id }) {
      const address = parseAddress(id);
      return address && { ...address, id: address.node };
    },
  },
  checks: [exactlyOneOf("client_configuration", "client_configuration_wo")],
  timeouts: { create: "20m", update: "30m" },
  // Write-only credentials are not among these values, and one lock for all would make clusters wait for each other.
  lock: (values) => values.client_configuration && bootstrapLock(decodeCredentials(values).ca),

  validate({ config, warn }) {
    validateAccess({ config, warn });
    if (!known(config, "node", "control_plane_nodes")) return;
    const { node, control_plane_nodes = [node] } = config;
    if (!control_plane_nodes.some((listed) => sameAddress(listed, node))) {
      throw new ProviderError(`control_plane_nodes must have node, which is ${node}.`, {
        path: "control_plane_nodes",
      });
    }
  },

  async plan(context) {
    const { config, state } = context;
    const { node } = config;
    if (state) await (await handlers()).previewUpgrade(state, context);
    else checkKnownCredentials(config, { forUse: true });
    return {
      id: state?.id ?? node,
      endpoint: config.endpoint ?? node,
      control_plane_nodes: config.control_plane_nodes ?? (isUnknown(node) ? Unknown : [node]),
    };
  },

  create: async (context) => (await handlers()).create(context),
  read: async (context) => (await handlers()).read(context),
  update: async (context) => (await handlers()).update(context),
});
