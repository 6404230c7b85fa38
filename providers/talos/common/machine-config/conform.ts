import { documentShape } from "./document.js";
import { type Shape, shapeAt } from "./shape.js";
import {
  at,
  Bare,
  entries,
  isList,
  isMapping,
  type Mapping,
  mapValues,
  resolveAll,
  spelling,
  type Tree,
} from "./tree.js";

/** Reads a document as Talos does: scalars take their field's type, and an unknown key is refused. */
export function readDocument(document: Mapping): Mapping {
  return readMapping(document, documentShape(document), spelling(at(document, "kind")) ?? "");
}

/** Spells a document as Talos does: in field order, with most empty values left out. */
export function writeDocument(document: Mapping): Mapping {
  return writeMapping(document, documentShape(document));
}

function readMapping(mapping: Mapping, shape: Shape, path: string): Mapping {
  return mapValues(mapping, (value, key) => {
    const place = path === "" ? key : `${path}.${key}`;
    const inner = shapeAt(shape, key);
    if (!inner) throw new Error(`Talos has no setting ${place}${suggestion(shape, key)}`);
    return value === null && shape.kind === "section" ? undefined : read(value, inner, place);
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
      return isMapping(value) ? resolveAll(value) : refuse("a mapping");
    case "text":
      return spelling(value ?? "") ?? refuse("text");
    case "custom":
      return shape.read(value ?? "") ?? refuse(shape.expected);
    case "integer": {
      const number = resolveAll(value);
      return typeof number === "bigint" || Number.isInteger(number)
        ? number
        : refuse("a whole number, without quotes");
    }
    case "flag": {
      const word = spelling(value) ?? "";
      if (/^(y|yes|on|n|no|off)$/i.test(word)) return /^(y|on)/i.test(word);
      const truth = value instanceof Bare ? resolveAll(value) : value;
      return typeof truth === "boolean" ? truth : refuse("true or false, without quotes");
    }
    case "list":
      if (!isList(value)) return refuse("a list");
      return value.flatMap((item, index) =>
        item === null ? [] : [read(item, shape.of, `${path}[${index}]`)],
      );
    case "map":
    case "section":
      if (value === null) return null;
      return isMapping(value) ? readMapping(value, shape, path) : refuse("a mapping");
  }
}

function writeMapping(mapping: Mapping, shape: Shape): Mapping {
  if (shape.kind !== "section") return mapValues(mapping, (value, key) => write(value, shapeAt(shape, key)));
  const keys = new Set([...Object.keys(shape.fields), ...Object.keys(mapping)]);
  const fields = [...keys].map((key) => {
    const field = shapeAt(shape, key);
    const value = at(mapping, key);
    const written = value === undefined ? undefined : write(value, field);
    return [key, written === undefined || (field && isOmitted(written, field)) ? field?.fallback : written];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function write(value: Tree, shape: Shape | undefined): Tree {
  if (isList(value) && shape?.kind === "list") return value.map((item) => write(item, shape.of));
  return isMapping(value) && shape ? writeMapping(value, shape) : value;
}

function isOmitted(value: Tree, shape: Shape): boolean {
  const kept = shape.kind === "section" || shape.kind === "flag" || shape.kind === "verbatim";
  if (kept && !shape.droppedWhenEmpty) return false;
  if (isList(value)) return value.length === 0;
  return isMapping(value) ? entries(value).length === 0 : !value;
}
