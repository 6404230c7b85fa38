import { type CreateContext, t } from "terrasmith";
import { planResults, resultsOf, runJob, runPlanned } from "../common/exec/lifecycle.js";
import { commands, processVariables, type Results, results, someCommand } from "../common/exec/schema.js";
import { staticId } from "../common/static-id.js";
import { enos } from "../provider.js";

const schema = {
  id: staticId,
  ...commands,
  environment: processVariables,
  inherit_environment: t
    .boolean()
    .optional()
    .describe("Whether commands also get Terraform's variables. True by default."),
  ...results,
};

export const localExec = enos.resource("local_exec", {
  description:
    "Runs commands with `bash` where Terraform runs, at create and whenever they or their variables change. " +
    "Destroying it runs nothing.",
  version: 1,
  schema,
  checks: [someCommand],

  plan: ({ plan, state }) => planResults(plan, state),
  create: run,
  update: (context) => (context.changed("sum") ? run(context) : resultsOf(context.state)),
});

async function run(context: CreateContext<typeof schema>): Promise<Results> {
  const { localRunner } = await import("../api/local-runner.js");
  const runner = localRunner((context.plan.inherit_environment ?? true) ? process.env : {});
  return runPlanned(context.plan, (job) => runJob(runner, job, context));
}
