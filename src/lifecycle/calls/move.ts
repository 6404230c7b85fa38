import type { ResourceDefinition } from "../../define/definitions.js";
import { entriesOf } from "../../schema/attribute.js";
import { field } from "../../values/value.js";
import { missingIdentity } from "../reconcile/identity.js";
import { type Call, type Outcome, runCall } from "../runtime/call.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";
import { type Imported, importedState, nothingImported } from "./import.js";
import { openState, parseStored, watchStored } from "./upgrade.js";

export interface MoveRequest {
  /** The full address of the provider that the object comes from. */
  readonly provider: string;
  readonly type: string;
  readonly version: number;
  readonly json: Uint8Array | undefined;
  readonly private: Uint8Array | undefined;
}

/** Takes over an object that a `moved` block brings from another type, or from another provider. */
export function moveResource(
  session: Session,
  resource: ResourceDefinition,
  request: MoveRequest,
): Promise<Imported & Outcome> {
  const { provider, type, version, json } = request;
  const run = async (call: Call): Promise<Imported> => {
    session.standIn.assertOwn(resource, new PrivateData(request.private));
    const sources = resource.moveFrom ?? [];
    const from = (wanted: string | undefined): boolean =>
      !wanted || `/${provider}`.toLowerCase().endsWith(`/${wanted}`.toLowerCase());
    const source = sources.find((candidate) => candidate.type === type && from(candidate.provider));
    if (!source && type === resource.name) return fromNamesake(call, resource, request);
    if (!source) {
      const choices = sources
        .map((other) => other.type + (other.provider ? ` of ${other.provider}` : ""))
        .join(", ");
      throw new Error(
        `${type} of ${provider} cannot be moved to ${resource.name}.\n${choices ? `It takes only: ${choices}.` : "It takes no other type."}`,
      );
    }
    const state = parseStored(json);
    watchStored(call, resource.root, state);
    return importedState(call, resource, "moveFrom", await source.convert({ state, version }));
  };
  return runCall(session, resource, { run, otherwise: nothingImported });
}

/**
 * Opens the state of another provider's type of the same name as if it were ours: it is this provider at
 * another address, or its origin. One that only shares the name is refused, since it would plan a replacement.
 */
async function fromNamesake(
  call: Call,
  resource: ResourceDefinition,
  request: MoveRequest,
): Promise<Imported> {
  const state = await openState(call, resource, request);
  const stored = parseStored(request.json);
  const [unrecorded] =
    entriesOf(resource.root).find(
      ([name, { replace, optional, computed }]) =>
        replace && !optional && !computed && field(state, name) === null && !Object.hasOwn(stored, name),
    ) ?? [];
  const lacking = missingIdentity(resource, state) ?? unrecorded;
  if (lacking !== undefined) {
    throw new Error(
      `${request.type} of ${request.provider} cannot be moved to ${resource.name}.\nIts state has no ${lacking}. Import the object instead.`,
    );
  }
  return { state, private: request.private ?? new Uint8Array() };
}
