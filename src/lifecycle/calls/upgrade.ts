import type { ResourceDefinition } from "../../define/definitions.js";
import type { Upgrade } from "../../define/resource.js";
import { type Attribute, anywhere, entriesOf, typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { inShape } from "../../schema/to-handler.js";
import { childAt, mapParts } from "../../schema/walk.js";
import { fromJson, parseExactJson } from "../../values/json.js";
import { formatPath, type Path, throwProblem } from "../../values/path.js";
import { fromPlain } from "../../values/plain.js";
import { isRecord } from "../../values/record.js";
import type { Value } from "../../values/value.js";
import { withoutWriteOnly } from "../planning/write-only.js";
import { identitySchema } from "../reconcile/identity.js";
import { type Call, type Outcome, runCall } from "../runtime/call.js";
import { bugNotice } from "../runtime/diagnostics.js";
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

type Upgraded = Promise<{ value: Value } & Outcome>;

const nothing = (): { value: Value } => ({ value: null });

/** Opens a stored state, through each `upgrade` step from its version on. */
export function openState(call: Call, resource: ResourceDefinition, stored: Stored): Promise<Value> {
  const { root, version, upgrade: steps } = resource;
  return open(call, resource, stored, { what: "state", root, version, steps });
}

export function upgradeState(session: Session, resource: ResourceDefinition, stored: Stored): Upgraded {
  return runCall(session, resource, {
    async run(call) {
      const value = await openState(call, resource, stored);
      session.standIn.noteStored(resource, value);
      return { value };
    },
    otherwise: nothing,
  });
}

export function upgradeIdentity(session: Session, resource: ResourceDefinition, stored: Stored): Upgraded {
  const { identityVersion: version, upgradeIdentity: steps } = resource;
  const format: Format = { what: "identity", root: identitySchema(resource), version, steps };
  return runCall(session, resource, {
    run: async (call) => ({ value: await open(call, resource, stored, format) }),
    otherwise: nothing,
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
export function watchStored(call: Call, root: Attribute, json: unknown): void {
  call.watch(
    root,
    inShape(
      root,
      fromPlain(json, [], () => {}),
    ),
  );
}

async function open(
  call: Call,
  { name }: ResourceDefinition,
  stored: Stored,
  format: Format,
): Promise<Value> {
  const { what, root } = format;
  let json: Record<string, unknown> = {};
  try {
    json = parseStored(stored.json);
    const current = await migrate(json, stored, format);
    return withBlocks(root, withoutWriteOnly(root, fromJson(current, typeOf(root))));
  } catch (cause) {
    watchStored(call, root, json);
    throw new Error(`Cannot open the stored ${what} of ${name}, of version ${stored.version}.`, { cause });
  }
}

async function migrate(
  json: Record<string, unknown>,
  stored: Stored,
  { root, version, steps }: Format,
): Promise<unknown> {
  if (stored.version > version) {
    throw new Error(`This provider knows versions up to ${version}. Use the newer release that wrote it.`);
  }
  if (stored.version === version) return json;
  // A step may change its argument, so the steps get a copy of their own.
  let current = parseStored(stored.json);
  for (let from = stored.version; from < version; from++) {
    const step = steps?.[from];
    if (!step) throw new Error(`This provider has no upgrade from version ${from}.`);
    current = await step(current);
    if (!isRecord(current)) {
      throw new Error(`The upgrade from version ${from} did not return an object.`);
    }
  }
  assertNoStrayKey(root, current, namesIn(json), []);
  return current;
}

function namesIn(json: unknown): Set<string> {
  const names = new Set<string>();
  JSON.stringify(json, (name, value) => names.add(name) && value);
  return names;
}

/**
 * Refuses a value that the steps put under a name outside the schema, while an attribute beside it got none.
 * That is a misspelt name, and dropping it would plan a change. A stored name that is left over does no harm.
 */
function assertNoStrayKey(attribute: Attribute, json: unknown, storedNames: Set<string>, path: Path): void {
  if (!isRecord(json) && !Array.isArray(json)) return;
  for (const [key, item] of Object.entries(json)) {
    const child = childAt(attribute, key);
    if (child) assertNoStrayKey(child, item, storedNames, [...path, Array.isArray(json) ? Number(key) : key]);
    if (child || attribute.kind !== "object" || storedNames.has(key) || (item ?? null) === null) continue;
    const unset = entriesOf(attribute).filter(([name, { hidden }]) => !hidden && !Object.hasOwn(json, name));
    if (unset.length === 0) continue;
    throw new Error(
      `The upgrade returned ${formatPath([...path, key])}, which is not in the schema, and nothing for ${unset.map(([name]) => name).join(", ")}. ${bugNotice}`,
    );
  }
}

const holdsBlock = anywhere(({ block }) => block !== undefined);

/** State from before a block was added lacks it, and only a single block can be null. */
function withBlocks(attribute: Attribute, value: Value): Value {
  if (!holdsBlock(attribute)) return value;
  if (value === null) return fromHandler(attribute, null, [], { report: throwProblem, omitted: null });
  return mapParts(attribute, value, withBlocks);
}
