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
import { type Call, type Outcome, runCall } from "../runtime/call.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";

export interface Imported {
  readonly state: Value;
  readonly private: Uint8Array;
}

export const nothingImported = (): Imported => ({ state: null, private: new Uint8Array() });

/** The state of an object of which only `known` is known, marked so that `read` fills in the rest. */
export function importedState(
  call: Call,
  resource: ResourceDefinition,
  handler: string,
  known: unknown,
): Imported {
  const { root } = resource;
  const report = resultProblem(call, resource, handler);
  const state = complete(
    root,
    fromHandler(root, known ?? {}, [], { report, omitted: Unknown, ignores: ({ writeOnly }) => writeOnly }),
  );
  const missing = missingIdentity(resource, state);
  if (missing !== undefined && !call.failed) {
    report([missing], "is part of the identity, but has no value");
  }
  const privateState = new PrivateData();
  privateState.imported = true;
  privateState.importing = true;
  call.session.standIn.markAsOwn(privateState);
  call.session.standIn.record(resource, privateState, state);
  return call.failed ? nothingImported() : { state, private: privateState.bytes() };
}

export interface ImportRequest {
  readonly id: string;
  /** Null when importing by ID. */
  readonly identity: Value;
  readonly deferralAllowed?: boolean | undefined;
}

/** Turns an import ID or an identity into a state, which Terraform then has read. */
export function importResource(
  session: Session,
  resource: ResourceDefinition,
  { id, identity, deferralAllowed }: ImportRequest,
): Promise<Imported & Outcome> {
  const run = async (call: Call): Promise<Imported> => {
    const form = importForm(resource);
    if (form === undefined) throw new Error(`${resource.name} cannot be imported.`);
    if (identity === null && resource.import) {
      const parsed = await call.invoke({
        name: "import",
        handler: resource.import.parse,
        client: "ready",
        context: { id: id.trim() },
      });
      if (!isRecord(parsed)) throw wrongForm(resource, id);
      return importedState(call, resource, "import", parsed);
    }
    return importedState(
      call,
      resource,
      "import",
      toHandler(identitySchema(resource), identity ?? splitId(resource, id)),
    );
  };
  return runCall(session, resource, { run, deferralAllowed, otherwise: nothingImported });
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
