// An init makes secrets that cannot be had again, so they stay in a record on the target until Terraform has them.
import { messageOf, privateValue, t } from "terrasmith";
import { within } from "../../../shared/net/signals.js";
import { type Attempt, JobRecord } from "../../api/record.js";
import { SettingError } from "../../api/target.js";
import type { InitContext } from "../client.js";
import type { Transport } from "../transport/schema.js";

/** A record that may still be on the target. */
const leftRecord = privateValue(
  "record",
  t.object({ kind: t.string(), subject: t.string(), id: t.string() }),
);

const tidyLimit = 30_000;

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
  context.client.inits.onceSaved(context.signal, (options) => record.forget(id, options));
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
