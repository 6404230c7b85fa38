// Reads the resources that `talosctl get` shows.
import { type Codec, GrpcError } from "../../shared/net/transport.js";
import * as wire from "./generated/resources.js";
import type { NodeClient } from "./node-client.js";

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
  diagnostics: kind("runtime", "Diagnostics.runtime", wire.Diagnostic),
  disks: kind("runtime", "Disks.block", wire.Disk),
  identities: kind("cluster", "Identities.cluster", wire.Text),
  machineStatus: kind("runtime", "MachineStatuses.runtime", wire.MachineStatus),
  manifestsConfig: kind("controlplane", "BootstrapManifestsConfigs.kubernetes", wire.ManifestsConfig),
  metaKeys: kind("runtime", "MetaKeys.runtime", wire.Text),
  nodename: kind("k8s", "Nodenames.kubernetes", wire.Nodename),
  systemDisk: kind("runtime", "SystemDisks.block", wire.SystemDisk),
  volumes: kind("runtime", "VolumeStatuses.block", wire.VolumeStatus),
};

const list = { path: "/cosi.resource.State/List", request: wire.Pointer, response: wire.Found };

/** The resources of one kind by their IDs, in the node's order. Gives nothing if its Talos lacks the kind. */
export async function listResources<Spec>(
  client: NodeClient,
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
