import { clusterShape } from "./cluster-shape.js";
import { machineShape } from "./machine-shape.js";
import {
  always,
  flag,
  keptText,
  list,
  openSection,
  replaced,
  type Shape,
  section,
  text,
  texts,
  verbatim,
} from "./shape.js";
import { at, isMapping, type Mapping, spelling, type Tree } from "./tree.js";

const mainShape = section({
  version: keptText,
  debug: flag,
  persist: flag,
  machine: always(machineShape, null),
  cluster: always(clusterShape, null),
});

const header = { apiVersion: text, kind: text, name: text };

/** The kinds that are generated here or that merge in a way of their own. */
const shapesByKind = new Map<string, Shape>([
  ["HostnameConfig", openSection({ ...header, auto: text, hostname: text })],
  ["RegistryMirrorConfig", openSection({ ...header, endpoints: list(openSection({ url: text })) })],
  [
    "NetworkRuleConfig",
    openSection({
      ...header,
      portSelector: openSection({ ports: replaced(verbatim) }),
      ingress: replaced(verbatim),
    }),
  ],
  [
    "ExtensionServiceConfig",
    openSection({
      ...header,
      configFiles: list(openSection({ content: text, mountPath: text }), "mountPath"),
      environment: texts,
    }),
  ],
]);

/** The main document has no `kind`. Every other one has, and some have a `name` too. */
export function documentId(document: Mapping): string {
  const kind = spelling(at(document, "kind"));
  const name = spelling(at(document, "name"));
  if (kind === undefined) return "v1alpha1";
  return name === undefined ? kind : `${kind} ${name}`;
}

export function documentShape(document: Mapping): Shape {
  const kind = spelling(at(document, "kind"));
  return kind === undefined ? mainShape : (shapesByKind.get(kind) ?? openSection(header));
}

/** Checks that parsed YAML is a series of distinct machine configuration documents. */
export function asDocuments(trees: readonly Tree[]): Mapping[] {
  if (trees.length === 0) throw new Error("it is empty");
  const seen = new Set<string>();
  return trees.map((tree) => {
    if (!isMapping(tree)) throw new Error("it is not a YAML mapping. To read a file, use file()");
    const id = documentId(tree);
    if (seen.has(id)) throw new Error(`it has two ${id} documents`);
    if (at(tree, "kind") !== undefined && at(tree, "apiVersion") === undefined) {
      throw new Error(`its ${id} document has no apiVersion`);
    }
    seen.add(id);
    return tree;
  });
}
