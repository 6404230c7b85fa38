import { isDeepStrictEqual } from "node:util";
import { getOwn, isRecord, setOwn } from "../../values/record.js";
import type { ObjectShape } from "./builders.js";
import { assemble } from "./nodes.js";
import { type Node, nodeOf } from "./shape.js";

/** What `mergePatch` needs of the context of `update`. */
export interface Update<In> {
  readonly plan: In;
  readonly state: object;
  changed(name: never): boolean;
}

/** How a service is told to clear a value. */
export interface PatchOptions {
  /**
   * "null" is RFC 7396. "empty" is for a service that takes null to mean "no change", as many in Go do: it sends
   * `""`, `[]`, `{}`, `0` or `false`, and an object that has changed whole.
   */
  readonly clear?: "null" | "empty" | undefined;
}

/**
 * The body of a PATCH that takes the object from its state to the plan, in the service's names. It has only what
 * changed, and null for an attribute or a key that was removed, where the plan itself would say nothing.
 *
 *     update: (context) => context.client.patch(pathOf(context.state), mergePatch(context, pool), { shape: pool })
 */
export function mergePatch<In>(
  update: Update<NoInfer<In>>,
  shape: ObjectShape<unknown, In>,
  { clear = "null" }: PatchOptions = {},
): Record<string, unknown> {
  const { fields } = nodeOf(shape).parts;
  if (!fields) throw new TypeError("mergePatch() needs a shape from shape.of() or shape.object().");
  return assemble(fields, (field, name) => {
    const [before, after] = [memberOf(update.state, name), memberOf(update.plan, name)];
    // The shape may have members that the schema lacks, about which changed() would throw.
    if ((before ?? after) === undefined || !update.changed(name as never)) return undefined;
    if (clear === "null") return patchOf(field, before, after);
    return after === undefined ? emptyLike(field.write(before)) : field.write(after);
  });
}

const memberOf = (value: unknown, name: string): unknown =>
  isRecord(value) ? getOwn(value, name) : undefined;

/** `undefined` if nothing need be said. */
function patchOf(node: Node, before: unknown, after: unknown): unknown {
  const { fields } = node.parts;
  if (!fields || before === undefined || after === undefined)
    return diff(node.write(before), node.write(after));
  const patch = assemble(fields, (field, name) =>
    field.parts.chosen && memberOf(after, name) === undefined
      ? undefined
      : patchOf(field, memberOf(before, name), memberOf(after, name)),
  );
  return Object.keys(patch).length > 0 ? patch : undefined;
}

function diff(before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return undefined;
  if (!isRecord(before) || !isRecord(after)) return after ?? null;
  const patch: Record<string, unknown> = {};
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const part = diff(getOwn(before, key), getOwn(after, key));
    if (part !== undefined) setOwn(patch, key, part);
  }
  return patch;
}

function emptyLike(json: unknown): unknown {
  if (typeof json === "object") return Array.isArray(json) ? [] : {};
  return getOwn<unknown>({ string: "", number: 0, bigint: 0, boolean: false }, typeof json);
}
