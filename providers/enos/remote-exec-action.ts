import { known } from "terrasmith";
import { loadJob } from "./exec/job.js";
import { runRemotely } from "./exec/remote.js";
import { commands, shellVariables, someCommand } from "./exec/schema.js";
import { enos } from "./provider.js";
import { checkTransport } from "./transport/plan.js";
import { transport } from "./transport/schema.js";

export const remoteExecAction = enos.action("remote_exec", {
  description:
    "Runs commands on a host, pod or task each time it is invoked, and shows their output as it comes.",
  schema: { ...commands, environment: shellVariables, transport },
  checks: [someCommand],

  async plan({ config, client }) {
    if (known(config, "scripts")) await loadJob({ scripts: config.scripts });
    await checkTransport(config, client);
  },
  invoke: async (context) => runRemotely(context.config.transport, await loadJob(context.config), context),
});
