import { at, type Mapping, spelling } from "../tree.js";
import { clusterShape } from "./cluster.js";
import { kubernetesKinds } from "./kubernetes-kinds.js";
import { machineShape } from "./machine.js";
import { networkKinds } from "./network-kinds.js";
import { runtimeKinds } from "./runtime-kinds.js";
import { flag, keptText, text } from "./scalars.js";
import { always, group, type Shape, verbatim } from "./shape.js";
import { storageKinds } from "./storage-kinds.js";

export const mainShape: Shape = group({
  version: keptText,
  debug: flag,
  persist: flag,
  machine: always(machineShape),
  cluster: always(clusterShape),
});

const header = { apiVersion: text, kind: text };

/** Every kind of document up to Talos 1.14, with the fields that it has there. No release has dropped one. */
export const shapesByKind: ReadonlyMap<string, Shape> = new Map(
  Object.entries({ ...kubernetesKinds, ...networkKinds, ...runtimeKinds, ...storageKinds }).map(
    ([kind, fields]) => [kind, group({ ...header, ...fields })],
  ),
);

/** For a document that a later Talos may know. */
export const unknownShape: Shape = { ...group({ ...header, name: text }), others: verbatim };

export function documentShape(document: Mapping): Shape {
  const kind = spelling(at(document, "kind"));
  if (kind === undefined) return mainShape;
  return (spelling(at(document, "apiVersion")) === "v1alpha1" && shapesByKind.get(kind)) || unknownShape;
}
