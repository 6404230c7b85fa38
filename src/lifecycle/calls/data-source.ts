// Data sources and ephemeral resources: a configuration goes in, and comes back with its computed values.
import type {
  DataSourceDefinition,
  Definition,
  EphemeralDefinition,
  Handler,
} from "../../define/definitions.js";
import { withDefaults } from "../../schema/defaults.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Value } from "../../values/value.js";
import { configAgainstState } from "../planning/changes.js";
import { propose } from "../planning/propose.js";
import { complete, noValue, overlay, resultProblem, takeLearned } from "../reconcile/results.js";
import type { Settlement } from "../reconcile/settle.js";
import { defer } from "../runtime/deferral.js";
import { attempt, type Outcome, operate } from "../runtime/operation.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";

export interface LookUpRequest {
  readonly config: Value;
  readonly deferralAllowed?: boolean | undefined;
}

interface Source {
  readonly name: string;
  readonly handler: Handler;
  readonly winner: Settlement["winner"];
  readonly context?: object;
}

function lookUp(
  session: Session,
  definition: Definition,
  { config, deferralAllowed }: LookUpRequest,
  { name, handler, winner, context }: Source,
): Promise<{ value: Value } & Outcome> {
  const { root } = definition;
  const expected = propose(root, withDefaults(root, config), undefined, undefined, {
    changing: true,
    how: configAgainstState(false),
  });
  return operate<{ value: Value }>(session, definition, {
    deferralAllowed,
    async run(operation) {
      operation.watch(root, config);
      const result = await operation.invoke({
        name,
        handler,
        client: "ready",
        value: config,
        context: { ...context, config: toHandler(root, config), defer },
      });
      const report = resultProblem(operation, definition, name);
      const learned = takeLearned(root, result, report);
      operation.watch(root, learned);
      const mistyped = operation.failed;
      return {
        value: complete(
          root,
          overlay(root, expected, learned, { winner, refreshing: false }).value,
          (path) => mistyped || report(path, noValue),
        ),
      };
    },
    otherwise: () => ({ value: expected }),
  });
}

export function readDataSource(
  session: Session,
  source: DataSourceDefinition,
  request: LookUpRequest,
): Promise<{ value: Value } & Outcome> {
  return lookUp(session, source, request, { name: "read", handler: source.read, winner: "reported" });
}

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
  request: LookUpRequest,
): Promise<{ value: Value } & Lease & Outcome> {
  const { context, terms } = createLease();
  // Terraform checks the result against the configuration, as it does a plan.
  const opened = await lookUp(session, ephemeral, request, {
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
  const outcome = await attempt(
    session,
    ephemeral,
    (operation) => handler && operation.invoke({ name: "renew", handler, context, client: "ready" }),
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
  return attempt(
    session,
    ephemeral,
    (operation) =>
      handler &&
      operation.invoke({ name: "close", handler, context, client: "ready", uninterruptible: true }),
  );
}
