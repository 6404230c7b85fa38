// What talos_bootstrap and talos_kubeconfig have in common.
import { type Config, type Context, type Draft, isUnknown, t, type Unknown } from "terrasmith";
import { pemCertificates, pemPrivateKey } from "../../shared/net/pem.js";
import type { Kubeconfig } from "../api/kubeconfig.js";
import {
  checkCredentials,
  checkEndpoint,
  checkNode,
  fetchKubeconfig,
  type GivenCredentials,
  withNode,
} from "./node-session.js";

const tidyHost = (text: string): string => text.trim().toLowerCase();

/** The node and its credentials, as tensor5/talos takes them. */
export const accessSchema = {
  endpoint: t
    .string()
    .normalize(tidyHost)
    .check(checkEndpoint)
    .describe("The node to connect to: a host name or IP address, with an optional port (50000 by default)."),
  node: t
    .string()
    .optional()
    .normalize(tidyHost)
    .check(checkNode)
    .describe(
      "The control plane node that `endpoint` forwards to. By default the endpoint answers for itself. Set it when the endpoint is a load balancer.",
    ),
  machine_ca: t
    .string()
    .check(pemCertificates)
    .describe("The Talos certificate authority, in PEM. It may be a bundle."),
  machine_crt: t
    .string()
    .check(pemCertificates)
    .describe("A Talos client certificate with the `os:admin` role, in PEM."),
  machine_key: t.string().sensitive().check(pemPrivateKey).describe("The key of `machine_crt`, in PEM."),
};

/** The kubeconfig and its parts, as tensor5/talos gives them. */
export const kubeconfigSchema = {
  raw: t.string().computed().sensitive().describe("The administrator's kubeconfig, as the node sent it."),
  cluster_ca_certificate: t.string().computed().describe("The Kubernetes certificate authority, in PEM."),
  client_certificate: t.string().computed().describe("The Kubernetes administrator's certificate, in PEM."),
  client_key: t.string().computed().sensitive().describe("The key of `client_certificate`, in PEM."),
};

export type KubeconfigAttributes<T = string> = Record<keyof typeof kubeconfigSchema, T>;

interface PemAttributes<T> {
  readonly machine_ca: T;
  readonly machine_crt: T;
  readonly machine_key?: T | undefined;
  readonly machine_key_wo?: T | undefined;
}

/** Takes the key from whichever of `machine_key` and `machine_key_wo` is set. */
export function pemCredentials(values: PemAttributes<string>): GivenCredentials {
  return {
    ca: values.machine_ca,
    crt: values.machine_crt,
    key: values.machine_key_wo ?? values.machine_key ?? "",
    paths: {
      ca: ["machine_ca"],
      crt: ["machine_crt"],
      key: [values.machine_key_wo === undefined ? "machine_key" : "machine_key_wo"],
    },
  };
}

/** Checks the credentials against each other, once all are known. */
export function checkPemCredentials(
  draft: PemAttributes<string | Unknown>,
  options: { forUse: boolean },
): void {
  const { machine_ca, machine_crt, machine_key, machine_key_wo } = draft;
  if (
    isUnknown(machine_ca) ||
    isUnknown(machine_crt) ||
    isUnknown(machine_key) ||
    isUnknown(machine_key_wo)
  ) {
    return;
  }
  checkCredentials(pemCredentials({ machine_ca, machine_crt, machine_key, machine_key_wo }), options);
}

export function kubeconfigAttributes({ raw, ca, cert, key }: Kubeconfig): KubeconfigAttributes {
  return { raw, cluster_ca_certificate: ca, client_certificate: cert, client_key: key };
}

const lookupSchema = { ...accessSchema, ...kubeconfigSchema };

/** What the data source and the ephemeral resource `talos_kubeconfig` both declare. */
export const kubeconfigLookup = {
  schema: lookupSchema,
  validate: ({ config }: { config: Draft<typeof lookupSchema> }): void =>
    checkPemCredentials(config, { forUse: false }),
};

/** Has the node issue a kubeconfig for `talos_kubeconfig`. */
export async function lookUpKubeconfig(
  context: Context & { config: Config<typeof lookupSchema> },
): Promise<KubeconfigAttributes> {
  const access = { ...context.config, credentials: pemCredentials(context.config) };
  return kubeconfigAttributes(
    await withNode(access, context, (session) => fetchKubeconfig(session, context)),
  );
}
