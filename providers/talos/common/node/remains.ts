// What a node leaves behind in its cluster: a member of etcd, and a Node in Kubernetes.
import { deadline, messageOf, retry } from "terrasmith";
import { describeMember, removeMember, survey } from "../../api/etcd.js";
import { isTransient } from "../../api/failures.js";
import { deleteNode } from "../../api/kubernetes/drain.js";
import { readIdentity } from "../../api/meta.js";
import type { NodeClient } from "../../api/node-client.js";
import type { Vitals } from "../../api/vitals.js";
import { type ControlPlane, findControlPlane, openKubernetes } from "../rollout/control-plane.js";
import type { Work } from "../rollout/work.js";

const PROBE_TIME = 5000;

/** Removes an etcd member, unless it turns out to be up. Says whether the cluster is now without it. */
export async function removeDeadMember(
  work: Work,
  id: string | undefined,
  known?: ControlPlane,
): Promise<boolean> {
  if (id === undefined) return true;
  const { client, members } = known ?? (await findControlPlane(work, id)) ?? {};
  if (!client || !members) return false;
  const [member] = await survey(
    client,
    members.filter((other) => other.id === id),
    work.context.signal,
  );
  if (!member) return true;
  if (!member.problem) return false;
  await work.until(`etcd to remove ${describeMember(member)}`, () => removeMember(client, id));
  return true;
}

export interface Leaver {
  /** Its name in Kubernetes, and failing that an address. */
  readonly nodename: string | undefined;
  readonly host?: string | undefined;
  /** Of the machine, if it still runs. */
  readonly identity?: string | undefined;
  readonly kubeconfig: string | undefined;
  /** A control plane node that answers. */
  readonly via: NodeClient;
}

/**
 * Finds a machine's Node, and gives the way to delete it once the machine is down: a running kubelet would register
 * again. A failure is only a warning, since the API is often gone before the nodes when a cluster is destroyed.
 */
export async function findNodeObject(
  work: Work,
  leaver: Leaver,
  isMoot: () => boolean,
): Promise<() => Promise<void>> {
  const { context, task } = work;
  const { nodename, host = "", via } = leaver;
  const attempt = <T>(attempts: number, call: () => Promise<T>): Promise<T | undefined> =>
    retry(call, {
      attempts,
      delay: 500,
      signal: context.signal,
      when: (error) => isTransient(error) && !isMoot(),
    }).catch((error: unknown) => {
      if (!isMoot()) {
        context.warn(
          `Kubernetes may still list node ${task.name}.\n${messageOf(error)}\nIf its cluster lives on, run kubectl delete node ${nodename ?? "NAME"}.`,
        );
      }
      return undefined;
    });

  /** A new machine may have taken the name. */
  async function isAnothers(addresses: readonly string[]): Promise<boolean> {
    const limit = deadline(PROBE_TIME, { signal: context.signal });
    const identities = await Promise.all(
      addresses.map((address) => readIdentity(via.to(address, limit.signal)).catch(() => undefined)),
    );
    limit.release();
    return identities.some((identity) => identity !== undefined && identity !== leaver.identity);
  }

  const found = isMoot()
    ? undefined
    : await attempt(3, async () => {
        const kubernetes = await openKubernetes(work, leaver.kubeconfig, via);
        const node =
          nodename === undefined
            ? (await kubernetes.nodes()).find(({ addresses }) => addresses.includes(host))
            : await kubernetes.node(nodename);
        return node && !(await isAnothers(node.internalIps)) ? { kubernetes, node } : undefined;
      });
  return async () => {
    if (found && !isMoot()) await attempt(6, () => deleteNode(found.kubernetes, found.node));
  };
}

/** The same for a node that still runs, unless its whole cluster goes. */
export async function findOwnNodeObject(
  work: Work,
  { nodename, members }: Vitals,
  leaver: Pick<Leaver, "identity" | "kubeconfig">,
): Promise<() => Promise<void>> {
  const { rollout, client, context, task } = work;
  const isMoot = (): boolean =>
    rollout.hasEnded || (members?.every(({ id }) => rollout.leaving.has(id)) ?? false);
  const nothing = async (): Promise<void> => {};
  if (nodename === undefined || isMoot()) return nothing;
  const other = members ? { client, members } : await findControlPlane(work);
  if (other?.members || (!other && leaver.kubeconfig))
    return findNodeObject(work, { ...leaver, nodename, via: other?.client ?? client }, isMoot);
  if (!other && !isMoot()) {
    context.warn(
      `Kubernetes may still list node ${task.name}, since no control plane node answered.\nIf its cluster lives on, run kubectl delete node ${nodename}.`,
    );
  }
  return nothing;
}
