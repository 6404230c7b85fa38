import { HttpError, type Infer, jsonClient, path, shape } from "terrasmith/http";
import { clientOptionsOf } from "../../shared/kubernetes/api.js";
import type { ClusterAccess } from "../../shared/kubernetes/index.js";

export interface PodQuery {
  readonly namespace: string;
  readonly labelSelector: string | undefined;
  readonly fieldSelector: string | undefined;
}

const pod = shape.object({
  name: shape.string().at("metadata", "name"),
  namespace: shape.string().at("metadata", "namespace"),
  deleted: shape.string().optional().at("metadata", "deletionTimestamp"),
  containers: shape.list(shape.within("name", shape.string())).at("spec", "containers"),
  phase: shape.string().default("Pending").at("status", "phase"),
});

export type ListedPod = Infer<typeof pod>;

/** The pods that match, by name. One that is being deleted is left out, since no command should start in it. */
export async function listPods(
  access: ClusterAccess,
  { namespace, ...query }: PodQuery,
): Promise<ListedPod[]> {
  const client = jsonClient(clientOptionsOf(access));
  const summary = `${access.server} would not list the pods of namespace ${namespace}.`;
  const pods: ListedPod[] = [];
  try {
    const items = client.items(path`/api/v1/namespaces/${namespace}/pods`, { query, summary, shape: pod });
    for await (const item of items) if (!item.deleted) pods.push(item);
    return pods;
  } finally {
    client.close();
  }
}

/** A new cluster may be unreachable for a while, or not know the user's role yet. */
export function mayPass(error: unknown): boolean {
  return error instanceof HttpError && (error.transient || error.status === 403);
}
