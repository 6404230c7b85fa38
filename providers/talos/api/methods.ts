import { type Codec, GrpcError, type GrpcMethod, grpcCodes } from "../../shared/net/transport.js";
import * as wire from "./generated/machine.js";

const method = <Request, Response>(
  name: string,
  request: Codec<Request>,
  response: Codec<Response>,
): GrpcMethod<Request, Response> => ({ path: `/machine.MachineService/${name}`, request, response });

export const methods = {
  applyConfiguration: method("ApplyConfiguration", wire.ApplyRequest, wire.ApplyReply),
  bootstrap: method("Bootstrap", wire.Empty, wire.Reply),
  etcdMemberList: method("EtcdMemberList", wire.MembersRequest, wire.MembersReply),
  kubeconfig: method("Kubeconfig", wire.Empty, wire.Chunk),
  metaDelete: method("MetaDelete", wire.MetaRequest, wire.Reply),
  metaWrite: method("MetaWrite", wire.MetaRequest, wire.Reply),
  reset: method("Reset", wire.ResetRequest, wire.Reply),
  serviceList: method("ServiceList", wire.Empty, wire.ServicesReply),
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
