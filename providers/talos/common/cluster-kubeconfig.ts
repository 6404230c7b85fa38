// What the resource and the data source talos_cluster_kubeconfig have in common.
import { type Context, type State, t } from "terrasmith";
import { clientConfiguration } from "./client-configuration.js";
import { accessOf, addressSchema } from "./node-address.js";
import { fetchKubeconfig, withNode } from "./node-session.js";

const part = t.string().computed();

const issuedSchema = {
  id: t.string().computed().describe("The cluster's name."),
  kubeconfig_raw: t
    .string()
    .computed()
    .sensitive()
    .describe("The administrator's kubeconfig, as the node sent it."),
  kubernetes_client_configuration: t
    .object({
      host: part.describe("The URL of the Kubernetes API."),
      ca_certificate: part.describe("The Kubernetes certificate authority, as base64 of PEM."),
      client_certificate: part.describe("The administrator's certificate, as base64 of PEM."),
      client_key: part.sensitive().describe("The certificate's key, as base64 of PEM."),
    })
    .computed()
    .describe("The parts of the kubeconfig, for the providers that talk to Kubernetes."),
};

export const clusterKubeconfigSchema = {
  ...addressSchema,
  client_configuration: clientConfiguration,
  ...issuedSchema,
};

export type Issued = State<typeof issuedSchema>;

/** Has the node issue a kubeconfig, and gives it as attributes. */
export async function issueKubeconfig(
  values: Parameters<typeof accessOf>[0],
  context: Context,
): Promise<Issued & { endpoint: string }> {
  const { clusterName, raw, server, ca, cert, key } = await withNode(accessOf(values), context, (session) =>
    fetchKubeconfig(session, context),
  );
  const encode = (pem: string): string => Buffer.from(pem).toString("base64");
  return {
    id: clusterName,
    endpoint: values.endpoint ?? values.node,
    kubeconfig_raw: raw,
    kubernetes_client_configuration: {
      host: server,
      ca_certificate: encode(ca),
      client_certificate: encode(cert),
      client_key: encode(key),
    },
  };
}
