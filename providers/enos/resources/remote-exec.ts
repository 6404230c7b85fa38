import { randomInt } from "node:crypto";
import { t } from "terrasmith";
import { applyResults, planResults } from "../common/exec/lifecycle.js";
import { runRemotely } from "../common/exec/remote.js";
import { commands, results, shellVariables, someCommand } from "../common/exec/schema.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

export const remoteExec = enos.resource("remote_exec", {
  description:
    "Runs commands on a host, pod or task, at create and whenever they or their variables change. " +
    "Destroying it runs nothing.",
  version: 1,
  schema: {
    id: t.string().computed().stable().describe("A random number."),
    ...commands,
    environment: shellVariables,
    transport,
    ...results,
  },
  checks: [someCommand],

  async plan({ plan, state, client }) {
    const planned = await planResults(plan, state);
    if (planned.sum !== state?.sum) await checkTransport(plan, client);
    return planned;
  },
  async create(context) {
    const { plan } = context;
    const learned = await applyResults(plan, undefined, (job) => runRemotely(plan.transport, job, context));
    return { id: String(randomInt(2 ** 31)), ...learned };
  },
  update(context) {
    const { plan, state } = context;
    return applyResults(plan, state, (job) => runRemotely(plan.transport, job, context));
  },
});
