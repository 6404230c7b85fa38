import type { ResourceDefinition } from "../../define/definitions.js";
import type { Upgrade } from "../../define/resource.js";
import { type Attribute, anywhere, typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { inShape } from "../../schema/to-handler.js";
import { mapParts } from "../../schema/walk.js";
import { fromJson, parseExactJson } from "../../values/json.js";
import { throwProblem } from "../../values/path.js";
import { fromPlain } from "../../values/plain.js";
import { isRecord } from "../../values/record.js";
import type { Value } from "../../values/value.js";
import { withoutWriteOnly } from "../planning/write-only.js";
import { identitySchema } from "../reconcile/identity.js";
import { type Operation, type Outcome, operate } from "../runtime/operation.js";
import type { Session } from "../runtime/session.js";

export interface Stored {
  readonly version: number;
  readonly json: Uint8Array | undefined;
}

interface Format {
  readonly what: string;
  readonly root: Attribute;
  readonly version: number;
  readonly steps: Readonly<Record<number, Upgrade>> | undefined;
}

export function upgradeState(
  session: Session,
  resource: ResourceDefinition,
  stored: Stored,
): Promise<{ value: Value } & Outcome> {
  const { root, version, upgrade: steps } = resource;
  return upgrade(session, resource, stored, { what: "state", root, version, steps });
}

export function upgradeIdentity(
  session: Session,
  resource: ResourceDefinition,
  stored: Stored,
): Promise<{ value: Value } & Outcome> {
  const { identityVersion: version, upgradeIdentity: steps } = resource;
  return upgrade(session, resource, stored, {
    what: "identity",
    root: identitySchema(resource),
    version,
    steps,
  });
}

export function parseStored(json: Uint8Array | undefined): Record<string, unknown> {
  if (!json?.length) {
    throw new Error(
      "It was last written by Terraform 0.11 or earlier. Apply it once with Terraform 0.12 or later first.",
    );
  }
  const parsed = parseExactJson(Buffer.from(json.buffer, json.byteOffset, json.length).toString());
  if (!isRecord(parsed)) throw new Error("The stored value is not a JSON object.");
  return parsed;
}

/** Masks the secrets in JSON of another shape, as far as their names are those of today's schema. */
export function watchStored(operation: Operation, root: Attribute, json: unknown): void {
  operation.watch(
    root,
    inShape(
      root,
      fromPlain(json, [], () => {}),
    ),
  );
}

function upgrade(
  session: Session,
  resource: ResourceDefinition,
  stored: Stored,
  { what, root, version, steps }: Format,
): Promise<{ value: Value } & Outcome> {
  const migrate = (json: Record<string, unknown>): Value => {
    if (stored.version > version) {
      throw new Error(`This provider knows versions up to ${version}. Use the newer release that wrote it.`);
    }
    let current = json;
    for (let from = stored.version; from < version; from++) {
      const step = steps?.[from];
      if (!step) throw new Error(`This provider has no upgrade from version ${from}.`);
      current = step(current);
      if (!isRecord(current) || current instanceof Promise) {
        throw new Error(`The upgrade from version ${from} did not return an object.`);
      }
    }
    return withBlocks(root, withoutWriteOnly(root, fromJson(current, typeOf(root))));
  };
  return operate<{ value: Value }>(session, resource, {
    run(operation) {
      let json: Record<string, unknown> = {};
      try {
        json = parseStored(stored.json);
        return { value: migrate(json) };
      } catch (cause) {
        watchStored(operation, root, json);
        throw new Error(`Cannot open the stored ${what} of ${resource.name}, of version ${stored.version}.`, {
          cause,
        });
      }
    },
    otherwise: () => ({ value: null }),
  });
}

const holdsBlock = anywhere(({ block }) => block !== undefined);

/** State from before a block was added lacks it, and only a single block can be null. */
function withBlocks(attribute: Attribute, value: Value): Value {
  if (!holdsBlock(attribute)) return value;
  if (value === null) return fromHandler(attribute, null, [], { report: throwProblem, omitted: null });
  return mapParts(attribute, value, withBlocks);
}
