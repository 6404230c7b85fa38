import { at, listAt, stringAt } from "../../shared/http/json.js";

/** A kind, and for a namespaced one the namespace. A cluster-scoped kind ignores it. */
export interface Collection {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
}

export interface ObjectRef extends Collection {
  readonly name: string;
}

export interface Manifest extends ObjectRef {
  readonly object: unknown;
  /** Applied as it came, so that no field is lost on the way. */
  readonly text: string;
}

export function manifestOf(ref: ObjectRef, metadata: object, body: object = {}): Manifest {
  const { apiVersion, kind, name, namespace } = ref;
  const object = { ...body, apiVersion, kind, metadata: { ...metadata, name, namespace } };
  return { ...ref, object, text: JSON.stringify(object) };
}

export function namespaceRef(name: string): ObjectRef {
  return { apiVersion: "v1", kind: "Namespace", name };
}

export function isTerminating(object: unknown): boolean {
  return stringAt(object, "metadata", "deletionTimestamp") !== undefined;
}

export interface Condition {
  readonly holds: boolean;
  /** A sentence. */
  readonly message: string;
}

export function conditionsOf(object: unknown): Condition[] {
  return listAt(object, "status", "conditions").map((condition) => {
    const type = stringAt(condition, "type") ?? "";
    const message = (stringAt(condition, "message") ?? `${type} is ${at(condition, "status")}`).replace(
      /\.?$/,
      ".",
    );
    return { holds: at(condition, "status") === "True", message };
  });
}
