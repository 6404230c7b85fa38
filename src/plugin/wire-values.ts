// Values, paths and diagnostics, to and from the protocol's messages.
import type { ResourceDefinition } from "../define/definitions.js";
import { identityOf, identitySchema } from "../lifecycle/reconcile/identity.js";
import type { Outcome } from "../lifecycle/runtime/call.js";
import { type Attribute, typeOf } from "../schema/attribute.js";
import { childAt } from "../schema/walk.js";
import { fromJson, parseExactJson } from "../values/json.js";
import { decodeMsgpack, encodeMsgpack } from "../values/msgpack.js";
import type { Path } from "../values/path.js";
import type { Value } from "../values/value.js";
import type * as wire from "./generated/tfplugin6.js";

export function decode(attribute: Attribute, value: wire.DynamicValue | undefined): Value {
  if (value?.msgpack?.length) return decodeMsgpack(value.msgpack, typeOf(attribute));
  return value?.json?.length
    ? fromJson(parseExactJson(Buffer.from(value.json).toString()), typeOf(attribute))
    : null;
}

export function encode(attribute: Attribute, value: Value): wire.DynamicValue {
  return { msgpack: encodeMsgpack(value, typeOf(attribute)) };
}

export function encodeIdentity(resource: ResourceDefinition, state: Value): wire.Identity | undefined {
  const identity = identityOf(resource, state);
  return identity === null ? undefined : { data: encode(identitySchema(resource), identity) };
}

/** As far as Terraform can follow it, which is not into a set or a dynamic value. */
export function encodePath(root: Attribute, path: Path): wire.AttributePath {
  const steps: wire.Step[] = [];
  let current: Attribute | undefined = root;
  for (const step of path) {
    const child: Attribute | undefined = childAt(current, step);
    if (!child || current.kind === "set") break;
    if (current.kind === "object") steps.push({ attribute: String(step) });
    else if (current.kind === "map") steps.push({ key: String(step) });
    else if (Number.isSafeInteger(step)) steps.push({ index: Number(step) });
    else break;
    current = child;
  }
  return { steps };
}

export function encodeOutcome(
  root: Attribute,
  { diagnostics, deferred }: Outcome,
): { diagnostics: wire.Diagnostic[]; deferred: wire.Deferred | undefined } {
  return {
    diagnostics: diagnostics.map(({ severity, summary, detail, path }) => {
      const attribute = encodePath(root, path);
      return {
        severity: severity === "error" ? 1 : 2,
        summary,
        detail,
        attribute: attribute.steps?.length ? attribute : undefined,
      };
    }),
    deferred: deferred && { reason: deferred === "providerConfigUnknown" ? 2 : 3 },
  };
}

export function encodeTime(time: Date | undefined): wire.Timestamp | undefined {
  return time && { seconds: Math.floor(time.getTime() / 1000), nanos: time.getUTCMilliseconds() * 1e6 };
}
