// What the inits of Vault and Boundary share. Each makes secrets that cannot be had again, so they stay in a record
// on the target until Terraform is known to have them, and pass from a destroyed resource to its replacement.
import { messageOf, type PrivateState, privateValue, t } from "terrasmith";
import type { Reader } from "terrasmith/http";
import { within } from "../../../shared/net/signals.js";
import { type Attempt, JobRecord } from "../../api/record.js";
import { SettingError, type Target } from "../../api/target.js";
import type { EnosContext } from "../client.js";
import { withLogs } from "../logs.js";
import type { Transport } from "../transport/schema.js";

export type InitContext = EnosContext & { readonly privateState: PrivateState };

/** A record that may still be on the target. */
const leftRecord = privateValue(
  "record",
  t.object({ kind: t.string(), subject: t.string(), id: t.string() }),
);

/** Marks a resource whose successor has no keys. A second apply must not do what the first refused. */
const soleCopy = privateValue("sole-copy", t.boolean());

const tidyLimit = 30_000;

/** Names what an init initialises, within one apply. */
export function subjectOn(target: Target, subject: string): string {
  return `${subject} on ${target.name}`;
}

/** One resource's init. `subject` tells apart the servers on a target. */
export interface Init {
  readonly kind: string;
  readonly subject: string;
  readonly transport: Transport | undefined;
}

/** For a create. If it fails, it still saves the secrets of the resource that it replaces, which has left the state. */
export async function createInit<Results>(
  context: InitContext & { checkpoint(values: Results): void },
  { kind, subject, transport, unit, stored }: Init & { unit: string; stored: Reader<Results> },
  initialise: (target: Target) => Promise<Results>,
): Promise<Results> {
  const { client, checkpoint } = context;
  try {
    return await withLogs(context, { transport, unit }, initialise);
  } catch (error) {
    const legacy = client.inits.legacyFor(kind, await nameOf(context, { kind, subject, transport }));
    if (legacy) checkpoint(stored.read(legacy.result));
    throw error;
  }
}

/** It connects to nothing, and makes do without a transport that no longer works. */
function nameOf({ client }: InitContext, { transport, subject }: Init): Promise<string> {
  return client.targets.use(transport, (target) => subjectOn(target, subject)).catch(() => subject);
}

/** Runs the command. An error that leaves its outcome open says that nothing is lost. */
export async function runInit(record: JobRecord, command: string, context: InitContext): Promise<Attempt> {
  try {
    return await record.run(command, context);
  } catch (cause) {
    if (cause instanceof SettingError) throw cause;
    throw new Error(
      `The result of ${record.kind} did not arrive.\n` +
        "If it ran, its result is kept on the target. Apply again to collect that; it will not run twice.",
      { cause },
    );
  }
}

/** To be called last in a create. The record goes when the apply ends, or else at the next refresh. */
export function forgetOnceSaved(record: JobRecord, { id }: Attempt, context: InitContext): void {
  const { kind, subject } = record;
  leftRecord.set(context.privateState, { kind, subject, id });
  // A handler that was stopped may have been abandoned, and then its result reaches nobody.
  if (!context.signal.aborted) context.client.inits.saved.push((options) => record.forget(id, options));
}

/** For a refresh, whose state proves that the result was saved. A failure is left to the next one. */
export async function forgetLeftRecord(
  transport: Transport | undefined,
  context: InitContext,
): Promise<void> {
  const { client, privateState, signal, log } = context;
  const left = leftRecord.get(privateState);
  if (!left) return;
  try {
    await within(tidyLimit, signal, (limited) =>
      client.targets.use(transport, (target) =>
        new JobRecord(target, left.kind, left.subject).forget(left.id, { signal: limited, log, once: true }),
      ),
    );
    leftRecord.set(privateState, undefined);
  } catch (error) {
    log.warn(`The record of ${left.kind} may still be on the target: ${messageOf(error)}`);
  }
}

/** For a destroy, which touches nothing on the target. */
export async function handOver(context: InitContext, init: Init, result: object): Promise<void> {
  const { client, privateState } = context;
  const { kind } = init;
  const name = await nameOf(context, init);
  client.inits.destroyed.push({ kind, name, result });
  if (!client.inits.keyless.has(kind) && !soleCopy.get(privateState)) return;
  soleCopy.set(privateState, true);
  throw new Error(
    `This resource holds the only keys of ${name}, so it was not destroyed.\n` +
      "A resource that may have taken its place found its server initialised, and has no keys. After a rename, remove the " +
      "new address with `terraform state rm` and add a `moved` block. To let the keys go, copy them from " +
      "`terraform state pull`, and remove this address with `terraform state rm`.",
  );
}
