import { isDeepStrictEqual } from "node:util";
import { type Shape, shapeAt, verbatim } from "./shape.js";
import { at, entries, isList, isMapping, type Mapping, type Tree } from "./tree.js";

/** Lays a patch over a mapping by Talos's rules: mappings merge, lists grow, and `""` or `0` changes nothing. */
export function mergeMappings(
  old: Mapping,
  patch: Mapping,
  shape: Shape,
  path: readonly string[] = [],
): Mapping {
  const merged = entries(patch).map(([key, value]) => [
    key,
    merge(at(old, key), value, shapeAt(shape, key) ?? verbatim, [...path, key]),
  ]);
  return { ...old, ...Object.fromEntries(merged) };
}

function merge(old: Tree | undefined, patch: Tree, shape: Shape, path: readonly string[]): Tree {
  if (old === undefined || old === null || shape.replaced) return patch;
  if (patch === null || patch === "" || patch === 0) return old;
  if (isMapping(old) && isMapping(patch)) return mergeMappings(old, patch, shape, path);
  if (isList(old) && isList(patch)) return mergeLists(old, patch, shape, path);
  if (shape.kind !== "custom" && [old, patch].some((value) => isList(value) || isMapping(value))) {
    throw new Error(`${path.join(".")} has a different type in the configuration`);
  }
  return patch;
}

function mergeLists(
  old: readonly Tree[],
  patch: readonly Tree[],
  shape: Shape,
  path: readonly string[],
): Tree[] {
  if (shape.kind !== "list") return [...old, ...patch];
  const merged = [...old];
  for (const item of patch) {
    const key = shape.keys.find((name) => at(item, name));
    const index = key ? merged.findIndex((other) => isDeepStrictEqual(at(other, key), at(item, key))) : -1;
    if (index < 0) merged.push(item);
    else merged[index] = merge(merged[index], item, shape.of, path);
  }
  return merged;
}
