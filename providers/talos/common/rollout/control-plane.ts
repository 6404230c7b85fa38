// Reaching a cluster when a resource's own node is a worker, or is gone.
import { deadline } from "terrasmith";
import { parseEndpoint } from "../../api/endpoint.js";
import { type Member, readMemberId, readMembers } from "../../api/etcd.js";
import { NotYet } from "../../api/failures.js";
import { Kubernetes } from "../../api/kubernetes/client.js";
import { NodeClient } from "../../api/node-client.js";
import { etcdOf, isHealthy } from "../../api/services.js";
import { knownEndpoints } from "../node/memory.js";
import { checkCredentials } from "../node-session.js";
import type { Work } from "./work.js";

const SEARCH_TIME = 5000;

export interface ControlPlane {
  readonly client: NodeClient;
  /** Undefined if its etcd does not run, or has no quorum. */
  readonly members: readonly Member[] | undefined;
}

/**
 * Asks the resource's endpoint, those in the provider block and those that other resources use. Gives the first with
 * a quorum, or else any control plane node that answers. The member `except` is passed over.
 */
export async function findControlPlane(work: Work, except?: string): Promise<ControlPlane | undefined> {
  const { access, context, rollout } = work;
  const credentials = checkCredentials(access.credentials, { forUse: true });
  const endpoints = new Set([
    access.endpoint,
    ...rollout.settings.endpoints,
    ...knownEndpoints(access, context.privateState),
  ]);
  const clients = [...endpoints].flatMap((text) => {
    const endpoint = parseEndpoint(text);
    return endpoint ? new NodeClient({ endpoint, credentials }, context.signal) : [];
  });
  work.opened.push(...clients);

  const limit = deadline(SEARCH_TIME, { signal: context.signal });
  const found = new AbortController();
  let idle: ControlPlane | undefined;
  async function ask(client: NodeClient): Promise<ControlPlane> {
    const node = client.within(AbortSignal.any([limit.signal, found.signal]));
    const etcd = etcdOf(await node.services());
    if (!etcd || (except && (await readMemberId(node)) === except)) throw new Error("It is not the one.");
    const members = isHealthy(etcd) ? await readMembers(node) : undefined;
    if (members) return { client, members };
    idle ??= { client, members };
    throw new Error("It has no quorum.");
  }
  const running = await Promise.any(clients.map(ask)).catch(() => undefined);
  found.abort();
  limit.release();
  context.signal.throwIfAborted();
  return running ?? idle;
}

/** Opens the Kubernetes API with the user's kubeconfig, or with one that a control plane node issues. It tries once. */
export async function openKubernetes(
  work: Work,
  kubeconfig: string | undefined,
  issuer?: NodeClient,
): Promise<Kubernetes> {
  const { context, task } = work;
  const kubernetes = kubeconfig?.trim()
    ? await Kubernetes.asConfigured(kubeconfig, context.signal)
    : Kubernetes.asIssued(await issueKubeconfig(), context.signal);
  work.opened.push(kubernetes);
  return kubernetes;

  async function issueKubeconfig(): ReturnType<NodeClient["kubeconfig"]> {
    const client = issuer ?? (task.role === "worker" ? (await findControlPlane(work))?.client : work.client);
    if (!client) {
      throw new NotYet(
        "No control plane node answered. Set kubeconfig, or list one in endpoints in the provider block.",
      );
    }
    const issued = await client.kubeconfig();
    context.redact(issued.key);
    return issued;
  }
}
