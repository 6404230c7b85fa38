// What a node says of its own health, before a change and after it.
import { type Member, readMemberId, readMembers } from "./etcd.js";
import { NotYet, unlessUnimplemented } from "./failures.js";
import type { VersionReply_Item as Release, Service } from "./generated/machine.js";
import { methods } from "./methods.js";
import type { NodeClient } from "./node-client.js";
import { readNodename } from "./resources.js";
import { describeUnhealthy, etcdOf, isHealthy } from "./services.js";
import { isGoingDown, readStatus, type Status } from "./status.js";

/** How a node is now. */
export interface Condition extends Status {
  readonly version: string;
  /** What Kubernetes calls it. */
  readonly nodename: string | undefined;
  readonly services: readonly Service[];
  /** Its ID in etcd, if it has ever joined. */
  readonly memberId: string | undefined;
  /** Those of its etcd, if that is healthy and has a quorum. */
  readonly members: readonly Member[] | undefined;
}

/** The same, with what tells a later look whether the node has rebooted. */
export interface Vitals extends Condition {
  /** New with every boot. A node in a container has none of its own. */
  readonly bootId: string | undefined;
}

async function readBootId(client: NodeClient): Promise<string | undefined> {
  const request = { path: "/proc/sys/kernel/random/boot_id" };
  const chunks = await client.collect(methods.read, request).catch(unlessUnimplemented);
  return (
    chunks &&
    Buffer.concat(chunks.map(({ bytes }) => bytes))
      .toString()
      .trim()
  );
}

/** Throws `NotYet` for a node that is on its way down. */
export async function readVitals(client: NodeClient): Promise<Vitals> {
  // Asked alone, so that a node that cannot be reached costs one call, and first, so that the rest is of this boot.
  const bootId = await readBootId(client);
  const release = await client.call(methods.version, {});
  const condition = await readCondition(client, release);
  return { ...condition, bootId: release.platform?.mode === "container" ? undefined : bootId };
}

/** Takes the node's answer to Version. Throws `NotYet` for a node that is on its way down. */
export async function readCondition(client: NodeClient, { version }: Release): Promise<Condition> {
  const [status, services, nodename] = await Promise.all([
    readStatus(client),
    client.services(),
    readNodename(client),
  ]);
  if (isGoingDown(status)) throw new NotYet(`Node ${client.name} is still ${status.stage}.`);
  const etcd = etcdOf(services);
  const [memberId, members] = await Promise.all([
    etcd && readMemberId(client),
    isHealthy(etcd) ? readMembers(client) : undefined,
  ]);
  return { ...status, version: version?.tag ?? "", nodename, services, memberId, members };
}

export const hasHealthyKubelet = ({ services }: Vitals): boolean =>
  isHealthy(services.find(({ id }) => id === "kubelet"));

/** Throws `NotYet` unless all that worked before works now. What was broken may stay so. */
export function assertRecovered(now: Vitals, before: Vitals): void {
  const lost = [
    before.members && !now.members && "etcd is not healthy yet.",
    hasHealthyKubelet(before) && !hasHealthyKubelet(now) && "The kubelet is not healthy yet.",
    before.ready && !now.ready && `It is not ready yet: ${now.unmet.join("; ") || now.stage}.`,
  ].find(Boolean);
  if (lost) throw new NotYet(`${lost}${describeUnhealthy(now.services)}`);
}
