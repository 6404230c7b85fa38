import { randomUUID } from "node:crypto";
import { at, isRecord, recordAt, stringAt, stringMapAt } from "../../shared/simulator/json.js";

export interface ServedKind {
  readonly groupVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespaced: boolean;
}

const served = (groupVersion: string, namespaced: boolean, ...kinds: string[]): ServedKind[] =>
  kinds.map((kind) => ({ groupVersion, kind, name: `${kind.toLowerCase()}s`, namespaced }));

const builtIn = [
  ...served("v1", false, "Namespace"),
  ...served("v1", true, "Secret", "Service", "ServiceAccount"),
  ...served("apps/v1", true, "Deployment"),
  ...served("rbac.authorization.k8s.io/v1", true, "Role", "RoleBinding"),
  ...served("rbac.authorization.k8s.io/v1", false, "ClusterRole", "ClusterRoleBinding"),
  ...served("apiextensions.k8s.io/v1", false, "CustomResourceDefinition"),
];

const available = {
  observedGeneration: 1,
  replicas: 1,
  updatedReplicas: 1,
  availableReplicas: 1,
  conditions: [{ type: "Available", status: "True" }],
};

/** A cluster's objects, by `plural/namespace/name`. Its controllers act at once. */
export class ClusterStore {
  readonly objects = new Map<string, unknown>();
  readonly uid: string;

  constructor(uid: string = randomUUID()) {
    this.uid = uid;
    this.objects.set("namespaces//kube-system", {
      kind: "Namespace",
      metadata: { name: "kube-system", uid },
    });
  }

  kinds(): ServedKind[] {
    const custom = this.list("customresourcedefinitions/", "").map((crd) => ({
      groupVersion: `${at(crd, "spec", "group")}/${at(crd, "spec", "versions", 0, "name")}`,
      kind: `${at(crd, "spec", "names", "kind")}`,
      name: `${at(crd, "spec", "names", "plural")}`,
      namespaced: at(crd, "spec", "scope") === "Namespaced",
    }));
    return [...builtIn, ...custom];
  }

  /** `selector` is a list of `key` and `key=value`. */
  list(collection: string, selector: string): unknown[] {
    const terms = selector.split(",").filter(Boolean);
    const matches = (object: unknown): boolean => {
      const labels = Object.entries(stringMapAt(object, "metadata", "labels"));
      return terms.every((term) => labels.some(([key, value]) => term === key || term === `${key}=${value}`));
    };
    return [...this.objects].flatMap(([key, object]) =>
      key.startsWith(`${collection}/`) && matches(object) ? [object] : [],
    );
  }

  /** There is one field manager, so applying replaces. */
  apply(key: string, object: unknown): unknown {
    const uid = stringAt(this.objects.get(key), "metadata", "uid") ?? randomUUID();
    const status = key.startsWith("deployments/") ? available : null;
    this.objects.set(key, object);
    return this.merge(key, { metadata: { uid, generation: 1 }, status });
  }

  merge(key: string, patch: unknown): unknown {
    this.objects.set(key, mergePatch(this.objects.get(key), patch));
    return this.objects.get(key);
  }

  delete(key: string): void {
    const [plural, , name] = key.split("/");
    const definedPlural = stringAt(this.objects.get(key), "spec", "names", "plural");
    for (const other of this.objects.keys()) {
      const [otherPlural, namespace] = other.split("/");
      const contained = (plural === "namespaces" && namespace === name) || otherPlural === definedPlural;
      if (other === key || contained) this.objects.delete(other);
    }
  }
}

function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const merged = new Map(Object.entries(recordAt(target) ?? {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
