import { isUnknown, Unknown } from "terrasmith";
import { decodePem } from "../../common/client-configuration.js";
import { formatOf } from "../../common/machine-config/format.js";
import { DEFAULT_TALOS_VERSION } from "../../common/machine-config/generate/defaults.js";
import { noteNewCluster } from "../../common/node/new-clusters.js";
import { isDueForRenewal, renewalDue } from "../../common/renewal.js";
import { LOCKED_OUT } from "../../common/secrets/schema.js";
import { talos } from "../../provider.js";
import { ID, schema } from "./schema.js";

const MONTH = 31 * 24 * 60 * 60 * 1000;

export const machineSecretsResource = talos.resource("machine_secrets", {
  description:
    "Makes a cluster's certificate authorities, keys and tokens, and an administrator's certificate that " +
    "is renewed in its last month. No edit changes the secrets: only replacing the resource does, which " +
    "means a new cluster.",
  schema,
  version: 1,
  upgrade: { 0: async (stored) => (await import("./existing.js")).fromVersion0(stored) },
  import: {
    form: "path/to/secrets.yaml",
    parse: async ({ id }) => (await import("./existing.js")).fromFile(id),
  },
  moveFrom: [
    {
      type: "talos_gen_config",
      convert: async ({ state }) => (await import("./existing.js")).fromGenConfig(state),
    },
  ],

  plan({ config: { talos_version }, state, privateState, warn }) {
    if (!state) return talos_version === undefined ? { talos_version: DEFAULT_TALOS_VERSION } : {};
    const isNew =
      talos_version !== undefined && !isUnknown(talos_version) && talos_version !== state.talos_version;
    if (isNew && formatOf(talos_version) < 3 && !state.machine_secrets.secrets.aescbc_encryption_secret) {
      warn(
        "These secrets are kept, and have no AES-CBC key for Talos 1.2 to encrypt etcd with.\n" +
          "To make a new cluster for that version, replace this resource with -replace.",
        { path: "talos_version" },
      );
    }
    // The authority stays known, by which the nodes' plans tell a renewal from new secrets.
    const { ca_certificate } = state.client_configuration;
    const renewed = { ca_certificate, client_certificate: Unknown, client_key: Unknown } as const;
    return renewalDue.get(privateState) ? { client_configuration: renewed } : {};
  },

  planDestroy: ({ warn }) => warn(LOCKED_OUT),

  async create({ plan: { talos_version = DEFAULT_TALOS_VERSION } }) {
    const { newCluster } = await import("../../common/secrets/pki.js");
    const cluster = await newCluster(formatOf(talos_version));
    noteNewCluster(decodePem(cluster.client_configuration.ca_certificate));
    return { id: ID, talos_version, ...cluster };
  },

  read({ state, privateState }) {
    const certificate = decodePem(state.client_configuration.client_certificate);
    renewalDue.set(privateState, isDueForRenewal(certificate, () => MONTH) || undefined);
    return state;
  },

  async update({ plan, state, privateState }) {
    if (plan.client_configuration?.client_key) return;
    const { issueAdmin } = await import("../../common/secrets/pki.js");
    const client_configuration = await issueAdmin(state.machine_secrets);
    renewalDue.set(privateState, undefined);
    return {
      client_configuration: {
        ...client_configuration,
        ca_certificate: state.client_configuration.ca_certificate,
      },
    };
  },
});
