// The keys by which a resource's objects are locked and claimed.
import type { Handler, ResourceDefinition } from "../../define/definitions.js";
import { typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { toHandler } from "../../schema/to-handler.js";
import { fingerprint } from "../../values/fingerprint.js";
import type { Value } from "../../values/value.js";
import { identityOf, identitySchema, missingIdentity } from "../reconcile/identity.js";
import { complete } from "../reconcile/results.js";

function declaredKey({ root }: ResourceDefinition, keyOf: Handler | undefined, value: Value): unknown {
  return value === null
    ? undefined
    : (keyOf?.(toHandler(root, complete(root, value)) as object) ?? undefined);
}

/** The key that `lock` gives for a plan or a state, if any. */
export function lockOf(resource: ResourceDefinition, value: Value): string | undefined {
  const key = declaredKey(resource, resource.lock, value);
  return key === undefined ? undefined : `lock ${key}`;
}

/** What a plan or a state claims: by `claim`, or else by its identity once all of that is known. */
export function claimOf(resource: ResourceDefinition, value: Value): string | undefined {
  if (resource.claim) {
    const key = declaredKey(resource, resource.claim, value);
    return key === undefined ? undefined : `claim ${key}`;
  }
  const identity = identityOf(resource, value);
  if (identity === null || missingIdentity(resource, value) !== undefined) return undefined;
  const schema = identitySchema(resource);
  const tidied = fromHandler(schema, toHandler(schema, identity), [], { report: () => {}, omitted: null });
  return `${resource.name} ${fingerprint(tidied, typeOf(schema))}`;
}
