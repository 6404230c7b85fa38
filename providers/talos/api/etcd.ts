// Who is in a cluster's etcd, and which of them answer.
import { createHash } from "node:crypto";
import { deadline, messageOf } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { isConnectionFailure, NotYet } from "./failures.js";
import type { MembersReply_Member } from "./generated/machine.js";
import { methods, throwEmbedded } from "./methods.js";
import type { NodeClient } from "./node-client.js";
import { kinds, listResources } from "./resources.js";
import { isGoingDown, readStatus } from "./status.js";

export type Member = MembersReply_Member;

/** A member, and why it cannot be counted on, if it cannot. */
export interface Surveyed extends Member {
  readonly problem: string | undefined;
}

const SURVEY_TIMEOUT = 10_000;
const SNAPSHOT_TIMEOUT = 6 * 3_600_000;

export const hostsOf = ({ peerUrls }: Member): string[] =>
  peerUrls.map((url) => URL.parse(url)?.hostname.replace(/^\[|\]$/g, "") ?? url);

export const describeMember = (member: Member): string =>
  `${member.hostname} (${hostsOf(member).join(", ")})`;

/** As talosctl shows a member's ID. */
export const hexId = (id: string): string => BigInt(id).toString(16).padStart(16, "0");

/** The node's own ID in etcd, in decimal like those of a member list. */
export async function readMemberId(client: NodeClient): Promise<string | undefined> {
  const hex = (await listResources(client, kinds.etcdMember))?.get("local")?.value;
  return hex ? BigInt(`0x${hex}`).toString() : undefined;
}

/**
 * The members, if the node's own etcd is one and has a leader. Ask only a node whose etcd service is healthy.
 * That verdict is up to 20 s old, so a missing leader may be a mere election, and is `NotYet`.
 */
export async function readMembers(client: NodeClient): Promise<Member[] | undefined> {
  try {
    return await client.etcdMembers({ queryLocal: true });
  } catch (error) {
    if (!(error instanceof GrpcError) || error.code !== "UNKNOWN" || isConnectionFailure(error)) throw error;
    if (error.details.includes("etcdserver: ")) throw new NotYet(error.message);
    return undefined;
  }
}

/** Asks each member itself, through the client's endpoint. */
export async function survey(
  client: NodeClient,
  members: readonly Member[],
  signal: AbortSignal,
): Promise<Surveyed[]> {
  const limit = deadline(SURVEY_TIMEOUT, { signal });

  async function problemAt(host: string, { id }: Member): Promise<string | undefined> {
    const node = client.to(host, limit.signal);
    const [status, ownId] = await Promise.all([
      readStatus(node),
      readMemberId(node),
      node.etcdMembers({ queryLocal: true }),
    ]);
    if (isGoingDown(status)) return `it is ${status.stage}`;
    return (ownId ?? id) === id ? undefined : "another machine has its address";
  }

  async function surveyed(member: Member): Promise<Surveyed> {
    const problems = await Promise.all(
      hostsOf(member).map((host) => problemAt(host, member).catch(messageOf)),
    );
    return {
      ...member,
      problem: problems.includes(undefined) ? undefined : (problems[0] ?? "it has no address"),
    };
  }

  const result = await Promise.all(members.map(surveyed)).finally(limit.release);
  signal.throwIfAborted();
  return result;
}

/** A sentence for each member with a problem. */
export function describeDown(members: readonly Surveyed[]): string {
  return members
    .flatMap((member) =>
      member.problem ? `etcd member ${describeMember(member)} is down: ${member.problem}.` : [],
    )
    .join("\n");
}

export async function removeMember(client: NodeClient, memberId: string): Promise<void> {
  await client.call(methods.etcdRemoveMember, { memberId }).catch((error: unknown) => {
    if (!(error instanceof GrpcError) || error.code !== "NOT_FOUND") throw error;
  });
}

/**
 * Streams a snapshot, which ends with the SHA-256 of the rest. It throws `NotYet` at the end if that does not fit:
 * a node ends the stream as a success even when its etcd broke off.
 */
export async function* streamSnapshot(client: NodeClient): AsyncGenerator<Uint8Array> {
  const hash = createHash("sha256");
  let tail = Buffer.alloc(0);
  let size = 0;
  for await (const chunk of client.stream(methods.etcdSnapshot, {}, SNAPSHOT_TIMEOUT)) {
    throwEmbedded(`EtcdSnapshot on ${client.name}`, chunk);
    const unhashed = Buffer.concat([tail, chunk.bytes]);
    hash.update(unhashed.subarray(0, -32));
    tail = unhashed.subarray(-32);
    size += chunk.bytes.length;
    yield chunk.bytes;
  }
  if (size <= 32 || !hash.digest().equals(tail)) {
    throw new NotYet(`The ${size} bytes that node ${client.name} sent do not match their checksum.`);
  }
}
