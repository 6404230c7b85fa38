import { at, isMapping, type Mapping, spelling, type Tree } from "./tree.js";

export const MAIN_DOCUMENT = "v1alpha1";

/** The main document has no `kind`. Every other one has, and some have a `name` too. */
export function documentId(document: Mapping): string {
  const kind = spelling(at(document, "kind"));
  const name = spelling(at(document, "name"));
  if (kind === undefined) return MAIN_DOCUMENT;
  return name ? `${kind} ${name}` : kind;
}

/** Checks that parsed YAML has the outline of a machine configuration document. */
export function asDocument(tree: Tree): Mapping {
  if (!isMapping(tree)) throw new Error("it is not a YAML mapping. To read a file, use file()");
  if (at(tree, "kind") !== undefined && at(tree, "apiVersion") === undefined) {
    throw new Error(`its ${documentId(tree)} document has no apiVersion`);
  }
  return tree;
}

/** Checks that parsed YAML is a series of distinct machine configuration documents. */
export function asDocuments(trees: readonly Tree[]): Mapping[] {
  if (trees.length === 0) throw new Error("it is empty");
  const seen = new Set<string>();
  return trees.map(asDocument).map((document) => {
    const id = documentId(document);
    if (seen.has(id)) throw new Error(`it has two ${id} documents`);
    seen.add(id);
    return document;
  });
}
