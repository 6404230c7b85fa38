import type { Path, Report } from "../values/path.js";
import {
  type Attribute,
  anywhere,
  entriesOf,
  holdsComputed,
  holdsDynamic,
  holdsImmutable,
  holdsWriteOnly,
  isPrimitive,
  nestedObject,
} from "./attribute.js";
import { fromHandler } from "./from-handler.js";
import { validate } from "./validate.js";
import { childAt } from "./walk.js";

export const namePattern = /^(?!__proto__$)[a-z_][a-z0-9_]*$/;

export interface Place {
  readonly allowsComputed: boolean;
  readonly allowsWriteOnly: boolean;
  readonly allowsEnv: boolean;
  readonly allowsBlocks: boolean;
}

/** Inside a plain type, such as a list of lists, Terraform knows nothing of single attributes. */
const plainType: Place = {
  allowsComputed: false,
  allowsWriteOnly: false,
  allowsEnv: false,
  allowsBlocks: false,
};

const holdsLifecycleMark = anywhere(
  ({ replace, unreadable, keepIfOmitted, local }) => replace || unreadable || keepIfOmitted || local,
);
const holdsIrrecoverable = anywhere(
  ({ unreadable, computed, replace }) => unreadable && (computed || replace),
);

/** Reports everything in a schema that Terraform or the lifecycle could not honour. */
export function checkSchema(attribute: Attribute, path: Path, place: Place, report: Report): void {
  for (const problem of problemsOf(attribute, place)) report(path, problem);
  if (attribute.default !== undefined) checkDefault(attribute, path, report);
  if (attribute.fallback !== undefined) checkFallback(attribute, path, report);

  const nested = nestedObject(attribute);
  const inside: Place = nested
    ? {
        ...place,
        allowsEnv: place.allowsEnv && path.length === 0,
        allowsBlocks: place.allowsBlocks && (path.length === 0 || attribute.block !== undefined),
      }
    : plainType;
  const { element, shape } = attribute;
  if (shape) checkSchema(shape, path, plainType, report);
  if (element) {
    if (element.computed || element.writeOnly || element.block || element.default !== undefined) {
      report(
        path,
        "has computed(), default(), writeOnly() or block() on its element; put that on the collection",
      );
    } else {
      checkSchema(
        nested && attribute.block ? { ...element, block: "nested" } : element,
        path,
        inside,
        report,
      );
    }
  }
  for (const [name, child] of entriesOf(attribute)) {
    if (attribute.kind === "object" && !namePattern.test(name)) {
      report(
        [...path, name],
        "must be named with lower-case letters, digits and underscores, and no digit first",
      );
    }
    checkSchema(child, [...path, name], inside, report);
  }
}

function* problemsOf(attribute: Attribute, place: Place): Generator<string> {
  const { kind, block, computed, writeOnly, element, key } = attribute;
  const hasDefault = attribute.default !== undefined;
  if (computed && !place.allowsComputed) yield "cannot be computed here";
  if (computed && attribute.local) yield "cannot be both computed and local";
  if (attribute.local && attribute.replace) yield "cannot be local and force replacement";
  if (attribute.immutable && (attribute.replace || attribute.local || writeOnly)) {
    yield "is immutable, so cannot be local or write-only, or force replacement";
  }
  if ([element, attribute.shape].some((inner) => inner && holdsImmutable(inner))) {
    yield "has immutable() inside its elements or shape; put that on the whole";
  }
  if (attribute.fallback !== undefined && attribute.optional && !computed && !hasDefault) {
    yield "is optional, so a fallback would be drift from a configuration that leaves it out";
  }
  if (writeOnly && !place.allowsWriteOnly) yield "cannot be write-only here";
  if (writeOnly && (holdsComputed(attribute) || hasDefault)) {
    yield "is write-only, so cannot be computed or have a default";
  }
  if (attribute.env.length > 0 && !(place.allowsEnv && isPrimitive(attribute))) {
    yield "cannot take env(), which is for a provider's own strings, numbers and booleans";
  }
  if (kind === "set" && nestedObject(attribute) && holdsWriteOnly(attribute)) {
    yield "is a set of objects, which Terraform does not allow to be or hold a write-only value";
  }
  // Terraform crashes on a collection whose elements turn out to have different types.
  if (element && holdsDynamic(attribute) && (kind === "set" || !block)) {
    yield `is a ${kind}, which cannot hold a dynamic value; make the whole of it dynamic`;
  }
  if (attribute.shape && holdsLifecycleMark(attribute.shape)) {
    yield "has replace(), unreadable(), keepIfOmitted() or local() inside its shape; put that on the whole";
  }
  if (kind === "set" && key === undefined && element && holdsIrrecoverable(element)) {
    yield "needs key(), or drift in its elements would lose an unreadable value that is computed or forces replacement";
  }
  if (block && !nestedObject(attribute)) {
    yield "cannot be a block: only an object, or a list, set or map of objects, can";
  }
  if (block && !place.allowsBlocks) yield "cannot be a block inside something that is not one";
  if (block && (computed || hasDefault || writeOnly)) {
    yield "is a block, so cannot be computed, write-only or have a default; put that on its attributes";
  }
  if (block === "group" && element) yield 'is a collection, so cannot be a "group" block';
  if (key !== undefined) {
    const keyAttribute = element?.kind === "object" && kind !== "map" ? childAt(element, key) : undefined;
    if (!keyAttribute || !isPrimitive(keyAttribute) || !isConfiguredAndReadable(keyAttribute)) {
      yield `has the key "${key}", which must be a configured, readable string, number or boolean of each element of a list or set`;
    }
  }
  for (const name of attribute.rules.flatMap(({ names }) => names)) {
    if (!Object.hasOwn((attribute.shape ?? attribute).attributes, name)) {
      yield `has a check that names "${name}", which is not one of its attributes`;
    }
  }
}

function isConfiguredAndReadable({ computed, unreadable, local, writeOnly }: Attribute): boolean {
  return !(computed || unreadable || local || writeOnly);
}

function checkDefault(attribute: Attribute, path: Path, report: Report): void {
  const problem: Report = (at, phrase) => report(at, `has a default that is not acceptable: it ${phrase}`);
  const value = fromHandler(attribute, attribute.default, path, { report: problem, omitted: null });
  validate(attribute, value, path, {
    problem,
    brokenRule: (at, rule) => report(at, `has a default that is not acceptable: ${rule}`),
  });
}

function checkFallback(attribute: Attribute, path: Path, report: Report): void {
  const problem: Report = (at, phrase) => report(at, `has a fallback that is not acceptable: it ${phrase}`);
  fromHandler(attribute, attribute.fallback, path, { report: problem, omitted: null });
}
