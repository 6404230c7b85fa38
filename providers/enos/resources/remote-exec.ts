import { randomInt } from "node:crypto";
import { type CreateContext, t } from "terrasmith";
import type { EnosClient } from "../common/client.js";
import { keptResults, planResults, type Reported, runPlanned } from "../common/exec/lifecycle.js";
import { checkRemoteJob, runRemotely } from "../common/exec/remote.js";
import { commands, results, shellVariables, someCommand, timeouts } from "../common/exec/schema.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const schema = {
  id: t.string().computed().stable().describe("A random number."),
  ...commands,
  environment: shellVariables,
  transport,
  ...results,
};

export const remoteExec = enos.resource("remote_exec", {
  description:
    "Runs commands on a host, pod or task, at create and whenever they or their variables change. " +
    "Destroying it runs nothing.",
  version: 1,
  schema,
  checks: [someCommand],
  timeouts,

  async plan({ plan, state, client, warn }) {
    const planned = await planResults(plan, state);
    if (planned.sum !== state?.sum) await checkRemoteJob(plan, { client, warn });
    return planned;
  },
  create: async (context) => ({ id: String(randomInt(2 ** 31)), ...(await run(context)) }),
  update: (context) => (context.changed("sum") ? run(context) : keptResults(context.plan, context.state)),
});

function run(context: CreateContext<typeof schema, EnosClient>): Promise<Reported> {
  return runPlanned(context.plan, (job) => runRemotely(context.plan.transport, job, context));
}
