// What talos_bootstrap and talos_kubeconfig have in common.
import { type Context, isUnknown, t, type Unknown } from "terrasmith";
import { pemCertificates, pemPrivateKey } from "../../shared/net/pem.js";
import type { Kubeconfig } from "../api/kubeconfig.js";
import {
  checkCredentials,
  checkEndpoint,
  checkNode,
  type GivenCredentials,
  type Session,
} from "./node-session.js";

export const accessSchema = {
  endpoint: t
    .string()
    .check(checkEndpoint)
    .describe("The node to connect to: a host name or IP address, with an optional port (50000 by default)."),
  node: t
    .string()
    .optional()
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

export async function fetchKubeconfig({ client, until }: Session, { redact }: Context): Promise<Kubeconfig> {
  const kubeconfig = await until(`a kubeconfig from ${client.name}`, () => client.kubeconfig());
  redact(kubeconfig.key);
  return kubeconfig;
}

export function kubeconfigAttributes({ raw, ca, cert, key }: Kubeconfig): KubeconfigAttributes {
  return { raw, cluster_ca_certificate: ca, client_certificate: cert, client_key: key };
}
