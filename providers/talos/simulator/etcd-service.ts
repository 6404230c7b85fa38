import { createHash } from "node:crypto";
import { type GrpcRoute, serverStream } from "../../shared/simulator/grpc-server.js";
import * as wire from "../api/generated/machine.js";
import { direct, type Endpoint } from "./director.js";
import { controlPlaneOf, MACHINE_SERVICE, routesOf } from "./route.js";

/** As etcd sends it: whole pages, and then their SHA-256. */
function* madeUpSnapshot(): Iterable<Uint8Array> {
  const pages = [1, 2, 3].map((page) => Buffer.alloc(32 * 1024, page));
  yield* pages;
  yield createHash("sha256").update(Buffer.concat(pages)).digest();
}

export function etcdService(endpoint: Endpoint): GrpcRoute[] {
  const route = routesOf(endpoint);
  const noMembers: { members: wire.MembersReply_Member[] } = { members: [] };
  return [
    route("EtcdMemberList", wire.MembersRequest, wire.MembersReply, noMembers, (machine, { queryLocal }) => {
      controlPlaneOf(machine, "member list");
      const members = machine.etcd(queryLocal).members.map(({ id, host: { hostname, address } }) => ({
        id: String(id),
        hostname,
        peerUrls: [`https://${address}:2380`],
        clientUrls: [`https://${address}:2379`],
        isLearner: false,
      }));
      return { members };
    }),

    route("EtcdRemoveMemberByID", wire.RemoveMemberRequest, wire.Reply, {}, (machine, { memberId }) => {
      controlPlaneOf(machine, "etcd remove member");
      machine.etcd(false).remove(BigInt(memberId));
      machine.record("remove-member");
      return {};
    }),

    serverStream(
      { path: `${MACHINE_SERVICE}/EtcdSnapshot`, request: wire.Empty, response: wire.Chunk },
      async function* (_, call) {
        const answers = await direct(endpoint, call, (machine) => {
          controlPlaneOf(machine, "etcd snapshot");
          machine.etcd(true);
          machine.record("snapshot");
          return (machine.condition.snapshot ?? madeUpSnapshot)();
        });
        for (const { metadata, result = [new Uint8Array()] } of answers) {
          for await (const bytes of result) yield { metadata, bytes };
        }
      },
    ),
  ];
}
