import { documentId, MAIN_DOCUMENT } from "./document.js";
import { compareKeys } from "./key-order.js";
import { resolve, spellFloat } from "./plain-scalars.js";
import { documentShape } from "./shapes/index.js";
import { type SectionShape, type Shape, shapeAt } from "./shapes/shape.js";
import {
  at,
  Bare,
  entries,
  isList,
  isMapping,
  type Mapping,
  mapScalars,
  mapValues,
  spelling,
  type Tree,
  without,
} from "./tree.js";

/** Reads a document as Talos does: scalars take their field's type, and an unknown key is refused. */
export function readDocument(document: Mapping): Mapping {
  return readAs(document, documentShape(document));
}

/** Reads a document by a shape that need not be Talos's. */
export function readAs(document: Mapping, shape: Shape): Mapping {
  return readMapping(document, shape, spelling(at(document, "kind")) ?? "");
}

/**
 * Spells documents as Talos does: the main one first, fields in their order, maps sorted, and most empty
 * values left out.
 */
export function writeConfig(config: readonly Mapping[]): Mapping[] {
  const written = config.map((document) => writeMapping(document, documentShape(document)));
  const ids = config.map(documentId);
  const main = written[ids.indexOf(MAIN_DOCUMENT)];
  if (!main) return written;
  const others = written.filter((document) => document !== main);
  // Talos 1.14, which moved the endpoint to this document, no longer writes the section that held it.
  const isMoved = ids.includes("KubeClusterConfig") && at(main, "cluster", "controlPlane") === null;
  return [
    isMoved && isMapping(main.cluster) ? { ...main, cluster: without(main.cluster, "controlPlane") } : main,
    ...others,
  ];
}

function readMapping(mapping: Mapping, shape: Shape, path: string): Mapping {
  return mapValues(mapping, (value, key) => {
    const place = path === "" ? key : `${path}.${key}`;
    const inner = shapeAt(shape, key);
    if (!inner) throw new Error(`Talos has no setting ${place}${suggestion(shape, key)}`);
    if (value !== null) return read(value, inner, place);
    // Null leaves a field unset, but makes an entry of a map.
    return shape.kind === "section" ? undefined : inner.kind === "scalar" ? inner.zero : null;
  });
}

function suggestion(shape: Shape, key: string): string {
  const names = shape.kind === "section" ? Object.keys(shape.fields) : [];
  const alike = names.find((name) => name.toLowerCase() === key.toLowerCase().replace(/[-_]/g, ""));
  return alike ? `. Write ${alike}` : `. The settings there are ${names.join(", ") || "none"}`;
}

function read(value: Tree, shape: Shape, path: string): Tree {
  const refuse = (expected: string): never => {
    throw new Error(`${path} must be ${expected}`);
  };
  switch (shape.kind) {
    case "verbatim":
      return value;
    case "free":
      return isMapping(value) ? mapScalars(value, readUntyped) : refuse("a mapping");
    case "scalar":
      return shape.read(value) ?? refuse(shape.expected);
    case "list":
      if (!isList(value)) return refuse("a list");
      return value.flatMap((item, index) =>
        item === null ? [] : [read(item, shape.of, `${path}[${index}]`)],
      );
    case "map":
    case "section":
      return isMapping(value) ? readMapping(value, shape, path) : refuse("a mapping");
  }
}

/** Floats and timestamps stay unquoted scalars, since JavaScript would take them for integers and text. */
function readUntyped(scalar: Tree): Tree {
  if (!(scalar instanceof Bare)) return scalar;
  const { type, value } = resolve(scalar.source);
  return type === "float" ? new Bare(spellFloat(value)) : type === "timestamp" ? new Bare(value) : value;
}

/** Spells a mapping that was read by this shape. */
export function writeMapping(mapping: Mapping, shape: Shape): Mapping {
  if (shape.kind === "section") return writeSection(mapping, shape);
  const ordered =
    shape.kind === "map" && shape.unsorted
      ? mapping
      : Object.fromEntries(entries(mapping).sort(([left], [right]) => compareKeys(left, right)));
  return mapValues(ordered, (value, key) => write(value, shapeAt(shape, key) ?? shape));
}

function writeSection(mapping: Mapping, shape: SectionShape): Mapping {
  const keys = new Set([...Object.keys(shape.fields), ...Object.keys(mapping)]);
  const fields = [...keys].flatMap((key) => {
    const field = shapeAt(shape, key);
    const value = at(mapping, key);
    if (!field) return [[key, value]];
    if (!field.always && isUnset(value, field)) return [];
    return [[key, write(value ?? zeroOf(field), field)]];
  });
  return Object.fromEntries(fields);
}

function write(value: Tree, shape: Shape): Tree {
  if (value === null || shape.kind === "verbatim") return value;
  if (shape.kind === "scalar") return shape.write ? shape.write(value) : value;
  if (isList(value)) return value.map((item) => write(item, shape.kind === "list" ? shape.of : shape));
  return isMapping(value) ? writeMapping(value, shape) : value;
}

/** What a field holds while it is unset. */
export function zeroOf(shape: Shape): Tree {
  if (shape.optional) return null;
  return shape.kind === "scalar" ? shape.zero : shape.kind === "list" ? [] : {};
}

function isUnset(value: Tree | undefined, shape: Shape): boolean {
  if (value === undefined || value === null) return true;
  if (shape.optional) return false;
  if (shape.kind === "scalar") return value === shape.zero;
  if (!isMapping(value)) return isList(value) && value.length === 0;
  if (shape.kind !== "section") return entries(value).length === 0;
  return (
    shape.isEmpty?.(value) ??
    Object.entries(shape.fields).every(([key, field]) => isUnset(at(value, key), field))
  );
}
