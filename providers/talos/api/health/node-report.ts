import type { MembersReply_Member, Service } from "../generated/machine.js";
import { Empty } from "../generated/machine.js";
import { MemoryReply } from "../generated/memory.js";
import { methods } from "../methods.js";
import type { NodeClient } from "../node-client.js";
import { kinds, listResources } from "../resources.js";
import { etcdOf, isHealthy } from "../services.js";
import { minorOf } from "../versions.js";

export interface ListedNode {
  /** The address or name by which an endpoint reaches it. */
  readonly host: string;
  readonly controlPlane: boolean;
}

/** What one node says of itself. What its version of Talos cannot tell is undefined. */
export interface NodeReport extends ListedNode {
  /** The minor version of Talos 1.x. */
  readonly minor: number;
  readonly services: readonly Service[];
  readonly stage: number | undefined;
  readonly diagnostics: readonly string[];
  /** Bytes. A node in a container has neither to itself. */
  readonly memory: number | undefined;
  readonly ephemeralSize: number | undefined;
  /** Of the etcd cluster that the node is a healthy member of. */
  readonly members: readonly MembersReply_Member[] | undefined;
  /** What Kubernetes calls it. */
  readonly nodename: string | undefined;
  readonly registers: boolean;
  /** Whether Talos leaves the pod network to the user, who may install it after the health check. */
  readonly withoutCni: boolean;
}

const memoryMethod = { path: "/machine.MachineService/Memory", request: Empty, response: MemoryReply };

export async function reportOf(client: NodeClient, node: ListedNode): Promise<NodeReport> {
  // Asked alone, so that a node that cannot be reached costs one call.
  const { version, platform } = await client.call(methods.version, {});
  const ownsHardware = platform?.mode !== "container";
  const [services, status, diagnostics, memory, volumes, names, manifests] = await Promise.all([
    client.services(),
    listResources(client, kinds.machineStatus),
    listResources(client, kinds.diagnostics),
    ownsHardware ? client.call(memoryMethod, {}) : undefined,
    ownsHardware ? listResources(client, kinds.volumes) : undefined,
    listResources(client, kinds.nodename),
    node.controlPlane ? listResources(client, kinds.manifestsConfig) : undefined,
  ]);
  const etcd = isHealthy(etcdOf(services))
    ? await client.call(methods.etcdMemberList, { queryLocal: true })
    : undefined;
  const name = names?.get("nodename");
  return {
    ...node,
    minor: minorOf(version?.tag),
    services,
    stage: status && (status.get("machine")?.stage ?? 0),
    diagnostics: [...(diagnostics?.values() ?? [])].map(({ message }) => message),
    memory: memory?.meminfo && memory.meminfo.memtotal * 1024,
    ephemeralSize: volumes?.get("EPHEMERAL")?.size || undefined,
    members: etcd?.members,
    nodename: name?.nodename,
    registers: !name?.skipNodeRegistration,
    withoutCni: manifests?.get("manifests")?.cniName === "none",
  };
}
