import { exactlyOneOf, isUnknown, t, Unknown } from "terrasmith";
import { findPem, pemPrivateKey } from "../../../shared/net/pem.js";
import {
  accessSchema,
  checkPemCredentials,
  fetchKubeconfig,
  type KubeconfigAttributes,
  kubeconfigAttributes,
  kubeconfigSchema,
  pemCredentials,
} from "../../common/kubeconfig-schema.js";
import { withNode } from "../../common/node-session.js";
import { isDueForRenewal } from "../../common/renewal.js";
import { talos } from "../../provider.js";

/** Private state. tensor5/talos wrote neither. */
const RENEWS = "renews";
const RENEWAL_DUE = "renewalDue";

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
  validate: ({ config }) => checkPemCredentials(config, { forUse: false }),

  plan({ config, state, privateState, warn }) {
    if (!state) checkPemCredentials(config, { forUse: true });
    if (state && !isUnknown(config.machine_ca) && !shareCertificate(config.machine_ca, state.machine_ca)) {
      warn(
        "machine_ca is now another certificate authority. No node will be bootstrapped. If this is a new cluster, replace this resource with -replace.",
        { path: "machine_ca" },
      );
    }
    // State from tensor5/talos must plan no change, so its renewals start with the first edit.
    if (!state || INPUTS.some((name) => config[name] !== state[name])) privateState.set(RENEWS, true);
    if (!state) return toBeFetched;
    if (!privateState.get(RENEWAL_DUE)) return stored(state);
    if (privateState.get(RENEWS)) return toBeFetched;
    warn(
      "The kubeconfig has expired, or has less than a third of its life left.\n" +
        "State from tensor5/talos is left as it is until the first edit. Setting wait_for_kubernetes = false is enough: that " +
        "renews the kubeconfig now and whenever it is due again.",
    );
    return stored(state);
  },

  // Nothing is checkpointed: a repeat on the same node is safe, so a failure needs no record.
  create(context) {
    const { plan, log, signal } = context;
    return withNode({ ...plan, credentials: pemCredentials(plan) }, context, async (session) => {
      const { client, until } = session;
      const { Bootstrapper } = await import("../../api/bootstrapper.js");
      const bootstrapper = new Bootstrapper(client, log, signal);
      try {
        await until(`a healthy etcd on ${client.name}`, () => bootstrapper.step());
        const kubeconfig = await fetchKubeconfig(session, context);
        if (plan.wait_for_kubernetes) {
          const { checkKubernetesApi } = await import("../../api/kubernetes-api.js");
          await until(`the Kubernetes API at ${kubeconfig.server}`, () =>
            checkKubernetesApi(kubeconfig, signal),
          );
        }
        return kubeconfigAttributes(kubeconfig);
      } catch (error) {
        if (!bootstrapper.touched || !(error instanceof Error)) throw error;
        throw new Error(
          `${error.message}\nNode ${client.name} may have founded the cluster. Applying again is safe, as long as endpoint and node lead to the same machine. To bootstrap another, reset this one first.`,
        );
      }
    });
  },

  async read(context) {
    const { state, privateState } = context;
    // The clock is read here, because a plan is made twice and must come out the same.
    privateState.set(RENEWAL_DUE, isDueForRenewal(state.client_certificate) || undefined);
    // A refresh is given no write-only key.
    if (state.machine_key !== undefined) {
      const { warnOfLostEtcd } = await import("./drift.js");
      await warnOfLostEtcd({ ...state, credentials: pemCredentials(state) }, context);
    }
    return state;
  },

  async update(context) {
    const { plan, state, privateState } = context;
    if (plan.raw !== undefined) return stored(state);
    const access = { ...plan, credentials: pemCredentials(plan) };
    const kubeconfig = await withNode(access, context, (session) => fetchKubeconfig(session, context));
    privateState.set(RENEWAL_DUE, undefined);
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

function shareCertificate(left: string, right: string): boolean {
  return findPem(left).some(({ body }) => findPem(right).some((other) => other.body === body));
}
