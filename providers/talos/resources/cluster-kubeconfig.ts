import { type Draft, duration, isUnknown, parseDuration, type State, t, Unknown } from "terrasmith";
import { shareCertificate } from "../api/credentials.js";
import { decodePem } from "../common/client-configuration.js";
import { clusterKubeconfigSchema, type Issued, issueKubeconfig } from "../common/cluster-kubeconfig.js";
import { checkKnownCredentials, validateAccess } from "../common/node-address.js";
import { isDueForRenewal, renewalDue } from "../common/renewal.js";
import { talos } from "../provider.js";

const DEFAULT_MARGIN = "720h";

const schema = {
  ...clusterKubeconfigSchema,
  certificate_renewal_duration: t
    .string()
    .default(DEFAULT_MARGIN)
    .check(duration())
    .describe(
      "How long before its certificate expires the kubeconfig is renewed. With the default, a certificate that lasts no longer than that is renewed when a third of its life is left.",
    ),
};

type Stored = State<typeof schema>;

const toBeIssued = { kubeconfig_raw: Unknown, kubernetes_client_configuration: Unknown } as const;

export const clusterKubeconfig = talos.resource("cluster_kubeconfig", {
  description:
    "Holds an administrator's kubeconfig from a control plane node, and renews it before it expires or when " +
    "the credentials become another cluster's. Destroying it revokes nothing.",
  schema,
  version: 1,
  upgrade: { 0: (stored) => ({ ...stored, certificate_renewal_duration: DEFAULT_MARGIN }) },
  timeouts: { create: "10m", update: "10m" },
  validate: validateAccess,

  plan({ config, plan, state, privateState }) {
    const endpoint = config.endpoint ?? config.node;
    if (!state) checkKnownCredentials(config, { forUse: true });
    if (!state || mayBeOtherCluster(state, plan)) return { endpoint, id: Unknown, ...toBeIssued };
    // Only the apply may read the clock to tell whether a wider margin makes the certificate due.
    const margin = plan.certificate_renewal_duration;
    const isWider =
      isUnknown(margin) || millisecondsOf(margin) > millisecondsOf(state.certificate_renewal_duration);
    return { endpoint, ...issued(state), ...((isWider || renewalDue.get(privateState)) && toBeIssued) };
  },

  create(context) {
    renewalDue.set(context.privateState, undefined);
    return issueKubeconfig(context.plan, context);
  },

  read({ state, privateState }) {
    renewalDue.set(privateState, isDue(state, state.certificate_renewal_duration) || undefined);
    return state;
  },

  async update(context) {
    const { plan, state, privateState } = context;
    const isStale = mayBeOtherCluster(state, plan) || isDue(state, plan.certificate_renewal_duration);
    const result =
      plan.kubeconfig_raw === undefined && isStale ? await issueKubeconfig(plan, context) : state;
    renewalDue.set(privateState, undefined);
    return { ...issued(result), id: plan.id ?? result.id, endpoint: plan.endpoint ?? plan.node };
  },
});

function issued({ id, kubeconfig_raw, kubernetes_client_configuration }: Issued): Issued {
  return { id, kubeconfig_raw, kubernetes_client_configuration };
}

function mayBeOtherCluster(
  state: Stored,
  { client_configuration: wanted }: Pick<Draft<typeof schema>, "client_configuration">,
): boolean {
  if (isUnknown(wanted) || isUnknown(wanted.ca_certificate)) return true;
  return !shareCertificate(
    decodePem(state.client_configuration.ca_certificate),
    decodePem(wanted.ca_certificate),
  );
}

const millisecondsOf = (text: string): number => parseDuration(text) ?? 0;

function isDue({ kubernetes_client_configuration }: Stored, marginText: string): boolean {
  const margin = millisecondsOf(marginText);
  const isDefault = margin === millisecondsOf(DEFAULT_MARGIN);
  // Otherwise a short-lived certificate would be due at birth, and no plan would ever be empty.
  return isDueForRenewal(decodePem(kubernetes_client_configuration.client_certificate), (lifetime) =>
    isDefault && lifetime <= margin + 60_000 ? lifetime / 3 : margin,
  );
}
