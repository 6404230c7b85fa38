import { X509Certificate } from "node:crypto";
import { parseAllDocuments } from "yaml";
import { at, recordAt, stringAt, stringsAt } from "../../shared/http/json.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { type Pair, YEAR } from "./pki.js";

/** What a simulated node takes from its machine configuration. */
export interface NodeConfig {
  readonly text: string;
  readonly controlPlane: boolean;
  readonly authority: Pair;
  readonly kubernetesAuthority: Pair;
  readonly certSans: readonly string[];
  readonly clusterName: string;
  readonly clusterEndpoint: string;
  readonly kubeconfigLifetime: number;
  /** The settings that only a reboot can change. */
  readonly bootSettings: string;
}

const BOOT_SETTINGS = ["type", "token", "files", "env", "disks", "udev", "systemDiskEncryption"];
const UNITS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

export function readNodeConfig(text: string): NodeConfig {
  const refuse = (problem: string): never => {
    throw new GrpcStatus("INVALID_ARGUMENT", problem);
  };
  const documents = parseAllDocuments(text);
  if (documents.some(({ errors }) => errors.length > 0)) refuse("error decoding document");
  const main: unknown = documents
    .map((document) => document.toJS())
    .find((value) => at(value, "version") === "v1alpha1");
  if (!recordAt(main, "machine")) refuse("the applied machine configuration doesn't contain v1alpha1 config");

  const pair = (section: string): Pair => {
    const pem = (part: string): string =>
      Buffer.from(stringAt(main, section, "ca", part) ?? "", "base64").toString();
    return { cert: pem("crt"), key: pem("key") };
  };
  const controlPlane = stringAt(main, "machine", "type") !== "worker";
  const authority = pair("machine");
  try {
    new X509Certificate(authority.cert);
  } catch {
    refuse("issuing CA or some accepted CAs are required (.machine.ca, machine.acceptedCAs)");
  }
  if (!controlPlane && authority.key) {
    refuse("issuing Talos API CA key is not allowed on non-controlplane nodes (.machine.ca)");
  }
  if (controlPlane && !authority.key) {
    refuse("issuing CA key is required for controlplane nodes (.machine.ca)");
  }

  const lifetime = [
    ...(stringAt(main, "cluster", "adminKubeconfig", "certLifetime") ?? "").matchAll(/(\d+)([hms])/g),
  ];
  return {
    text,
    controlPlane,
    authority,
    kubernetesAuthority: pair("cluster"),
    certSans: stringsAt(main, "machine", "certSANs"),
    clusterName: stringAt(main, "cluster", "clusterName") ?? "",
    clusterEndpoint:
      stringAt(main, "cluster", "controlPlane", "endpoint") ??
      refuse("cluster controlplane endpoint is required"),
    kubeconfigLifetime:
      lifetime.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0) || YEAR,
    bootSettings: JSON.stringify(BOOT_SETTINGS.map((name) => at(main, "machine", name) || null)),
  };
}
