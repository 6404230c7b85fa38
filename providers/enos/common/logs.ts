import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "terrasmith";
import { within } from "../../shared/net/signals.js";
import { SettingError, type Target } from "../api/target.js";
import type { EnosContext } from "./client.js";
import type { Transport } from "./transport/schema.js";

/** Runs a step of a service on its target. If it fails or times out, the target's logs are saved. */
export function withLogs<T>(
  context: EnosContext,
  { transport, unit }: { transport: Transport | undefined; unit: string },
  step: (target: Target) => Promise<T>,
): Promise<T> {
  return context.client.targets.use(transport, (target) =>
    step(target).catch(async (error: unknown) => {
      if (!(error instanceof SettingError)) await saveLogs(target, context, unit);
      throw error;
    }),
  );
}

/** Saves a target's logs in the provider's debug folder, if it has one, and names each file in a warning. */
export async function saveLogs(target: Target, context: EnosContext, unit?: string): Promise<void> {
  const { client, signal, log, warn } = context;
  if (!client.debugFolder) return;
  // After a timeout, a handler has two seconds left.
  const [limit, outer] = signal.aborted ? [1500, undefined] : [60_000, signal];
  try {
    const logs = await within(limit, outer, (limited) =>
      target.logs({ signal: limited, log, once: true }, unit),
    );
    for (const [name, text] of logs) {
      // Part of the name comes from the server.
      const file = join(client.debugFolder, name.replace(/[/\\:]/g, "-"));
      await writeFile(file, text, { mode: 0o600 });
      warn(`A log of ${target.name} was saved as ${file}.`);
    }
  } catch (error) {
    warn(`The logs of ${target.name} were not saved: ${messageOf(error)}`);
  }
}
