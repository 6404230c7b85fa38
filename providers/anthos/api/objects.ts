import { type Infer, shape } from "terrasmith/http";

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
  readonly object: Readonly<Record<string, unknown>>;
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

/** A JSON object, as it is. */
export const anyObject = shape.map(shape.unknown().optional());

const texts = shape.map(shape.string()).default({});

const condition = shape
  .object({ type: shape.string(), status: shape.string(), message: shape.string().optional() })
  .transform(({ type, status, message = `${type} is ${status}` }) => ({
    holds: status === "True",
    /** A sentence. */
    message: message.replace(/\.?$/, "."),
  }));

/** What objects of every kind have, for a shape that adds the members of one. */
export const objectMembers = {
  name: shape.string().at("metadata", "name"),
  labels: texts.at("metadata", "labels"),
  annotations: texts.at("metadata", "annotations"),
  deleted: shape.string().optional().at("metadata", "deletionTimestamp"),
  conditions: shape.list(condition).default([]).at("status", "conditions"),
  json: anyObject.at(),
};

/** An object of any kind. */
export const objectShape = shape.object(objectMembers);

/** A live object, with the whole of its `json`. */
export type KubeObject = Infer<typeof objectShape>;

export function isTerminating(object: KubeObject | undefined): boolean {
  return object?.deleted !== undefined;
}

/** The messages of the conditions that hold, or of those that do not. */
export function conditionsOf(object: KubeObject | undefined, holding: boolean): string[] {
  return (object?.conditions ?? []).flatMap(({ holds, message }) => (holds === holding ? message : []));
}
