import type { Cluster } from "../../api/cluster.js";
import { ServiceError } from "../../api/errors.js";
import type { Manifest } from "../../api/objects.js";

const immutableField = /field is immutable|cannot change roleRef|may not change once set/;

/** A selector, a `roleRef` or a Secret's type changes only with a new object. Nothing else deletes one. */
export async function applyOrRecreate(cluster: Cluster, manifest: Manifest): Promise<unknown> {
  try {
    return await cluster.apply(manifest);
  } catch (error) {
    if (!(error instanceof ServiceError && error.status === 422 && immutableField.test(error.message))) {
      throw error;
    }
    await cluster.delete(manifest);
    return cluster.apply(manifest);
  }
}
