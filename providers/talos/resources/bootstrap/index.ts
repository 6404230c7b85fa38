import { exactlyOneOf, isUnknown, privateValue, t, Unknown } from "terrasmith";
import { pemPrivateKey } from "../../../shared/net/pem.js";
import { bootstrapLock, bootstrapNode, warnOfOtherCluster } from "../../common/bootstrap.js";
import {
  accessSchema,
  checkPemCredentials,
  type KubeconfigAttributes,
  kubeconfigAttributes,
  kubeconfigSchema,
  pemCredentials,
} from "../../common/kubeconfig-schema.js";
import { fetchKubeconfig, withNode } from "../../common/node-session.js";
import { isDueForRenewal, renewalDue } from "../../common/renewal.js";
import { talos } from "../../provider.js";

/** Whether the kubeconfig may be renewed. State from tensor5/talos lacks it. */
const renews = privateValue("renews", t.boolean());

const INPUTS = [
  "endpoint",
  "node",
  "machine_ca",
  "machine_crt",
  "machine_key",
  "wait_for_kubernetes",
] as const;

export const bootstrap = talos.resource("bootstrap", {
  description:
    "Starts etcd on one control plane node, waits until it is healthy and fetches a kubeconfig, which is " +
    "renewed when a third of its life is left. No edit bootstraps again, and destroying it leaves the cluster running.",
  schema: {
    ...accessSchema,
    machine_key: accessSchema.machine_key.optional(),
    machine_key_wo: t
      .string()
      .optional()
      .sensitive()
      .writeOnly()
      .check(pemPrivateKey)
      .describe("In place of `machine_key`, to keep the key out of plans and state."),
    wait_for_kubernetes: t
      .boolean()
      .optional()
      .local()
      .describe(
        "Whether creation also waits until the Kubernetes API at the cluster's endpoint is ready. Off by default.",
      ),
    ...kubeconfigSchema,
  },
  checks: [exactlyOneOf("machine_key", "machine_key_wo")],
  timeouts: { create: "10m", update: "10m" },
  lock: ({ machine_ca }) => bootstrapLock(machine_ca),
  validate: ({ config }) => checkPemCredentials(config, { forUse: false }),

  plan({ config, state, privateState, warn }) {
    if (!state) checkPemCredentials(config, { forUse: true });
    if (state && !isUnknown(config.machine_ca))
      warnOfOtherCluster(state.machine_ca, config.machine_ca, ["machine_ca"], warn);
    // State from tensor5/talos must plan no change, so its renewals start with the first edit.
    if (!state || INPUTS.some((name) => config[name] !== state[name])) renews.set(privateState, true);
    if (!state) return toBeFetched;
    if (!renewalDue.get(privateState)) return stored(state);
    if (renews.get(privateState)) return toBeFetched;
    warn(
      "The kubeconfig has expired, or has less than a third of its life left.\n" +
        "State from tensor5/talos is left as it is until the first edit. Setting wait_for_kubernetes = false is enough: that " +
        "renews the kubeconfig now and whenever it is due again.",
    );
    return stored(state);
  },

  create(context) {
    const { plan, signal } = context;
    return bootstrapNode({ ...plan, credentials: pemCredentials(plan) }, context, async (session) => {
      const kubeconfig = await fetchKubeconfig(session, context);
      if (plan.wait_for_kubernetes) {
        const { Kubernetes } = await import("../../api/kubernetes/client.js");
        const kubernetes = Kubernetes.asIssued(kubeconfig, signal);
        await session
          .until(`the Kubernetes API at ${kubeconfig.server}`, () => kubernetes.assertReady())
          .finally(() => kubernetes.close());
      }
      return kubeconfigAttributes(kubeconfig);
    });
  },

  async read(context) {
    const { state, privateState } = context;
    renewalDue.set(privateState, isDueForRenewal(state.client_certificate) || undefined);
    // A refresh is given no write-only key.
    if (state.machine_key !== undefined) {
      const { warnOfLostEtcd } = await import("../../common/lost-etcd.js");
      await warnOfLostEtcd({ ...state, credentials: pemCredentials(state) }, context);
    }
    return state;
  },

  async update(context) {
    const { plan, state, privateState } = context;
    if (plan.raw !== undefined) return stored(state);
    const access = { ...plan, credentials: pemCredentials(plan) };
    const kubeconfig = await withNode(access, context, (session) => fetchKubeconfig(session, context));
    renewalDue.set(privateState, undefined);
    return kubeconfigAttributes(kubeconfig);
  },
});

const toBeFetched: KubeconfigAttributes<Unknown> = {
  raw: Unknown,
  cluster_ca_certificate: Unknown,
  client_certificate: Unknown,
  client_key: Unknown,
};

function stored({
  raw,
  cluster_ca_certificate,
  client_certificate,
  client_key,
}: KubeconfigAttributes): KubeconfigAttributes {
  return { raw, cluster_ca_certificate, client_certificate, client_key };
}
