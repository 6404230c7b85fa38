import { documentId, MAIN_DOCUMENT } from "../document.js";
import { at, type Mapping, spelling } from "../tree.js";

/** The settings of the main document that Talos refuses beside a kind of document, with spaces between. */
const SUPERSEDED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    CRIBaseRuntimeSpecConfig: "machine.baseRuntimeSpecOverrides",
    DiscoveryIdentityConfig: "cluster.id cluster.secret",
    DiscoveryServiceConfig: "cluster.discovery",
    HostnameConfig: "machine.network.hostname machine.features.stableHostname",
    ImageCacheConfig: "machine.features.imageCache",
    KubeAdmissionControlConfig: "cluster.apiServer.admissionControl",
    KubeAggregatorCAConfig: "cluster.aggregatorCA",
    KubeAPIServerCAConfig: "cluster.ca",
    KubeAPIServerConfig: "cluster.apiServer cluster.controlPlane.localAPIServerPort",
    KubeAuditPolicyConfig: "cluster.apiServer.auditPolicy",
    KubeAuthorizerConfig: "cluster.apiServer.admissionControl",
    KubeClusterConfig: "cluster.clusterName cluster.controlPlane.endpoint",
    KubeControllerManagerConfig: "cluster.controllerManager machine.controlPlane.controllerManager",
    KubeCoreDNSConfig: "cluster.coreDNS",
    KubeCredentialProviderConfig: "machine.kubelet",
    KubeEtcdEncryptionConfig: "cluster.secretboxEncryptionSecret cluster.aescbcEncryptionSecret",
    KubeFlannelCNIConfig: "cluster.network",
    KubeletConfig: "machine.kubelet",
    KubeNetworkConfig: "cluster.network",
    KubeNodeConfig:
      "cluster.allowSchedulingOnControlPlanes cluster.allowSchedulingOnMasters " +
      "machine.kubelet.skipNodeRegistration machine.kubelet.registerWithFQDN machine.kubelet.nodeIP " +
      "machine.nodeLabels machine.nodeAnnotations machine.nodeTaints",
    KubePrismConfig: "machine.features.kubePrism",
    KubeProxyConfig: "cluster.proxy",
    KubeSchedulerConfig: "cluster.scheduler machine.controlPlane.scheduler",
    KubeServiceAccountConfig: "cluster.serviceAccount",
    KubeSpanConfig: "machine.network.kubespan",
    KubeTalosAPIAccessConfig: "machine.features.kubernetesTalosAPIAccess",
    ResolverConfig:
      "machine.network.nameservers machine.network.searchDomains machine.network.disableSearchDomain",
    TimeSyncConfig: "machine.time.disabled machine.time.servers machine.time.bootTimeout",
    UnattendedInstallConfig: "machine.install",
  }),
);

/** The flags above that count only while they are true. */
const HARMLESS_WHEN_FALSE = /\.(stableHostname|disableSearchDomain|time\.disabled)$/;

/** Kinds whose documents cannot share a name, since each would make the same link, address or volume. */
const RIVALS = [
  /^(Bond|Bridge|DummyLink|Link|Veth|VLAN|VRF|Wireguard)Config$/,
  /^(HCloud|Layer2)VIPConfig$/,
  /^(Existing|User)VolumeConfig$/,
];

const CONTROL_PLANE_ONLY =
  /^Kube(AdmissionControl|AggregatorCA|APIServer|AuditPolicy|Authentication|Authorizer|ControllerManager|CoreDNS|EtcdEncryption|FlannelCNI|Proxy|Scheduler|ServiceAccount|TalosAPIAccess)Config$/;

const kindOf = (document: Mapping): string => spelling(at(document, "kind")) ?? "";

/** What a node refuses in documents that it can read one by one. They are spelled as Talos writes them. */
export function findConflicts(config: readonly Mapping[]): string[] {
  const main = config.find((document) => documentId(document) === MAIN_DOCUMENT) ?? {};
  const conflicts = config.flatMap((document) => [
    ...setTwice(document, main),
    ...(kindOf(document) === "HostnameConfig" ? hostnameConflicts(document) : []),
    ...(at(main, "machine", "type") === "worker" && CONTROL_PLANE_ONLY.test(kindOf(document))
      ? [`${kindOf(document)} is for control plane nodes only. Leave it out of a worker's patches`]
      : []),
  ]);
  return [...new Set([...conflicts, ...RIVALS.flatMap((kinds) => sharedNames(config, kinds))])];
}

function setTwice(document: Mapping, main: Mapping): string[] {
  const kind = kindOf(document);
  return supersededBy(document).flatMap((path) => {
    const value = at(main, ...path.split(".")) ?? null;
    if (value === null || (value === false && HARMLESS_WHEN_FALSE.test(path))) return [];
    const advice =
      path === "machine.network.hostname"
        ? 'Give the host name in that document instead, with auto: "off", or remove the document'
        : "Move the setting into that document, or remove the document";
    return [
      `${path} is set beside the ${kind} document, which takes its place. ${advice} with $patch: delete`,
    ];
  });
}

function supersededBy(document: Mapping): string[] {
  const paths = SUPERSEDED.get(kindOf(document))?.split(" ") ?? [];
  const id = documentId(document);
  if (id === "ResolverConfig" && at(document, "hostDNS")) return [...paths, "machine.features.hostDNS"];
  const volume = /^VolumeConfig (STATE|EPHEMERAL)$/.exec(id)?.[1]?.toLowerCase();
  return volume && at(document, "encryption", "provider") === "luks2"
    ? [`machine.systemDiskEncryption.${volume}`]
    : paths;
}

function hostnameConflicts(document: Mapping): string[] {
  const [auto, hostname] = [at(document, "auto"), at(document, "hostname")];
  if (!auto && !hostname) return ["HostnameConfig sets neither auto nor hostname"];
  if (!hostname || (auto ?? "off") === "off") return [];
  return [
    `HostnameConfig has both a hostname and auto: ${spelling(auto)}. Add auto: "off" beside the hostname`,
  ];
}

function sharedNames(config: readonly Mapping[], kinds: RegExp): string[] {
  const owners = new Map<string | undefined, string>();
  return config
    .filter((document) => kinds.test(kindOf(document)))
    .flatMap((document) => {
      const name = spelling(at(document, "name"));
      const owner = owners.get(name);
      owners.set(name, kindOf(document));
      return owner ? [`${owner} and ${documentId(document)} have the same name. Keep one of them`] : [];
    });
}
