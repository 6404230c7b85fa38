// The resources that a simulated node holds, worked out from its state on each request.
import { stringify } from "yaml";
import type { Codec } from "../../shared/net/transport.js";
import { Empty } from "../api/generated/machine.js";
import * as wire from "../api/generated/resources.js";
import { installationOf } from "./installation.js";
import { proxyManifests, STATIC_PODS } from "./kubernetes-objects.js";
import type { Machine } from "./machine.js";
import { volumesOf } from "./volumes.js";

export interface Kind {
  readonly namespace: string;
  readonly type: string;
  /** The minor version of Talos that brought it. */
  readonly since: number;
  /** The encoded contents, by ID. */
  of(machine: Machine): [id: string, spec: wire.Resource_Spec][];
}

/** Only a disk's keys are in snake case. */
function yamlOf(type: string, spec: object): string {
  if (type.startsWith("MachineConfigs.")) return stringify(Object.values(spec)[0]);
  const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const fields = Object.entries(spec).map(([key, value]) => [
    type.startsWith("Disks.") ? snake(key) : key,
    value,
  ]);
  return stringify(Object.fromEntries(fields));
}

function kind<Spec extends object>(
  [namespace, type, since = 2]: [namespace: string, type: string, since?: number],
  codec: Codec<Spec>,
  specs: (machine: Machine) => Record<string, NoInfer<Spec>> | false | undefined,
): Kind {
  return {
    namespace,
    type,
    since,
    of: (machine) =>
      Object.entries(specs(machine) || {}).map(([id, spec]) => [
        id,
        { protoSpec: codec.encode(spec).finish(), yamlSpec: yamlOf(type, spec) },
      ]),
  };
}

const STAGE = { booting: 1, maintenance: 3, running: 4, rebooting: 5 };
const diskId = (path: string): string => path.replace("/dev/", "");

/** A control plane node's boot sequence waits for etcd. */
function stageOf(machine: Machine): number {
  if (!machine.config) return STAGE.maintenance;
  if (machine.isStopping) return STAGE.rebooting;
  const waits = machine.condition.booting || (machine.config.controlPlane && !machine.hasEtcd());
  return waits ? STAGE.booting : STAGE.running;
}

export const kinds: readonly Kind[] = [
  kind(["meta", "ResourceDefinitions.meta.cosi.dev"], wire.Definition, () =>
    Object.fromEntries(
      kinds.map(({ namespace, type }) => {
        const [name = ""] = type.split(".");
        const allAliases = [name.toLowerCase()];
        return [
          type.toLowerCase(),
          { type, displayType: name.replace(/s$/, ""), defaultNamespace: namespace, allAliases },
        ];
      }),
    ),
  ),
  kind(["runtime", "Disks.block.talos.dev", 8], wire.Disk, ({ condition }) =>
    Object.fromEntries(condition.disks.map((disk) => [diskId(disk.devPath), disk])),
  ),
  kind(
    ["runtime", "SystemDisks.block.talos.dev", 8],
    wire.SystemDisk,
    ({ config }) => config && { "system-disk": { diskId: diskId(installationOf(config).disk) } },
  ),
  kind(
    ["runtime", "VolumeStatuses.block.talos.dev", 8],
    wire.VolumeStatus,
    (machine) =>
      machine.config &&
      Object.fromEntries(
        [...volumesOf(machine)].map(([id, location = ""]) => [
          id,
          { location, size: id === "EPHEMERAL" ? machine.condition.ephemeralSize : 0 },
        ]),
      ),
  ),
  kind(
    ["cluster", "Identities.cluster.talos.dev"],
    wire.Text,
    ({ config, identity }) => config && { local: { value: identity } },
  ),
  kind(["runtime", "MetaKeys.runtime.talos.dev", 4], wire.Text, ({ meta }) =>
    Object.fromEntries(
      [...meta].map(([key, value]) => [`0x${key.toString(16).padStart(2, "0")}`, { value }]),
    ),
  ),
  kind(["runtime", "MachineStatuses.runtime.talos.dev"], wire.MachineStatus, (machine) => {
    const unmet = machine.ailments().map((reason) => ({ name: "services", reason }));
    const stage = stageOf(machine);
    return { machine: { stage, status: { ready: stage === STAGE.running && unmet.length === 0, unmet } } };
  }),
  kind(
    ["config", "MachineConfigs.config.talos.dev"],
    wire.Text,
    ({ config, staged, minor }) =>
      config && {
        ...(minor >= 10 && { persistent: { value: (staged ?? config).text } }),
        v1alpha1: { value: config.text },
      },
  ),
  kind(
    ["etcd", "EtcdMembers.etcd.talos.dev", 3],
    wire.Text,
    (machine) =>
      machine.hasEtcd() && { local: { value: machine.member?.id.toString(16).padStart(16, "0") ?? "" } },
  ),
  kind(
    ["runtime", "ExtensionStatuses.runtime.talos.dev"],
    wire.Extension,
    ({ schematic }) =>
      schematic !== undefined && { 0: { metadata: { name: "schematic", version: schematic } } },
  ),
  kind(
    ["controlplane", "Manifests.kubernetes.talos.dev"],
    wire.Manifest,
    ({ config }) =>
      config?.controlPlane && {
        "10-kube-proxy": { items: proxyManifests(installationOf(config)).map((object) => ({ object })) },
      },
  ),
  kind(["runtime", "Diagnostics.runtime.talos.dev", 8], wire.Diagnostic, ({ condition }) =>
    Object.fromEntries(condition.diagnostics.map((message, index) => [`diagnostic-${index}`, { message }])),
  ),
  kind(
    ["k8s", "Nodenames.kubernetes.talos.dev"],
    wire.Nodename,
    ({ config, hostname }) => config && { nodename: { nodename: hostname, skipNodeRegistration: false } },
  ),
  // No client reads more of a static pod's status than its ID.
  kind(
    ["k8s", "StaticPodStatuses.kubernetes.talos.dev"],
    Empty,
    (machine) =>
      machine.hasEtcd() &&
      Object.fromEntries(STATIC_PODS.map((app) => [`kube-system/${app}-${machine.hostname}`, {}])),
  ),
  kind(
    ["controlplane", "BootstrapManifestsConfigs.kubernetes.talos.dev"],
    wire.ManifestsConfig,
    ({ config, minor }) =>
      config?.controlPlane && { manifests: { cniName: minor >= 13 ? installationOf(config).cni : "" } },
  ),
];
