import { known } from "terrasmith";
import { loadJob } from "../common/exec/job.js";
import { runRemotely } from "../common/exec/remote.js";
import { commands, shellVariables, someCommand } from "../common/exec/schema.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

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
