// Import and move: taking on an object of which little is known until it is read.
import { importForm, type ResourceDefinition } from "../../define/definitions.js";
import { typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { toHandler } from "../../schema/to-handler.js";
import { childAt } from "../../schema/walk.js";
import { convert } from "../../values/convert.js";
import { formatPath, type Report } from "../../values/path.js";
import { isRecord } from "../../values/record.js";
import { Unknown } from "../../values/unknown.js";
import type { Fields, Value } from "../../values/value.js";
import { identitySchema, missingIdentity } from "../reconcile/identity.js";
import { complete, resultProblem } from "../reconcile/results.js";
import { type Operation, type Outcome, operate } from "../runtime/operation.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";
import { parseStored, watchStored } from "./upgrade.js";

export interface Adopted {
  readonly state: Value;
  readonly private: Uint8Array;
}

const nothing = (): Adopted => ({ state: null, private: new Uint8Array() });

function adopt(operation: Operation, resource: ResourceDefinition, handler: string, known: unknown): Adopted {
  const { root } = resource;
  const report = resultProblem(operation, resource, handler);
  const state = complete(
    root,
    fromHandler(root, known ?? {}, [], { report, omitted: Unknown, ignores: ({ writeOnly }) => writeOnly }),
  );
  const missing = missingIdentity(resource, state);
  if (missing !== undefined && !operation.failed) {
    report([missing], "is part of the identity, but has no value");
  }
  const privateState = new PrivateData();
  privateState.imported = true;
  return operation.failed ? nothing() : { state, private: privateState.bytes() };
}

export interface ImportRequest {
  readonly id: string;
  /** Null when importing by ID. */
  readonly identity: Value;
  readonly deferralAllowed?: boolean | undefined;
}

export function importResource(
  session: Session,
  resource: ResourceDefinition,
  { id, identity, deferralAllowed }: ImportRequest,
): Promise<Adopted & Outcome> {
  const run = async (operation: Operation): Promise<Adopted> => {
    const form = importForm(resource);
    if (form === undefined) throw new Error(`${resource.name} cannot be imported.`);
    if (identity === null && resource.import) {
      const parsed = await operation.invoke({
        name: "import",
        handler: resource.import.parse,
        client: "ready",
        context: { id: id.trim() },
      });
      if (!isRecord(parsed)) throw wrongForm(resource, id);
      return adopt(operation, resource, "import", parsed);
    }
    return adopt(
      operation,
      resource,
      "import",
      toHandler(identitySchema(resource), identity ?? splitId(resource, id)),
    );
  };
  return operate(session, resource, { run, deferralAllowed, otherwise: nothing });
}

function wrongForm(resource: ResourceDefinition, id: string, cause = ""): Error {
  return new Error(
    `An import ID of ${resource.name} has the form "${importForm(resource)}", but this one is ${JSON.stringify(id)}.${cause}`,
  );
}

function splitId(resource: ResourceDefinition, id: string): Fields {
  const { identity, root } = resource;
  const parts = (identity.length === 1 ? [id] : id.split(",")).map((part) => part.trim());
  if (parts.length !== identity.length || parts.includes("")) throw wrongForm(resource, id);
  const report: Report = (path, problem) => {
    throw wrongForm(resource, id, ` ${formatPath(path)} ${problem}.`);
  };
  const valueAt = (name: string, at: number): Value =>
    convert(parts[at] ?? null, "string", typeOf(childAt(root, name) ?? root), [name], report);
  return Object.fromEntries(identity.map((name, at) => [name, valueAt(name, at)]));
}

export interface MoveRequest {
  /** The full address of the provider that the object comes from. */
  readonly provider: string;
  readonly type: string;
  readonly version: number;
  readonly json: Uint8Array | undefined;
}

export function moveResource(
  session: Session,
  resource: ResourceDefinition,
  { provider, type, version, json }: MoveRequest,
): Promise<Adopted & Outcome> {
  const run = (operation: Operation): Adopted => {
    const sources = resource.moveFrom ?? [];
    const from = (wanted: string | undefined): boolean =>
      !wanted || `/${provider}`.toLowerCase().endsWith(`/${wanted}`.toLowerCase());
    const source = sources.find((candidate) => candidate.type === type && from(candidate.provider));
    if (!source) {
      const choices = sources
        .map((other) => other.type + (other.provider ? ` of ${other.provider}` : ""))
        .join(", ");
      throw new Error(
        `${type} of ${provider} cannot be moved to ${resource.name}.\n${choices ? `It takes only: ${choices}.` : "It takes no other type."}`,
      );
    }
    const state = parseStored(json);
    watchStored(operation, resource.root, state);
    return adopt(operation, resource, "moveFrom", source.convert({ state, version }));
  };
  return operate(session, resource, { run, otherwise: nothing });
}
