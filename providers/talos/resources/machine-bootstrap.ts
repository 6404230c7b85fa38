import { exactlyOneOf, known, t } from "terrasmith";
import { bootstrapLock, bootstrapNode, warnOfOtherCluster } from "../common/bootstrap.js";
import { decodeCredentials, eitherClientConfiguration } from "../common/client-configuration.js";
import { accessOf, addressSchema, checkKnownCredentials, validateAccess } from "../common/node-address.js";
import { talos } from "../provider.js";

const ID = "machine_bootstrap";

export const machineBootstrap = talos.resource("machine_bootstrap", {
  description:
    "Starts etcd on one control plane node, and waits until it is healthy. A node that was bootstrapped " +
    "before is adopted. No edit bootstraps again, and destroying it leaves the cluster running.",
  schema: {
    id: t.string().computed().stable().describe("Always `machine_bootstrap`."),
    ...addressSchema,
    ...eitherClientConfiguration,
  },
  version: 1,
  // The next apply stores the credentials, which version 0 kept as a talosconfig.
  upgrade: { 0: ({ node, endpoint }) => ({ id: ID, node, endpoint }) },
  import: { form: "any text", parse: () => ({ id: ID }) },
  checks: [exactlyOneOf("client_configuration", "client_configuration_wo")],
  timeouts: { create: "10m" },
  // Write-only credentials are not among these values, so all such resources share one lock.
  lock: (values) => bootstrapLock(decodeCredentials(values).ca),
  validate: validateAccess,

  plan({ config, state, warn }) {
    if (!state) checkKnownCredentials(config, { forUse: true });
    if (state?.client_configuration && known(config, "client_configuration") && config.client_configuration) {
      const { ca, paths } = decodeCredentials({ client_configuration: config.client_configuration });
      warnOfOtherCluster(decodeCredentials(state).ca, ca, [...paths.ca], warn);
    }
    return { id: ID, endpoint: config.endpoint ?? config.node };
  },

  async create(context) {
    const { plan } = context;
    await bootstrapNode(accessOf(plan), context, () => {});
    return { id: ID, endpoint: plan.endpoint ?? plan.node };
  },

  async read(context) {
    const { state } = context;
    // An import has no credentials yet, and a refresh is given no write-only ones.
    if (state.client_configuration) {
      const { warnOfLostEtcd } = await import("../common/lost-etcd.js");
      await warnOfLostEtcd(accessOf(state), context);
    }
    return state;
  },

  // Without an update, an edit would replace the resource, and so bootstrap.
  update: ({ plan }) => ({ endpoint: plan.endpoint ?? plan.node }),
});
