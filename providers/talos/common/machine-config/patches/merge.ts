import { zeroOf } from "../conform.js";
import { type ListShape, type Shape, shapeAt, verbatim } from "../shapes/shape.js";
import { at, entries, isList, isMapping, type Mapping, resolveAll, type Tree } from "../tree.js";

/**
 * Lays a patch over a mapping by Talos's rules: mappings merge, lists grow, and `""` or `0` changes
 * nothing, unless the field's shape says otherwise. Both have been read by a `Style`.
 */
export function mergeMappings(
  old: Mapping,
  patch: Mapping,
  shape: Shape,
  path: readonly string[] = [],
): Mapping {
  const keys = new Set([...Object.keys(old), ...Object.keys(patch)]);
  const merged = [...keys].map((key) => [
    key,
    merge(at(old, key), at(patch, key), shapeAt(shape, key) ?? verbatim, [...path, key]),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

function merge(
  old: Tree | undefined,
  patch: Tree | undefined,
  shape: Shape,
  path: readonly string[],
): Tree | undefined {
  if (patch === undefined) {
    if (shape.forgotten) return undefined;
    // A patch that omits a group still has it, empty, which matters to what is forgotten in there.
    return shape.kind === "section" && !shape.optional && isMapping(old)
      ? mergeMappings(old, {}, shape)
      : old;
  }
  if (patch === null) return old ?? null;
  if (old === undefined || old === null) {
    return (shape.kind === "list" || shape.kind === "section") && !shape.optional
      ? merge(zeroOf(shape), patch, shape, path)
      : patch;
  }
  if (shape.replaced)
    return shape.kind === "free" && isMapping(patch) && entries(patch).length === 0 ? old : patch;
  if (shape.kind === "scalar") {
    return patch === shape.zero && !shape.optional ? old : (shape.merge?.(old, patch) ?? patch);
  }
  if (isMapping(old) && isMapping(patch)) return mergeMappings(old, patch, shape, path);
  if (isList(old) && isList(patch)) {
    return shape.kind === "list" ? mergeLists(old, patch, shape, path) : [...old, ...patch];
  }
  const value = resolveAll(patch);
  if (value === null || value === "" || value === 0) return old;
  if ([old, patch].some((side) => isList(side) || isMapping(side))) {
    throw new Error(`${path.join(".")} has a different type in the configuration`);
  }
  return patch;
}

function mergeLists(
  old: readonly Tree[],
  patch: readonly Tree[],
  { of, matches }: ListShape,
  path: readonly string[],
): Tree[] {
  if (!matches) return [...old, ...patch];
  const merged = [...old];
  for (const item of patch) {
    // An element that replaces another looks only among the old ones, and from the end.
    const index = of.replaced
      ? old.findLastIndex((other) => matches(other, item))
      : merged.findIndex((other) => matches(other, item));
    if (index < 0) merged.push(item);
    else merged[index] = merge(merged[index], item, of, path) ?? item;
  }
  return merged;
}
