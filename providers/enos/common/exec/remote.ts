import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, type Draft, known, messageOf, type PlanContext, type Schema } from "terrasmith";
import { within } from "../../../shared/net/signals.js";
import { describeSize, exceedsLinuxLimit } from "../../api/environment-size.js";
import type { StreamName, Target } from "../../api/target.js";
import type { EnosClient, EnosContext } from "../client.js";
import { checkTransport } from "../transport/plan.js";
import type { Transport, transport } from "../transport/schema.js";
import type { Job } from "./job.js";
import { runJob } from "./lifecycle.js";
import type { shellVariables } from "./schema.js";

/** For a plan that will run commands: refuses or warns of what cannot work, as far as it is known. */
export async function checkRemoteJob(
  draft: Draft<{ transport: typeof transport; environment: typeof shellVariables }>,
  { client, warn }: Pick<PlanContext<Schema, EnosClient>, "client" | "warn">,
): Promise<void> {
  // Only a warning, since a host may run another system.
  if (known(draft, "environment") && draft.environment && exceedsLinuxLimit(draft.environment)) {
    warn(`The environment is too large for a target that runs Linux.\n${describeSize(draft.environment)}`, {
      path: "environment",
    });
  }
  await checkTransport(draft, client);
}

/** Runs a job over a transport. If a command fails, the target's logs go to the provider's debug folder. */
export async function runRemotely(
  own: Transport | undefined,
  job: Job,
  context: EnosContext & { progress?: (line: string) => void },
): Promise<Record<StreamName, string>> {
  const { targets, debugFolder } = context.client;
  const { remoteRunner } = await import("../../api/remote-runner.js");
  const { CommandError } = await import("../../api/commands.js");
  return targets.use(own, async (target) => {
    try {
      return await runJob(remoteRunner(target, context), job, context);
    } catch (error) {
      if (debugFolder && error instanceof CommandError && !context.signal.aborted) {
        await saveLogs(target, debugFolder, context);
      }
      throw error;
    }
  });
}

async function saveLogs(target: Target, folder: string, { signal, log, warn }: Context): Promise<void> {
  try {
    const logs = await within(60_000, signal, (limited) => target.logs({ signal: limited, log, once: true }));
    for (const [name, text] of logs) {
      // Part of the name comes from the server.
      const file = join(folder, name.replace(/[/\\:]/g, "-"));
      await writeFile(file, text, { mode: 0o600 });
      warn(`A log of ${target.name} was saved as ${file}.`);
    }
  } catch (error) {
    warn(`The logs of ${target.name} were not saved: ${messageOf(error)}`);
  }
}
