import { HttpError } from "terrasmith/http";
import type { Cluster } from "../../api/cluster.js";
import type { KubeObject, Manifest } from "../../api/objects.js";

const immutableField = /field is immutable|cannot change roleRef|may not change once set/;

/** A selector, a `roleRef` or a Secret's type changes only with a new object. Nothing else deletes one. */
export async function applyOrRecreate(cluster: Cluster, manifest: Manifest): Promise<KubeObject> {
  try {
    return await cluster.apply(manifest);
  } catch (error) {
    if (!(error instanceof HttpError && error.status === 422 && immutableField.test(error.message))) {
      throw error;
    }
    await cluster.delete(manifest);
    return cluster.apply(manifest);
  }
}
