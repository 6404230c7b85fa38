import { isDeepStrictEqual } from "node:util";
import { at, isList, isMapping, resolveAll, spelling, type Tree, without } from "../tree.js";

const MAX_COPIES = 10;

/** Applies a list of RFC 6902 operations. */
export function applyJsonPatch(document: Tree, operations: readonly Tree[]): Tree {
  // Each copy can double the document.
  if (operations.filter((operation) => spelling(at(operation, "op")) === "copy").length > MAX_COPIES) {
    throw new Error(`it has more than the limit of ${MAX_COPIES} copy operations`);
  }
  return operations.reduce((tree: Tree, operation) => applyOperation(tree, resolveAll(operation)), document);
}

function applyOperation(tree: Tree, operation: Tree): Tree {
  const path = pointer(operation, "path");
  const value = at(operation, "value") ?? null;
  switch (at(operation, "op")) {
    case "add":
      return edit(tree, path, { removes: 0, value });
    case "remove":
      return edit(tree, path, { removes: 1 });
    case "replace":
      return edit(tree, path, { removes: 1, value });
    case "copy":
      return edit(tree, path, { removes: 0, value: get(tree, pointer(operation, "from")) });
    case "move": {
      const from = pointer(operation, "from");
      return edit(edit(tree, from, { removes: 1 }), path, { removes: 0, value: get(tree, from) });
    }
    case "test":
      if (isDeepStrictEqual(resolveAll(get(tree, path)), value)) return tree;
      throw new Error(`its test of /${path.join("/")} failed`);
    default:
      throw new Error("each operation needs an op: add, remove, replace, move, copy or test");
  }
}

function pointer(operation: Tree, member: "path" | "from"): string[] {
  const text = at(operation, member);
  if (typeof text !== "string" || !text.startsWith("/")) {
    throw new Error(`each operation needs a ${member} such as /machine/install/disk`);
  }
  return text
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** As in Talos, a negative index counts from the end. */
function position(token: string, length: number): number | undefined {
  const index = token === "-" ? length - 1 : /^-?\d+$/.test(token) ? Number(token) : Number.NaN;
  return index >= -length && index < length ? (index + length) % length : undefined;
}

const absent = (path: readonly string[]): Error =>
  new Error(`the configuration has nothing at /${path.join("/")}`);

function get(tree: Tree, path: readonly string[]): Tree {
  return path.reduce((node: Tree, token, depth) => {
    const child = isList(node) ? node[position(token, node.length) ?? -1] : at(node, token);
    if (child === undefined) throw absent(path.slice(0, depth + 1));
    return child;
  }, tree);
}

function edit(tree: Tree, path: readonly string[], change: { removes: 0 | 1; value?: Tree }): Tree {
  const token = path.at(-1);
  if (token === undefined) return change.value ?? null;
  const parentPath = path.slice(0, -1);
  const parent = get(tree, parentPath);
  let edited: Tree;
  if (isList(parent)) {
    const index = position(token, parent.length + 1 - change.removes);
    if (index === undefined) throw absent(path);
    edited = parent.toSpliced(index, change.removes, ...(change.value === undefined ? [] : [change.value]));
  } else if (isMapping(parent) && change.value !== undefined) {
    edited = { ...parent, [token]: change.value };
  } else if (isMapping(parent) && at(parent, token) !== undefined) {
    edited = without(parent, token);
  } else {
    throw absent(path);
  }
  return edit(tree, parentPath, { removes: 1, value: edited });
}
