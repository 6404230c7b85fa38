// Cordons, drains and deletes a node, as kubectl does.
import { messageOf } from "terrasmith";
import { HttpError, path } from "terrasmith/http";
import { NotYet } from "../failures.js";
import type { Kubernetes } from "./client.js";
import { type KubernetesNode, type Pod, podShape, toPod } from "./objects.js";

/** Tells our cordon from a user's, which must outlast the upgrade. It also outlasts a run that was killed. */
const CORDONED = "terrasmith/cordoned";

function setCordon(kubernetes: Kubernetes, name: string, isOn: boolean): Promise<unknown> {
  return kubernetes.send("PATCH", path`/api/v1/nodes/${name}`, {
    headers: { "content-type": "application/merge-patch+json" },
    body: { metadata: { annotations: { [CORDONED]: isOn ? "true" : null } }, spec: { unschedulable: isOn } },
  });
}

/** Gives the node, if Kubernetes has it. */
export async function cordon(kubernetes: Kubernetes, name: string): Promise<KubernetesNode | undefined> {
  const node = await kubernetes.node(name);
  if (node && !node.cordoned) await setCordon(kubernetes, name, true);
  return node;
}

/** Undoes `cordon`, and nobody else's. */
export async function uncordon(kubernetes: Kubernetes, name: string): Promise<void> {
  if ((await kubernetes.node(name))?.annotations[CORDONED]) await setCordon(kubernetes, name, false);
}

const keyOf = ({ namespace, name, uid }: Pod): string => `${namespace}/${name}/${uid}`;

/** Evicts the pods of a cordoned node. `step` is repeated until it returns. */
export class Drain {
  /** Those of the first look. A pod that tolerates the cordon may come back, and is then left. */
  #pods: Set<string> | undefined;

  constructor(
    private readonly kubernetes: Kubernetes,
    private readonly node: string,
  ) {}

  async step(): Promise<void> {
    const fieldSelector = `spec.nodeName=${this.node},status.phase!=Succeeded,status.phase!=Failed`;
    const found = await this.kubernetes.list("/api/v1/pods", podShape, { fieldSelector });
    const movable = found.filter((pod) => !toPod(pod).isBound);
    this.#pods ??= new Set(movable.map(toPod).map(keyOf));
    const left = movable.filter((pod) => this.#pods?.has(keyOf(toPod(pod))));
    const causes = await Promise.all(
      left.map(async ({ namespace, name, deleted }) => {
        const refusal = deleted ? undefined : await this.#evict(namespace, name);
        return `Pod ${namespace}/${name} ${refusal ? `cannot be evicted yet: ${refusal}` : "is still ending."}`;
      }),
    );
    if (causes.length > 0) throw new NotYet(causes.sort().slice(0, 10).join("\n"));
  }

  /** Gives the refusal, if there is one. The API server refuses what a disruption budget does not allow. */
  async #evict(namespace: string, name: string): Promise<string | undefined> {
    const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { namespace, name } };
    try {
      await this.kubernetes.send("POST", path`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, {
        body,
      });
      return undefined;
    } catch (error) {
      // A namespace that is being deleted takes no eviction, and loses its pods by itself.
      const isDoomed = error instanceof HttpError && /being terminated/.test(error.message);
      if (!(error instanceof NotYet) && !isDoomed) throw error;
      return messageOf(error);
    }
  }
}

/** Deletes a node, unless another has taken its name since it was read. */
export async function deleteNode(kubernetes: Kubernetes, { name, uid }: KubernetesNode): Promise<void> {
  const body = { preconditions: { uid } };
  await kubernetes.send("DELETE", path`/api/v1/nodes/${name}`, { body }).catch((error: unknown) => {
    if (!(error instanceof HttpError) || error.status !== 409) throw error;
  });
}
