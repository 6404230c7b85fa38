import { type Context, t } from "terrasmith";
import type { StreamName } from "../api/target.js";
import type { Job } from "../common/exec/job.js";
import { applyResults, planResults, runJob } from "../common/exec/lifecycle.js";
import { commands, processVariables, results, someCommand } from "../common/exec/schema.js";
import { enos } from "../provider.js";

export const localExec = enos.resource("local_exec", {
  description:
    "Runs commands with `bash` where Terraform runs, at create and whenever they or their variables change. " +
    "Destroying it runs nothing.",
  version: 1,
  schema: {
    id: t.string().computed().stable().describe("Always `static`."),
    ...commands,
    environment: processVariables,
    inherit_environment: t
      .boolean()
      .optional()
      .describe("Whether commands also get Terraform's variables. True by default."),
    ...results,
  },
  checks: [someCommand],

  plan: ({ plan, state }) => planResults(plan, state),
  async create(context) {
    return {
      id: "static",
      ...(await applyResults(context.plan, undefined, (job) => runLocally(job, context))),
    };
  },
  update: (context) => applyResults(context.plan, context.state, (job) => runLocally(job, context)),
});

async function runLocally(
  job: Job,
  context: Context & { plan: { inherit_environment?: boolean } },
): Promise<Record<StreamName, string>> {
  const { localRunner } = await import("../api/local-runner.js");
  return runJob(localRunner((context.plan.inherit_environment ?? true) ? process.env : {}), job, context);
}
