import { X509Certificate } from "node:crypto";
import { parseAllDocuments } from "yaml";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { at, recordAt, stringAt, stringsAt } from "../../shared/simulator/json.js";
import { type Pair, YEAR } from "./pki.js";
import { findValidationProblem } from "./validation.js";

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
  /** The volumes that are given a partition, where they would be directories of EPHEMERAL. */
  readonly partitions: readonly string[];
}

const BOOT_SETTINGS = ["type", "token", "files", "env", "disks", "udev", "systemDiskEncryption"];
const UNITS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** Reads a configuration that decodes, or refuses it as a node would. */
export function readNodeConfig(text: string, { mustInstall = false } = {}): NodeConfig {
  const refuse = (problem: string): never => {
    throw new GrpcStatus("INVALID_ARGUMENT", problem);
  };
  const documents = parseAllDocuments(text).map((document): unknown => document.toJS());
  const ofKind = (kind: string): unknown[] => documents.filter((value) => at(value, "kind") === kind);
  const main = documents.find((value) => at(value, "version") === "v1alpha1");
  if (!recordAt(main, "machine")) refuse("the applied machine configuration doesn't contain v1alpha1 config");
  const problem = findValidationProblem(documents, mustInstall);
  if (problem) refuse(problem);

  const pair = (section: string): Pair => {
    const pem = (part: string): string =>
      Buffer.from(stringAt(main, section, "ca", part) ?? "", "base64").toString();
    return { cert: pem("crt"), key: pem("key") };
  };
  const controlPlane = ["controlplane", "init"].includes(stringAt(main, "machine", "type") ?? "");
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

  // The format of Talos 1.14 has documents of their own for these, and plain PEM in them.
  const [cluster] = ofKind("KubeClusterConfig");
  const [kubernetesCa] = ofKind("KubeAPIServerCAConfig");
  const kubernetesAuthority = kubernetesCa
    ? {
        cert: stringAt(kubernetesCa, "issuingCA", "cert") ?? stringAt(kubernetesCa, "acceptedCAs", 0) ?? "",
        key: stringAt(kubernetesCa, "issuingCA", "key") ?? "",
      }
    : pair("cluster");
  const clusterEndpoint =
    stringAt(cluster, "endpoint") ?? stringAt(main, "cluster", "controlPlane", "endpoint") ?? "";
  if (!/^https?:\/\/./.test(clusterEndpoint)) refuse("the cluster's endpoint is missing, or is not a URL");

  const lifetime = [
    ...(stringAt(main, "cluster", "adminKubeconfig", "certLifetime") ?? "").matchAll(/(\d+)([hms])/g),
  ];
  return {
    text,
    controlPlane,
    authority,
    kubernetesAuthority,
    certSans: stringsAt(main, "machine", "certSANs"),
    clusterName: stringAt(cluster, "clusterName") ?? stringAt(main, "cluster", "clusterName") ?? "",
    clusterEndpoint,
    kubeconfigLifetime:
      lifetime.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0) || YEAR,
    bootSettings: JSON.stringify(BOOT_SETTINGS.map((name) => at(main, "machine", name) || null)),
    partitions: ofKind("VolumeConfig")
      .filter((volume) => recordAt(volume, "provisioning"))
      .map((volume) => stringAt(volume, "name") ?? ""),
  };
}
