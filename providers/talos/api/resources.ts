// Reads the resources that `talosctl get` shows.
import { type Codec, GrpcError, type GrpcMethod } from "../../shared/net/transport.js";
import * as wire from "./generated/resources.js";

/** A connection to a node. */
export interface Source {
  collect<Request, T>(
    method: GrpcMethod<Request, T>,
    request: Request,
    options?: { evenBlank?: boolean },
  ): Promise<T[]>;
}

export interface Kind<Spec> {
  readonly namespace: string;
  readonly type: string;
  readonly spec: Codec<Spec>;
}

const kind = <Spec>(namespace: string, name: string, spec: Codec<Spec>): Kind<Spec> => ({
  namespace,
  type: `${name}.talos.dev`,
  spec,
});

export const kinds = {
  configs: kind("config", "MachineConfigs.config", wire.Text),
  diagnostics: kind("runtime", "Diagnostics.runtime", wire.Diagnostic),
  disks: kind("runtime", "Disks.block", wire.Disk),
  etcdMember: kind("etcd", "EtcdMembers.etcd", wire.Text),
  extensions: kind("runtime", "ExtensionStatuses.runtime", wire.Extension),
  identities: kind("cluster", "Identities.cluster", wire.Text),
  machineStatus: kind("runtime", "MachineStatuses.runtime", wire.MachineStatus),
  manifests: kind("controlplane", "Manifests.kubernetes", wire.Manifest),
  manifestsConfig: kind("controlplane", "BootstrapManifestsConfigs.kubernetes", wire.ManifestsConfig),
  metaKeys: kind("runtime", "MetaKeys.runtime", wire.Text),
  nodename: kind("k8s", "Nodenames.kubernetes", wire.Nodename),
  systemDisk: kind("runtime", "SystemDisks.block", wire.SystemDisk),
  volumes: kind("runtime", "VolumeStatuses.block", wire.VolumeStatus),
};

const list = { path: "/cosi.resource.State/List", request: wire.Pointer, response: wire.Found };

/** The resources of one kind by their IDs, in the node's order. Gives nothing if its Talos lacks the kind. */
export async function listResources<Spec>(
  client: Source,
  { namespace, type, spec }: Kind<Spec>,
  options: { evenBlank?: boolean } = {},
): Promise<Map<string, Spec> | undefined> {
  try {
    const replies = await client.collect(list, { namespace, type, id: "" }, options);
    return new Map(
      replies.map(({ resource }) => [
        resource?.metadata?.id ?? "",
        spec.decode(resource?.spec?.protoSpec ?? new Uint8Array()),
      ]),
    );
  } catch (error) {
    if (isUnknownKind(error)) return undefined;
    throw error;
  }
}

function isUnknownKind(error: unknown): boolean {
  if (!(error instanceof GrpcError)) return false;
  return (
    (error.code === "PERMISSION_DENIED" && error.details.endsWith("is not supported")) ||
    (error.code === "UNIMPLEMENTED" && /^unknown (service|method)/.test(error.details))
  );
}

/** The configuration that a node runs, and from Talos 1.10 the one that it will boot with, if that is another. */
export type Configs = Readonly<Record<"active" | "staged", string | undefined>>;

/** Reads both, as their texts. */
export async function readConfigs(client: Source): Promise<Configs> {
  const configs = await listResources(client, kinds.configs);
  const [active, persistent] = ["v1alpha1", "persistent"].map((id) => configs?.get(id)?.value);
  return { active, staged: persistent === active ? undefined : persistent };
}

/** What Kubernetes calls a node, unless the node stays out of it. */
export async function readNodename(client: Source): Promise<string | undefined> {
  const name = (await listResources(client, kinds.nodename))?.get("nodename");
  return name?.skipNodeRegistration ? undefined : name?.nodename;
}

/** The Image Factory's name for the extensions that a node runs. */
export async function readSchematic(client: Source): Promise<string | undefined> {
  const extensions = [...((await listResources(client, kinds.extensions))?.values() ?? [])];
  return extensions.find(({ metadata }) => metadata?.name === "schematic")?.metadata?.version;
}
