import type { EphemeralDefinition } from "../../define/definitions.js";
import type { Value } from "../../values/value.js";
import { type Outcome, runForDiagnostics } from "../runtime/call.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";
import { type ConfigRequest, computeValues } from "./data-source.js";

export interface Lease {
  readonly private: Uint8Array;
  readonly renewAt: Date | undefined;
}

function createLease(stored?: Uint8Array): { context: object; terms: () => Lease } {
  const privateState = new PrivateData(stored);
  let renewAt: Date | undefined;
  const setRenewal = (time: Date): void => {
    if (Number.isNaN(time.getTime())) throw new Error("renewAt was given an invalid date.");
    renewAt = time;
  };
  return {
    context: { privateState, renewAt: setRenewal },
    terms: () => ({ private: privateState.bytes(), renewAt }),
  };
}

export async function openEphemeral(
  session: Session,
  ephemeral: EphemeralDefinition,
  request: ConfigRequest,
): Promise<{ value: Value } & Lease & Outcome> {
  const { context, terms } = createLease();
  // Terraform checks the result against the configuration, as it does a plan.
  const opened = await computeValues(session, ephemeral, request, {
    name: "open",
    handler: ephemeral.open,
    winner: "expected",
    context,
  });
  session.secrets.watch(ephemeral.root, opened.value);
  return { ...opened, ...terms() };
}

export async function renewEphemeral(
  session: Session,
  ephemeral: EphemeralDefinition,
  stored: Uint8Array | undefined,
): Promise<Lease & Outcome> {
  const { context, terms } = createLease(stored);
  const { renew: handler } = ephemeral;
  const outcome = await runForDiagnostics(
    session,
    ephemeral,
    (call) => handler && call.invoke({ name: "renew", handler, context, client: "ready" }),
  );
  return { ...outcome, ...terms() };
}

export function closeEphemeral(
  session: Session,
  ephemeral: EphemeralDefinition,
  stored: Uint8Array | undefined,
): Promise<Outcome> {
  const { close: handler } = ephemeral;
  const context = { privateState: new PrivateData(stored) };
  return runForDiagnostics(
    session,
    ephemeral,
    (call) =>
      handler && call.invoke({ name: "close", handler, context, client: "ready", uninterruptible: true }),
  );
}
