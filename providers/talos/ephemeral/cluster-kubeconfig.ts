import { t } from "terrasmith";
import { clusterName, machineSecrets, tidyBase64 } from "../common/secrets/schema.js";
import { validateValidity, validitySchema } from "../common/secrets/validity-schema.js";
import { talos } from "../provider.js";

export const ephemeralClusterKubeconfig = talos.ephemeral("cluster_kubeconfig", {
  description:
    "An administrator's kubeconfig, worked out from a cluster's secrets without calling a node. The same " +
    "arguments give the same bytes on every run, and no plan or state file holds them.",
  schema: {
    machine_secrets: machineSecrets,
    cluster_name: clusterName,
    endpoint: t
      .string()
      .normalize((url) => url.trim())
      .describe("The URL of the Kubernetes API, such as `https://10.0.0.1:6443`."),
    ...validitySchema,
    kubeconfig_raw: t.string().computed().sensitive().describe("The kubeconfig, as YAML."),
    kubernetes_client_configuration: t
      .object({
        host: t.string().describe("The same as `endpoint`."),
        ca_certificate: t.string().describe("The Kubernetes certificate authority, as base64 of PEM."),
        client_certificate: t.string().describe("A certificate of `system:masters`, as base64 of PEM."),
        client_key: t.string().sensitive().describe("The certificate's key, as base64 of PEM."),
      })
      .computed()
      .describe("The parts of the kubeconfig."),
  },
  validate: validateValidity,
  async open({ config, warn }) {
    const { deriveKubernetesAdmin } = await import("../common/secrets/derived.js");
    const { isAmbiguous } = await import("../common/machine-config/plain-scalars.js");
    const { stringify } = await import("yaml");
    const { cluster_name: name, endpoint: host } = config;
    const { crt, key } = deriveKubernetesAdmin(config, warn);
    const ca = tidyBase64(config.machine_secrets.certs.k8s.cert);
    const admin = `admin@${name}`;
    // In the order and the layout in which client-go writes it.
    const kubeconfig = {
      apiVersion: "v1",
      clusters: [{ cluster: { "certificate-authority-data": ca, server: host }, name }],
      contexts: [{ context: { cluster: name, namespace: "default", user: admin }, name: admin }],
      "current-context": admin,
      kind: "Config",
      users: [{ name: admin, user: { "client-certificate-data": crt, "client-key-data": key } }],
    };
    const layout = { indentSeq: false, lineWidth: 0, singleQuote: !isAmbiguous(name) };
    return {
      kubeconfig_raw: stringify(kubeconfig, { compat: "yaml-1.1", ...layout }),
      kubernetes_client_configuration: { host, ca_certificate: ca, client_certificate: crt, client_key: key },
    };
  },
});
