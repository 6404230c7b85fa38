import { isRecord, mapRecord } from "./record.js";

/** A Terraform type, in the JSON form in which it travels. */
export type Type =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", Type]
  | readonly ["object", Readonly<Record<string, Type>>]
  | readonly ["tuple", readonly Type[]]
  // Ours alone: a list or map of blocks that holds a dynamic value, which travels in the dynamic wrapper.
  | readonly ["boxed", readonly ["list" | "map", Type]];

/** Every walk over a value is recursive, so depth is bounded well inside the call stack. */
export const maxDepth = 200;

export function checkDepth(depth: number): void {
  if (depth > maxDepth) throw new Error(`A value is nested more than ${maxDepth} levels deep.`);
}

export function parseType(json: unknown, depth = 0): Type {
  checkDepth(depth);
  if (json === "string" || json === "number" || json === "bool" || json === "dynamic") return json;
  if (Array.isArray(json)) {
    const [kind, inner]: unknown[] = json;
    const parseInner = (item: unknown): Type => parseType(item, depth + 1);
    if (kind === "list" || kind === "set" || kind === "map") return [kind, parseInner(inner)];
    if (kind === "object" && isRecord(inner)) return [kind, mapRecord(inner, parseInner)];
    if (kind === "tuple" && Array.isArray(inner)) return [kind, inner.map(parseInner)];
  }
  throw new Error("A dynamic value has a type that Terraform does not define.");
}

/** The type of one element or attribute of a value of the given type. */
export function innerType(type: Type, step: string | number): Type {
  if (typeof type === "string") return "dynamic";
  if (type[0] === "boxed") return type[1][1];
  if (type[0] === "object") return type[1][step] ?? "dynamic";
  if (type[0] === "tuple") return type[1][Number(step)] ?? "dynamic";
  return type[1];
}

export function describeType(type: Type): string {
  if (typeof type === "string") return `a ${type}`;
  if (type[0] === "tuple") return `a list of ${type[1].length} elements`;
  if (type[0] === "boxed") return describeType(type[1]);
  return type[0] === "object" ? "an object" : `a ${type[0]}`;
}
