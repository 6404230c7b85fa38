// The commonest reasons for which Talos refuses a configuration. It is no full copy of Talos's schema.
import { parseAllDocuments } from "yaml";
import { at, recordAt, stringAt } from "../../shared/simulator/json.js";

/** Names, by the minor version of Talos that brought them. */
type Vocabulary = Readonly<Record<number, string>>;

const KINDS: Vocabulary = {
  5: "EventSink KmsgLog SideroLink",
  6: "NetworkDefaultAction NetworkRule",
  7: "ExtensionService WatchdogTimer",
  8: "KubeSpanEndpoints TrustedRoots Volume",
  10: "Ethernet PCIDriverRebind UserVolume",
  11: "ExistingVolume RawVolume SwapVolume Zswap",
  12: `Bond Bridge DHCPv4 DHCPv6 DummyLink HCloudVIP Hostname Layer2VIP LinkAlias Link OOM RegistryAuth
    RegistryMirror RegistryTLS Resolver StaticHost TimeSync VLAN Wireguard`,
  13: "BlackholeRoute Environment ExternalVolume ImageVerification KubeSpan RoutingRule TCPProbe VRF",
  14: `BGPInstance CRIBaseRuntimeSpec CRICustomization Container DiscoveryIdentity DiscoveryService EtcFile
    FilesystemScrub FilesystemTrim HTTPProbe ImageCache KernelModule KubeAPIServerCA KubeAPIServer
    KubeAdmissionControl KubeAggregatorCA KubeAuditPolicy KubeAuthentication KubeAuthorizer KubeCluster
    KubeControllerManager KubeCoreDNS KubeCredentialProvider KubeEtcdEncryption KubeExternalManifest
    KubeFlannelCNI KubeInlineManifest KubeNetwork KubeNode KubePrism KubeProxy KubeScheduler KubeServiceAccount
    KubeStaticPod KubeTalosAPIAccess Kubelet LVMLogicalVolume LVMVolumeGroup RAIDArray SecurityProfile Sysctl
    Sysfs UdevRules UnattendedInstall Veth`,
};

const KEYS: [path: string[], keys: Vocabulary][] = [
  [[], { 2: "version debug persist machine cluster" }],
  [
    ["machine"],
    {
      2: `type token ca certSANs controlPlane kubelet pods network disks install files env time sysctls sysfs
        registries systemDiskEncryption features udev logging kernel seccompProfiles`,
      3: "nodeLabels",
      6: "nodeTaints",
      7: "acceptedCAs",
      8: "nodeAnnotations",
      9: "baseRuntimeSpecOverrides",
    },
  ],
  [
    ["machine", "features"],
    {
      2: "rbac stableHostname kubernetesTalosAPIAccess",
      3: "apidCheckExtKeyUsage",
      5: "diskQuotaSupport kubePrism",
      7: "hostDNS",
      9: "imageCache nodeAddressSortAlgorithm",
    },
  ],
  [
    ["machine", "install"],
    {
      2: "disk diskSelector extraKernelArgs image extensions bootloader wipe legacyBIOSSupport",
      12: "grubUseUKICmdline",
    },
  ],
  [
    ["cluster"],
    {
      2: `id secret controlPlane clusterName network token aescbcEncryptionSecret ca aggregatorCA serviceAccount
        apiServer controllerManager proxy scheduler discovery etcd coreDNS externalCloudProvider extraManifests
        extraManifestHeaders inlineManifests adminKubeconfig allowSchedulingOnMasters
        allowSchedulingOnControlPlanes`,
      3: "secretboxEncryptionSecret",
      7: "acceptedCAs",
    },
  ],
];

function knows(vocabulary: Vocabulary, minor: number, name: string, suffix = ""): boolean {
  return Object.entries(vocabulary).some(
    ([since, names]) => Number(since) <= minor && names.split(/\s+/).some((one) => one + suffix === name),
  );
}

/** Why that version of Talos cannot load a configuration, if it cannot. */
export function findDecodingProblem(text: string, minor: number): string | undefined {
  const parsed = parseAllDocuments(text);
  if (parsed.some(({ errors }) => errors.length > 0)) return "a document is not YAML";
  const seen = new Set<string>();
  for (const document of parsed.map((one): unknown => one.toJS()).filter(Boolean)) {
    const kind = stringAt(document, "kind");
    const id = `${kind ?? "v1alpha1"} ${stringAt(document, "name") ?? ""}`.trim();
    if (seen.has(id)) return `the document ${id} is there twice`;
    seen.add(id);
    if (kind !== undefined) {
      if (knows(KINDS, minor, kind, "Config")) continue;
      return `the kind ${kind} is not registered`;
    }
    for (const [path, keys] of KEYS) {
      const unknown = Object.keys(recordAt(document, ...path) ?? {}).find((key) => !knows(keys, minor, key));
      if (unknown !== undefined) return `the key ${[...path, unknown].join(".")} is unknown`;
    }
  }
  return undefined;
}

/** Why a node that has loaded a configuration does not accept it, if it does not. */
export function findValidationProblem(
  documents: readonly unknown[],
  mustInstall: boolean,
): string | undefined {
  const main = documents.find((document) => at(document, "version") === "v1alpha1");
  const has = (kind: string): boolean => documents.some((document) => at(document, "kind") === kind);
  const machine = (...path: string[]): unknown => at(main, "machine", ...path);
  if (!["init", "controlplane", "worker", "join"].includes(String(machine("type") || "worker"))) {
    return "the machine type is unknown";
  }
  if (at(main, "persist") === false) return "persist cannot be turned off";
  if (has("HostnameConfig") && (machine("network", "hostname") || machine("features", "stableHostname"))) {
    return "the host name is already set in the v1alpha1 document";
  }
  const installs =
    machine("install", "disk") || machine("install", "diskSelector") || has("UnattendedInstallConfig");
  return mustInstall && !installs ? "a node on metal needs a disk to install to" : undefined;
}
