import { type Config, type CreateContext, known, ProviderError, t } from "terrasmith";
import { describeSize, type Environment } from "../api/environment-size.js";
import { keptResults, planResults, type Reported, runJob, runPlanned } from "../common/exec/lifecycle.js";
import { commands, processVariables, results, someCommand, timeouts } from "../common/exec/schema.js";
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

type Variables = Pick<Config<typeof schema>, "environment" | "inherit_environment">;

export const localExec = enos.resource("local_exec", {
  description:
    "Runs commands with `bash` where Terraform runs, at create and whenever they or their variables change. " +
    "Destroying it runs nothing.",
  version: 1,
  schema,
  checks: [someCommand],
  timeouts,

  async plan({ plan, state }) {
    const planned = await planResults(plan, state);
    if (planned.sum !== state?.sum && known(plan, "environment", "inherit_environment"))
      await checkSize(plan);
    return planned;
  },
  create: run,
  update: (context) => (context.changed("sum") ? run(context) : keptResults(context.plan, context.state)),
});

async function run(context: CreateContext<typeof schema>): Promise<Reported> {
  const { localRunner } = await import("../api/local-runner.js");
  const runner = localRunner(inherited(context.plan));
  return runPlanned(context.plan, (job) => runJob(runner, job, context));
}

function inherited({ inherit_environment = true }: Variables): Environment {
  return inherit_environment ? process.env : {};
}

async function checkSize(variables: Variables): Promise<void> {
  const { fitsLocally } = await import("../api/local-runner.js");
  const environment = { ...inherited(variables), ...variables.environment };
  if (fitsLocally(environment)) return;
  throw new ProviderError(
    `The environment is too large to start a process with.\n${describeSize(environment)}`,
    { path: "environment" },
  );
}
