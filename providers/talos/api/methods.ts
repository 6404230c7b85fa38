import { type Codec, GrpcError, type GrpcMethod, grpcCodes } from "../../shared/net/transport.js";
import * as wire from "./generated/machine.js";
import * as upgrade from "./generated/upgrade.js";

const method = <Request, Response>(
  name: string,
  request: Codec<Request>,
  response: Codec<Response>,
  service = "MachineService",
): GrpcMethod<Request, Response> => ({ path: `/machine.${service}/${name}`, request, response });

export const methods = {
  applyConfiguration: method("ApplyConfiguration", wire.ApplyRequest, wire.ApplyReply),
  bootstrap: method("Bootstrap", wire.Empty, wire.Reply),
  etcdMemberList: method("EtcdMemberList", wire.MembersRequest, wire.MembersReply),
  etcdRemoveMember: method("EtcdRemoveMemberByID", wire.RemoveMemberRequest, wire.Reply),
  etcdSnapshot: method("EtcdSnapshot", wire.Empty, wire.Chunk),
  imagePull: method("ImagePull", upgrade.ImagePullRequest, wire.Reply),
  install: method("Upgrade", upgrade.InstallRequest, upgrade.InstallProgress, "LifecycleService"),
  kubeconfig: method("Kubeconfig", wire.Empty, wire.Chunk),
  metaDelete: method("MetaDelete", wire.MetaRequest, wire.Reply),
  metaWrite: method("MetaWrite", wire.MetaRequest, wire.Reply),
  pull: method("Pull", upgrade.PullRequest, upgrade.PullProgress, "ImageService"),
  read: method("Read", wire.ReadRequest, wire.Chunk),
  reboot: method("Reboot", upgrade.RebootRequest, wire.Reply),
  reset: method("Reset", wire.ResetRequest, wire.Reply),
  serviceList: method("ServiceList", wire.Empty, wire.ServicesReply),
  upgrade: method("Upgrade", upgrade.UpgradeRequest, wire.Reply),
  version: method("Version", wire.Empty, wire.VersionReply),
};

export interface Item {
  readonly metadata: wire.Origin | undefined;
}

/** A node that forwarded a call reports the target's failure inside a reply whose status is OK. */
export function throwEmbedded(call: string, { metadata }: Item): void {
  if (!metadata?.error && !metadata?.status?.code) return;
  const code = grpcCodes[metadata.status?.code || -1] ?? "UNKNOWN";
  throw new GrpcError(call, code, metadata.status?.message || metadata.error, true);
}

export function soleItem<T extends Item>(call: string, { messages }: { messages: readonly T[] }): T {
  for (const item of messages) throwEmbedded(call, item);
  const [item] = messages;
  if (!item) throw new GrpcError(call, "INTERNAL", "the reply was empty", true);
  return item;
}

/** All the messages of a stream. */
export async function gather<T>(stream: AsyncIterable<T>): Promise<T[]> {
  const messages: T[] = [];
  for await (const message of stream) messages.push(message);
  return messages;
}
