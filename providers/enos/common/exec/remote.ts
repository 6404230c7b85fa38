import { type Draft, known, type PlanContext, type Schema } from "terrasmith";
import { describeSize, exceedsLinuxLimit } from "../../api/environment-size.js";
import type { StreamName } from "../../api/target.js";
import type { EnosClient, EnosContext } from "../client.js";
import { saveLogs } from "../logs.js";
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
  const { remoteRunner } = await import("../../api/remote-runner.js");
  const { CommandError } = await import("../../api/commands.js");
  return context.client.targets.use(own, async (target) => {
    try {
      return await runJob(remoteRunner(target, context), job, context);
    } catch (error) {
      if (error instanceof CommandError && !context.signal.aborted) await saveLogs(target, context);
      throw error;
    }
  });
}
